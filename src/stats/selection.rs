//! Tests for choosing predictors. They are score tests, which need no fit for each candidate and survive separation.
//! They give the logarithm of p, since in a large sample every strong predictor's p rounds to zero.

use rayon::prelude::*;

use super::Outcome;
use super::distribution::log_chi_squared_tail;
use super::regression::ScoreTest;
use super::unpenalised::Unpenalised;
use crate::kernels::Matrix;

/// Log p for adding each candidate to a model of the `kept` columns, or `None` where it would add nothing.
/// A candidate is a group of columns of `x`, such as a category's levels. With nothing kept, a category's test is
/// Pearson's chi-squared test, or nearly the log-rank test, and a number's is nearly the t test.
/// Clusters or unequal weights bring a sandwich variance. That alone would find any rare level with no event highly
/// significant, since its residuals are all small and alike, so p is never below what the model's own variance gives.
pub fn added(
    x: &Matrix,
    kept: &[usize],
    candidates: &[Vec<usize>],
    outcome: &Outcome,
    weight: &[f64],
    cluster: Option<&[u32]>,
) -> Vec<Option<f64>> {
    let kept = x.select_columns(kept);
    let Ok(model) = Unpenalised::new(&kept, outcome, weight) else { return vec![None; candidates.len()] };
    let (scores, robust) = (model.scores(), cluster.is_some() || model.is_weighted());
    let log_p = |columns: &Vec<usize>| {
        let added = x.select_columns(columns);
        let tail = |ScoreTest { statistic, degrees }| {
            (degrees > 0 && statistic.is_finite()).then(|| log_chi_squared_tail(statistic, degrees as f64))
        };
        if robust {
            Some(tail(scores.robust_test(&added, cluster))?.max(tail(scores.weighted_test(&added))?))
        } else {
            tail(scores.test(&added))
        }
    };
    candidates.par_iter().map(log_p).collect()
}
