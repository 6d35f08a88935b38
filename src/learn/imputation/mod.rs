//! Filling in missing predictors. Only the rows that are learned from ever have their outcome consulted.

mod chained;
mod conditional;

use serde::{Deserialize, Serialize};

pub use chained::{Imputation, impute};
pub use conditional::Conditional;

use super::Scale;
use crate::kernels::retain;

/// Fills in a row that is to be predicted, from that row's other predictors alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Filler {
    /// Each feature's median or most common level.
    Typical(Vec<f64>),
    Conditional(Conditional),
}

/// The median of a number, or the most common level with ties going to the first. It is zero if nothing is known.
pub fn typical(scale: &Scale, mut values: Vec<f64>) -> f64 {
    retain(&mut values, |_, value| !value.is_nan());
    if values.is_empty() {
        return 0.0;
    }
    if let Some(levels) = scale.levels() {
        let mut counts = vec![0usize; levels];
        values.iter().for_each(|&value| counts[value as usize] += 1);
        return (0..levels).rev().max_by_key(|&level| counts[level]).unwrap_or(0) as f64;
    }
    let count = values.len();
    let (below, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 { middle } else { below.iter().copied().fold(f64::MIN, f64::max).midpoint(middle) }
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
