//! From scores to probabilities and flags.

use serde::{Deserialize, Serialize};

use super::Scored;
use crate::engine::{Failure, Inputs, Ref, Task};
use crate::learn::{Finish, Fit, Sigmoid, choose_threshold};
use crate::schema::Call;
use crate::stats::{Outcome, Predictions, unit_weight};

#[derive(Serialize, Deserialize)]
pub struct Calibrate {
    pub held_out: Vec<Scored>,
}

impl Task for Calibrate {
    const KIND: &'static str = "calibrate";
    type Output = Sigmoid;

    fn run(&self, inputs: &Inputs) -> Result<Sigmoid, Failure> {
        let (scores, subjects) = Scored::pooled(&self.held_out, inputs)?;
        let Outcome::Binary(cases) = &subjects.outcome else {
            return Err(crate::learn::Error::WrongOutcome("a sigmoid").into());
        };
        Ok(Sigmoid::fit(&Finish::sigmoid_inputs(&scores), cases, &unit_weight(&subjects.weight))?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Threshold {
    pub scored: Vec<Scored>,
    pub sigmoid: Option<Ref<Sigmoid>>,
    pub rule: Call,
}

impl Task for Threshold {
    const KIND: &'static str = "threshold";
    type Output = f64;

    fn run(&self, inputs: &Inputs) -> Result<f64, Failure> {
        let (scores, subjects) = Scored::pooled(&self.scored, inputs)?;
        let finish = Finishing { sigmoid: self.sigmoid, threshold: None }.get(inputs)?;
        Ok(choose_threshold(&self.rule, &finish.apply(&scores).values, &subjects)?)
    }
}

/// The tasks that give a `Finish`.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Finishing {
    pub sigmoid: Option<Ref<Sigmoid>>,
    pub threshold: Option<Ref<f64>>,
}

impl Finishing {
    pub fn get(&self, inputs: &Inputs) -> Result<Finish, Failure> {
        Ok(Finish {
            sigmoid: self.sigmoid.map(|sigmoid| inputs.get(sigmoid)).transpose()?.as_deref().copied(),
            threshold: self.threshold.map(|threshold| inputs.get(threshold)).transpose()?.as_deref().copied(),
        })
    }
}

/// All that the procedure learned.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Predictor {
    pub fit: Ref<Fit>,
    pub finishing: Finishing,
}

#[derive(Serialize, Deserialize)]
pub struct Predict {
    pub scores: Ref<Vec<Predictions>>,
    pub position: usize,
    pub finishing: Finishing,
}

impl Task for Predict {
    const KIND: &'static str = "predict";
    type Output = Predictions;

    fn run(&self, inputs: &Inputs) -> Result<Predictions, Failure> {
        Ok(self.finishing.get(inputs)?.apply(&inputs.get(self.scores)?[self.position]))
    }
}
