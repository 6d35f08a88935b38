//! Which rows a task learns from or is scored on. It is a recipe, so no subset is ever stored.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Scored;
use crate::data::{Partition, Role};
use crate::engine::{Failure, Inputs, Ref};
use crate::kernels::Seed;
use crate::learn::{Frame, Subjects, every_row, folds};
use crate::stats::{Outcome, Predictions, select};

/// Something made from the rows of the fit or the calibration partition. Tasks that learn take
/// nothing else, and a test partition cannot make one.
#[derive(Serialize, Deserialize)]
pub struct Development<T>(T);

impl<T> Development<T> {
    pub fn of(partition: &Partition, make: impl FnOnce(&[u32]) -> T) -> Option<Self> {
        (partition.role != Role::Test).then(|| Self(make(&partition.rows)))
    }
}

impl<T> std::ops::Deref for Development<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Rows {
    pub(super) subjects: Ref<Development<Subjects>>,
    /// Each applies to the rows that the one before it left.
    pub(super) picks: Vec<Pick>,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub(super) enum Pick {
    /// The rows of this fold, or those of all the others.
    Fold {
        seed: u64,
        folds: usize,
        fold: usize,
        inside: bool,
    },
    Bootstrap {
        seed: u64,
    },
    /// The rows of this group, or those of the persons who have none in it. `groups` covers the whole partition.
    Group {
        groups: Ref<Vec<u32>>,
        group: u32,
        inside: bool,
    },
}

/// Rows with their predictors.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Sample {
    pub rows: Rows,
    pub frame: Ref<Development<Frame>>,
}

impl Rows {
    /// The positions in their partition, and the subjects there.
    pub fn resolve(&self, inputs: &Inputs) -> Result<(Vec<u32>, Subjects), Failure> {
        let mut subjects = Subjects::clone(&inputs.get(self.subjects)?.0);
        let mut positions = every_row(subjects.rows());
        for pick in &self.picks {
            let matching = |groups: Vec<u32>, group, inside| {
                (0..).zip(groups).filter(|(_, own)| (*own == group) == inside).map(|(row, _)| row).collect()
            };
            let kept: Vec<u32> = match *pick {
                Pick::Fold { seed, folds, fold, inside } => {
                    matching(folds::folds(&subjects, folds, Seed(seed)), fold as u32, inside)
                }
                Pick::Group { groups, group, inside: true } => {
                    matching(select(&inputs.get(groups)?, &positions), group, true)
                }
                Pick::Group { groups, group, inside: false } => {
                    let (unit_of, units) = folds::units(&subjects);
                    let mut is_inside = vec![0; units];
                    for (&unit, own) in unit_of.iter().zip(select(&inputs.get(groups)?, &positions)) {
                        is_inside[unit as usize] |= u32::from(own == group);
                    }
                    matching(select(&is_inside, &unit_of), 1, false)
                }
                Pick::Bootstrap { seed } => {
                    // The copies of a row are one person, or later folds would test on what they learned.
                    let kept = folds::bootstrap(&subjects, Seed(seed));
                    subjects.person.get_or_insert_with(|| positions.clone());
                    kept
                }
            };
            (positions, subjects) = (select(&positions, &kept), subjects.select(&kept));
        }
        Ok((positions, subjects))
    }
}

/// A sample, ready to use.
pub struct Resolved {
    pub frame: Arc<Development<Frame>>,
    pub positions: Vec<u32>,
    pub subjects: Subjects,
}

impl Sample {
    pub fn resolve(&self, inputs: &Inputs) -> Result<Resolved, Failure> {
        let (positions, subjects) = self.rows.resolve(inputs)?;
        Ok(Resolved { frame: inputs.get(self.frame)?, positions, subjects })
    }
}

impl Resolved {
    pub fn view(&self) -> crate::learn::View<'_> {
        crate::learn::View { frame: &self.frame, rows: &self.positions }
    }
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
