//! Standard errors and Wald intervals for the coefficients of a logistic or a cause-specific Cox model.

use serde::{Deserialize, Serialize};

use super::regression::variance_of;
use super::totals::positive;
use super::unpenalised::Unpenalised;
use super::{Estimate, Outcome, Resampling, Undefined};
use crate::kernels::{Matrix, Seed, dot};

/// A *term* is 0 for the intercept, and otherwise one more than its column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Inference {
    /// By term. A Cox model has no intercept.
    pub coefficients: Vec<Result<f64, Undefined>>,
    /// By term, row by row.
    pub covariance: Vec<f64>,
    /// As in `svyglm`: the clusters that hold a row, less their strata and the columns. `None` gives normal intervals.
    pub degrees_of_freedom: Option<f64>,
}

impl Inference {
    /// Fits the model with no penalty. Under a design, or with unequal weights, the variance is by linearisation.
    /// Otherwise it is the inverse of the information. Every value in `x` is finite.
    pub fn new(x: &Matrix, outcome: &Outcome, weight: &[f64], design: Option<&Resampling>) -> Result<Self, Undefined> {
        let model = Unpenalised::new(x, outcome, weight)?;
        let inverse = model.fit.covariance.clone().unwrap_or_default();
        let rows = (design.is_none() && model.is_weighted()).then(|| Resampling::of_rows(x.rows(), 0, Seed(0)));
        let design = design.or(rows.as_ref());
        let columns = (x.columns() - model.fit.aliased.len()) as f64;
        Ok(Self {
            coefficients: (0..=x.columns())
                .map(|term| model.coefficient(term, inverse[term * (x.columns() + 2)]))
                .collect(),
            covariance: design
                .map_or_else(|| inverse.clone(), |design| sandwich(&model.scores().residuals(), &inverse, design)),
            degrees_of_freedom: design
                .filter(|design| design.rao_wu)
                .map(|design| domain_degrees(design, weight) - columns + f64::from(outcome.time().is_some())),
        })
    }

    /// The sum of these multiples of the terms' coefficients.
    pub fn combination(&self, parts: &[(usize, f64)]) -> Estimate {
        let sum: Result<f64, _> =
            parts.iter().map(|&(term, times)| self.coefficients[term].map(|value| value * times)).sum();
        let variance = variance_of(&self.covariance, parts);
        sum.map_or_else(Estimate::from, |sum| Estimate::new(sum, variance.sqrt(), self.degrees_of_freedom))
    }
}

/// The variance of the clusters' influences within strata, as if they were drawn with replacement.
fn sandwich(residuals: &Matrix, inverse: &[f64], design: &Resampling) -> Vec<f64> {
    let terms = residuals.columns();
    let whole = [design.clusters() as u32];
    let strata = if design.rao_wu { &design.strata[..] } else { &whole };
    let deviations = |term: usize| {
        let mut sums = vec![0.0; design.clusters()];
        let influence = residuals.linear(0.0, &inverse[term * terms..][..terms]);
        design.cluster.iter().zip(influence).for_each(|(&cluster, value)| sums[cluster as usize] += value);
        let mut start = 0;
        for &count in strata {
            let (stratum, count) = (&mut sums[start..][..count as usize], f64::from(count));
            let (mean, scale) = (stratum.iter().sum::<f64>() / count, (count / (count - 1.0).max(1.0)).sqrt());
            stratum.iter_mut().for_each(|sum| *sum = (*sum - mean) * scale);
            start += stratum.len();
        }
        sums
    };
    let deviations: Vec<Vec<f64>> = (0..terms).map(deviations).collect();
    deviations.iter().flat_map(|left| deviations.iter().map(|right| dot(left, right))).collect()
}

/// The clusters that hold a row of positive weight, less their strata.
fn domain_degrees(design: &Resampling, weight: &[f64]) -> f64 {
    let mut held = vec![false; design.clusters()];
    positive(weight).for_each(|row| held[design.cluster[row] as usize] = true);
    let mut held = held.into_iter();
    let degrees = |&count: &u32| held.by_ref().take(count as usize).filter(|&held| held).count().saturating_sub(1);
    design.strata.iter().map(degrees).sum::<usize>() as f64
}
