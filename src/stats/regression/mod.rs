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
    pub start: Option<&'a Fit>,
    /// Whether to compute the covariance.
    pub covariance: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    /// Zero for a Cox model.
    pub intercept: f64,
    pub coefficients: Vec<f64>,
    /// The inverse information of the intercept and then the coefficients, row by row. Aliased
    /// columns and a Cox model's intercept have zeros.
    pub covariance: Option<Vec<f64>>,
    /// Columns that earlier ones determine. Their coefficients are zero.
    pub aliased: Vec<usize>,
    /// False where the likelihood has no maximum, as under separation. The numbers are still finite.
    pub converged: bool,
    /// The columns whose coefficients head for infinity.
    pub diverging: Vec<usize>,
    /// Without the penalty.
    pub log_likelihood: f64,
}

impl Fit {
    /// Without any offset.
    pub fn linear_predictor(&self, x: &Matrix) -> Vec<f64> {
        x.linear(self.intercept, &self.coefficients)
    }
}
