//! Which rows a task learns from or is scored on. It is a recipe, so no subset is ever stored.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::data::{Partition, Role};
use crate::engine::{Failure, Inputs, Ref};
use crate::kernels::{every_row, retain};
use crate::learn::{Frame, Subjects, folds};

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
    pub(super) steps: Vec<Step>,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub(super) enum Step {
    /// The rows of this fold, or those of all the others.
    Fold { folds: Ref<Vec<u32>>, fold: u32, inside: bool },
    /// Each row as often as it was drawn.
    Bootstrap { times: Ref<Vec<u8>> },
    /// The rows of this group, or those of the persons who have none in it. `groups` covers the whole partition.
    Group { groups: Ref<Vec<u32>>, group: u32, inside: bool },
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
        let positions = self.positions(inputs)?;
        let mut subjects = inputs.get(self.subjects)?.select(&positions);
        if self.steps.iter().any(|step| matches!(step, Step::Bootstrap { .. })) {
            // The copies of a row are one person, or later folds would test on what they learned.
            subjects.person.get_or_insert_with(|| positions.clone());
        }
        Ok((positions, subjects))
    }

    pub fn positions(&self, inputs: &Inputs) -> Result<Vec<u32>, Failure> {
        let subjects = inputs.get(self.subjects)?;
        let mut positions = every_row(subjects.rows());
        for step in &self.steps {
            match *step {
                Step::Fold { folds, fold, inside } => {
                    let folds = inputs.get(folds)?;
                    retain(&mut positions, |place, _| (folds[place] == fold) == inside);
                }
                Step::Bootstrap { times } => positions = folds::copies(&positions, &inputs.get(times)?),
                Step::Group { groups, group, inside } => {
                    let groups = inputs.get(groups)?;
                    let is_inside = |row: u32| groups[row as usize] == group;
                    let Some(person) = subjects.person.as_ref().filter(|_| !inside) else {
                        retain(&mut positions, |_, row| is_inside(row) == inside);
                        continue;
                    };
                    let mut was_there = vec![false; person.len()];
                    positions.iter().for_each(|&row| was_there[person[row as usize] as usize] |= is_inside(row));
                    retain(&mut positions, |_, row| !was_there[person[row as usize] as usize]);
                }
            }
        }
        Ok(positions)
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

    /// The frame and the positions in it, for rows that are only scored.
    pub fn predictors(&self, inputs: &Inputs) -> Result<(Arc<Development<Frame>>, Vec<u32>), Failure> {
        Ok((inputs.get(self.frame)?, self.rows.positions(inputs)?))
    }
}

impl Resolved {
    pub fn view(&self) -> crate::learn::View<'_> {
        crate::learn::View { frame: &self.frame, rows: &self.positions }
    }
}
