//! How much predictions differ between models that were developed on different samples.

use serde::{Deserialize, Serialize};

use super::order::rising;
use super::{Predictions, describe};

const MOST_GROUPS: usize = 40;
const ROWS_A_GROUP: usize = 20;

/// One row's risks over the replicates, or the mean of that over some rows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Movement {
    pub original: f64,
    /// The mean distance from the original risk.
    pub error: f64,
    /// The 2.5th, 50th and 97.5th percentiles.
    pub lower: f64,
    pub median: f64,
    pub upper: f64,
    /// The share of replicates that flag it otherwise, where there is a threshold.
    pub reclassified: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub mean: Movement,
    /// The 95th percentile of the rows' errors.
    pub high_error: Option<f64>,
    /// Groups of equal size by original risk, each with its number of rows.
    pub groups: Vec<(usize, Movement)>,
}

impl Movement {
    pub fn of(row: usize, original: &Predictions, replicates: &[&Predictions]) -> Self {
        let (risk, count) = (original.values[row], replicates.len() as f64);
        let mut risks: Vec<f64> = replicates.iter().map(|replicate| replicate.values[row]).collect();
        let error = risks.iter().map(|other| (other - risk).abs()).sum::<f64>() / count;
        risks.sort_unstable_by(f64::total_cmp);
        let [lower, median, upper] = [0.025, 0.5, 0.975].map(|share| describe::interpolated_quantile(&risks, share));
        let flag = |predictions: &Predictions| predictions.flagged.as_ref().map(|flagged| flagged[row]);
        let changes =
            |own: bool| replicates.iter().filter(|replicate| flag(replicate) == Some(!own)).count() as f64 / count;
        Self { original: risk, error, lower, median, upper, reclassified: flag(original).map(changes) }
    }

    fn mean(movements: &[Self], weight: &[f64], rows: &[u32]) -> Self {
        let all: f64 = rows.iter().map(|&row| weight[row as usize]).sum();
        let mean = |part: fn(&Self) -> f64| {
            rows.iter().map(|&row| weight[row as usize] * part(&movements[row as usize])).sum::<f64>() / all
        };
        Self {
            original: mean(|row| row.original),
            error: mean(|row| row.error),
            lower: mean(|row| row.lower),
            median: mean(|row| row.median),
            upper: mean(|row| row.upper),
            reclassified: Some(mean(|row| row.reclassified.unwrap_or(f64::NAN))).filter(|share| share.is_finite()),
        }
    }
}

/// Rows of zero weight are not counted.
pub fn summarise(movements: &[Movement], weight: &[f64]) -> Summary {
    let (risks, errors): (Vec<f64>, Vec<f64>) = movements.iter().map(|row| (row.original, row.error)).unzip();
    let sorted = rising(&risks, weight);
    let count = (sorted.len() / ROWS_A_GROUP).clamp(1, MOST_GROUPS);
    let groups = (0..count).map(|group| &sorted[group * sorted.len() / count..(group + 1) * sorted.len() / count]);
    Summary {
        mean: Movement::mean(movements, weight, &sorted),
        high_error: describe::quantiles(&errors, weight, [0.95]).map(|[high]| high),
        groups: groups.map(|rows| (rows.len(), Movement::mean(movements, weight, rows))).collect(),
    }
}
