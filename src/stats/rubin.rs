//! Rubin's rules for pooling over imputations.

use super::describe::mean_and_variance;

/// That of the mean of the estimates. It needs two imputations, or it is NaN.
pub fn rubin_standard_error(estimates: &[f64], variances: &[f64]) -> f64 {
    let count = estimates.len() as f64;
    let (within, between) = (variances.iter().sum::<f64>() / count, mean_and_variance(estimates).1);
    (within + between * (1.0 + 1.0 / count)).sqrt()
}
