//! Weighted summaries of a column. A NaN is a missing value, and is left out.

use super::order::{rising, ties};
use super::totals::{positive, total};

pub fn mean(values: &[f64], weight: &[f64]) -> Option<f64> {
    let [sum, all] = total(&present(values, weight), |row| [values[row], 1.0]);
    Some(sum / all).filter(|mean| mean.is_finite())
}

/// As `svyvar` in R's survey package. With equal weights it is the usual one.
pub fn standard_deviation(values: &[f64], weight: &[f64]) -> Option<f64> {
    let (mean, weight) = (mean(values, weight)?, present(values, weight));
    let [squares, all] = total(&weight, |row| [(values[row] - mean) * (values[row] - mean), 1.0]);
    let count = positive(&weight).count() as f64;
    (count > 1.0).then(|| (squares / all * count / (count - 1.0)).sqrt())
}

/// The least value with this share of the weight at or below it. Where the share is met exactly, it is midway to the
/// next value. With equal weights this is R's type 2, and gives the usual median.
pub fn quantiles<const N: usize>(values: &[f64], weight: &[f64], shares: [f64; N]) -> Option<[f64; N]> {
    let (mut steps, mut all) = (Vec::new(), 0.0);
    for tie in ties(&rising(values, &present(values, weight)), values) {
        all += tie.iter().map(|&row| weight[row as usize]).sum::<f64>();
        steps.push((values[tie[0] as usize], all));
    }
    let last = steps.len().checked_sub(1)?;
    // The margin absorbs rounding in the sums, so that the weights' unit changes nothing.
    let reaching = |share: f64| steps[steps.partition_point(|&(_, below)| below < share * all).min(last)].0;
    Some(shares.map(|share| reaching(share - 1e-10).midpoint(reaching(share + 1e-10))))
}

/// With no weights and nothing missing. The variance of one value is NaN.
pub(super) fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0))
}

/// R's default, type 7, of sorted values with no weights.
pub(super) fn interpolated_quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (low, high) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    low + position.fract() * (high - low)
}

/// The weights, with zero where the value is missing.
fn present(values: &[f64], weight: &[f64]) -> Vec<f64> {
    values.iter().zip(weight).map(|(value, &weight)| if value.is_nan() { 0.0 } else { weight }).collect()
}
