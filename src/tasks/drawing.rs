//! The random draws that choose rows. They are tasks, so that all the fits that share one do not each draw it again.

use serde::{Deserialize, Serialize};

use super::Rows;
use crate::engine::{Failure, Inputs, Task};
use crate::kernels::Seed;
use crate::learn::folds;

/// Each row's fold.
#[derive(Serialize, Deserialize)]
pub struct DrawFolds {
    pub rows: Rows,
    pub folds: usize,
    pub seed: Seed,
}

impl Task for DrawFolds {
    const KIND: &'static str = "draw folds";
    type Output = Vec<u32>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        Ok(folds::folds(&self.rows.resolve(inputs)?.1, self.folds, self.seed))
    }
}

/// How often each row is in a bootstrap sample.
#[derive(Serialize, Deserialize)]
pub struct DrawSample {
    pub rows: Rows,
    pub seed: Seed,
}

impl Task for DrawSample {
    const KIND: &'static str = "draw sample";
    type Output = Vec<u8>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        Ok(folds::bootstrap(&self.rows.resolve(inputs)?.1, self.seed))
    }
}
