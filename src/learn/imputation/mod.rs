//! Filling in missing predictors. Only the rows that are learned from ever have their outcome consulted.

mod chained;
mod conditional;
mod typical;

use serde::{Deserialize, Serialize};

pub use chained::{Imputation, impute};
pub use conditional::Conditional;
pub use typical::typical;

use super::Scale;

/// Fills in a row that is to be predicted, from that row's other predictors alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Filler {
    /// Each feature's median or most common level.
    Typical(Vec<f64>),
    Conditional(Conditional),
}

/// A feature as regression columns: itself, or one for each level after the first.
fn indicators(scale: &Scale, values: &[f64]) -> Vec<Vec<f64>> {
    let indicator = |level| values.iter().map(|&value| f64::from(value == level as f64)).collect();
    match scale.levels() {
        None => vec![values.to_vec()],
        Some(levels) => (1..levels).map(indicator).collect(),
    }
}

fn mean_and_spread(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let spread = (values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / values.len() as f64).sqrt();
    (mean, if spread > 1e-12 * mean.abs() { spread } else { 1.0 })
}
