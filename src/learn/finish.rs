//! The last two steps of the procedure, from scores to probabilities and flags.

use serde::{Deserialize, Serialize};

use super::Sigmoid;
use crate::kernels::logit_slice;
use crate::stats::Predictions;

/// How near 0 or 1 a probability may come before its logit is taken for calibration. Forests reach both.
const MARGIN: f64 = 1e-6;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    pub sigmoid: Option<Sigmoid>,
    pub threshold: Option<f64>,
}

impl Finish {
    /// What the sigmoid takes: the logit of a probability, or any other score as it is.
    pub fn sigmoid_inputs(scores: &Predictions) -> Vec<f64> {
        if !scores.probabilities {
            return scores.values.clone();
        }
        let mut inputs: Vec<f64> = scores.values.iter().map(|score| score.clamp(MARGIN, 1.0 - MARGIN)).collect();
        logit_slice(&mut inputs);
        inputs
    }

    pub fn apply(&self, scores: &Predictions) -> Predictions {
        let values = match self.sigmoid {
            Some(sigmoid) => {
                let mut values = Self::sigmoid_inputs(scores);
                sigmoid.apply(&mut values);
                values
            }
            None => scores.values.clone(),
        };
        Predictions {
            probabilities: scores.probabilities || self.sigmoid.is_some(),
            flagged: self.threshold.map(|threshold| values.iter().map(|&value| value >= threshold).collect()),
            values,
        }
    }
}
