//! Scores with the outcomes that they are held against.

use serde::{Deserialize, Serialize};

use super::Rows;
use crate::engine::{Failure, Inputs, Ref};
use crate::learn::Subjects;
use crate::stats::{Outcome, Predictions};

/// One of the sets of scores that a task gives, with the rows that they are for.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scored {
    pub from: Ref<Vec<Predictions>>,
    pub position: usize,
    pub rows: Rows,
}

impl Scored {
    pub fn resolve(&self, inputs: &Inputs) -> Result<(Predictions, Subjects), Failure> {
        Ok((inputs.get(self.from)?[self.position].clone(), self.rows.resolve(inputs)?.1))
    }

    /// Several sets of scores end to end, such as those of all the folds.
    pub fn pooled(parts: &[Scored], inputs: &Inputs) -> Result<(Predictions, Subjects), Failure> {
        let (mut scores, mut subjects) = parts[0].resolve(inputs)?;
        for part in &parts[1..] {
            let (more_scores, more) = part.resolve(inputs)?;
            scores.values.extend(more_scores.values);
            subjects.weight.extend(more.weight);
            match (&mut subjects.outcome, more.outcome) {
                (Outcome::Binary(cases), Outcome::Binary(more)) => cases.extend(more),
                (
                    Outcome::TimeToEvent { time, status, .. },
                    Outcome::TimeToEvent { time: times, status: statuses, .. },
                ) => {
                    time.extend(times);
                    status.extend(statuses);
                }
                _ => unreachable!("a study has one outcome"),
            }
        }
        Ok((scores, Subjects { person: None, ..subjects }))
    }
}
