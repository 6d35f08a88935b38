//! Standard errors and Wald tests for the coefficients of a logistic or a cause-specific Cox model.

use serde::{Deserialize, Serialize};

use super::distribution::f_tail;
use super::regression::{Equation, Options, Scores, cox, logistic};
use super::totals::{positive, total};
use super::{Estimate, Outcome, Resampling, Undefined};
use crate::kernels::{Cholesky, Matrix, Seed, dot, extremes};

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

    pub fn estimate(&self, term: usize) -> Estimate {
        self.combination(&[(term, 1.0)])
    }

    /// The sum of these multiples of the terms' coefficients.
    pub fn combination(&self, parts: &[(usize, f64)]) -> Estimate {
        let sum: Result<f64, _> =
            parts.iter().map(|&(term, times)| self.coefficients[term].map(|value| value * times)).sum();
        let with = |&(term, times): &(usize, f64)| -> f64 {
            parts.iter().map(|&(other, other_times)| times * other_times * self.cell(term, other)).sum()
        };
        let variance: f64 = parts.iter().map(with).sum();
        sum.map_or_else(Estimate::from, |sum| Estimate::new(sum, variance.sqrt(), self.degrees_of_freedom))
    }

    /// Of Wald's test that all these terms are zero: an F test where there are degrees of freedom.
    /// Aliased terms are left out.
    pub fn p_value(&self, terms: &[usize]) -> Option<f64> {
        let terms: Vec<usize> =
            terms.iter().copied().filter(|&term| self.coefficients[term] != Err(Undefined::Aliased)).collect();
        let values: Vec<f64> = terms.iter().map(|&term| self.coefficients[term].ok()).collect::<Option<_>>()?;
        let factor = Cholesky::new(&Matrix::from_fn(terms.len(), terms.len(), |row, column| {
            self.cell(terms[row], terms[column])
        }));
        let count = terms.len() as f64;
        (count > 0.0 && factor.rank() == terms.len() && self.degrees_of_freedom.is_none_or(|degrees| degrees > 0.0))
            .then(|| f_tail(dot(&values, &factor.solve(&values)) / count, count, self.degrees_of_freedom))
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        self.covariance[row * self.coefficients.len() + column]
    }
}

/// A fit to either kind of outcome, with the positive weights scaled to mean one.
pub(super) struct Unpenalised<'a> {
    x: &'a Matrix,
    time: Option<&'a [f64]>,
    cases: Vec<bool>,
    weight: Vec<f64>,
    fit: Equation,
}

impl<'a> Unpenalised<'a> {
    pub fn new(x: &'a Matrix, outcome: &'a Outcome, weight: &[f64]) -> Result<Self, Undefined> {
        let (cases, time) = (outcome.cases(), outcome.time());
        let [events, others, all] = total(weight, |row| [f64::from(cases[row]), f64::from(!cases[row]), 1.0]);
        Undefined::unless_both(events, if time.is_some() { all } else { others })?;
        let mean = all / positive(weight).count() as f64;
        let weight: Vec<f64> = weight.iter().map(|weight| weight.max(0.0) / mean).collect();
        let options = Options { covariance: true, ..Options::default() };
        let fit = match time {
            None => logistic(x, &cases, &weight, &options),
            Some(time) => cox(x, time, &cases, &weight, &options),
        };
        Ok(Self { x, time, cases, weight, fit })
    }

    pub fn is_weighted(&self) -> bool {
        let (least, greatest) = extremes(&self.weight, &self.weight);
        least < greatest
    }

    pub fn scores(&self) -> Scores<'_> {
        let linear = self.fit.linear_predictor(self.x);
        match self.time {
            None => Scores::logistic(self.x, &self.cases, &self.weight, &linear),
            Some(time) => Scores::cox(self.x, time, &self.cases, &self.weight, &linear),
        }
    }

    /// `variance` is from the information. Under separation, the rows that are not separated may still fix a column.
    fn coefficient(&self, term: usize, variance: f64) -> Result<f64, Undefined> {
        let Equation { intercept, coefficients, aliased, converged, diverging, .. } = &self.fit;
        let Some(column) = term.checked_sub(1) else {
            return match (self.time, converged) {
                (Some(_), _) => Err(Undefined::WrongOutcome),
                (None, false) => Err(Undefined::Diverging),
                (None, true) => Ok(*intercept),
            };
        };
        let (least, greatest) = extremes(self.x.column(column), &self.weight);
        let informed = variance > 0.0 && variance.sqrt() * (greatest - least) < 100.0;
        if aliased.contains(&column) {
            Err(Undefined::Aliased)
        } else if *converged || informed && !diverging.is_empty() && !diverging.contains(&column) {
            Ok(coefficients[column])
        } else {
            Err(Undefined::Diverging)
        }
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
