//! Weighted logistic and Cox regression. Weights count as repeated rows, and may be zero.

mod cox;
mod lasso;
mod likelihood;
mod logistic;
mod newton;
mod scores;

pub use cox::{cox, log_hazards};
pub use logistic::logistic;
pub use scores::{ScoreTest, Scores};

use serde::{Deserialize, Serialize};

use crate::kernels::Matrix;

/// A fit maximises the log-likelihood less `l2 / 2` times the sum of the squared coefficients and
/// `l1` times the sum of their sizes. The intercept is never penalised.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    pub l2: f64,
    pub l1: f64,
    /// A fixed, finite term of each row's linear predictor.
    pub offset: Option<&'a [f64]>,
    /// A fit to start from, on the same columns or the first of them.
    pub start: Option<&'a Equation>,
    /// Whether to compute the covariance.
    pub covariance: bool,
}

/// A fitted regression. Stored models hold it, so a change to its fields is a change to their format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Equation {
    /// `cox` leaves it at zero, and the learner sets it to the log of the baseline cumulative hazard at the horizon.
    pub intercept: f64,
    pub coefficients: Vec<f64>,
    /// The inverse information of the intercept and then the coefficients, row by row, where it was asked for.
    /// Aliased columns and a Cox model's intercept have zeros.
    pub covariance: Option<Vec<f64>>,
    /// Columns that earlier ones determine. Their coefficients are zero.
    pub aliased: Vec<usize>,
    /// False where the iterations ran out or the likelihood has no maximum. The numbers are still finite.
    pub converged: bool,
    /// The columns whose coefficients head for infinity.
    pub diverging: Vec<usize>,
}

impl Equation {
    /// Without any offset.
    pub fn linear_predictor(&self, x: &Matrix) -> Vec<f64> {
        x.linear(self.intercept, &self.coefficients)
    }

    /// Whether its parts all suit this many columns.
    pub fn is_sound(&self, columns: usize) -> bool {
        self.coefficients.len() == columns
            && self.coefficients.iter().chain([&self.intercept]).all(|value| value.is_finite())
            && self.covariance.as_ref().is_none_or(|covariance| covariance.len() == (columns + 1).pow(2))
            && self.aliased.iter().chain(&self.diverging).all(|&column| column < columns)
    }
}

/// The variance of a sum of multiples of the terms, from their covariance row by row.
pub fn variance_of(covariance: &[f64], parts: &[(usize, f64)]) -> f64 {
    let size = covariance.len().isqrt();
    let row = |&(first, left): &(usize, f64)| -> f64 {
        parts.iter().map(|&(second, right)| left * right * covariance[first * size + second]).sum()
    };
    parts.iter().map(row).sum()
}
