//! Calibration by a logistic curve through the scores.

use serde::{Deserialize, Serialize};

use super::Result;
use super::learners::check_classes;
use crate::kernels::{self, Matrix};
use crate::stats::regression::{self, Options};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sigmoid {
    pub intercept: f64,
    pub slope: f64,
}

impl Sigmoid {
    /// Scores are standardised first, so that their scale changes nothing: an SVM's can be nearly flat.
    pub fn fit(scores: &[f64], cases: &[bool], weight: &[f64]) -> Result<Self> {
        check_classes(cases, weight)?;
        let total = kernels::sum(weight);
        let centre = kernels::dot(scores, weight) / total;
        let squares: Vec<f64> = scores.iter().map(|score| (score - centre) * (score - centre)).collect();
        let spread = (kernels::dot(&squares, weight) / total).sqrt();
        // Scores that differ only by rounding are one score.
        let unit = if spread > 1e-13 * centre.abs() { 1.0 / spread } else { 0.0 };
        let x = Matrix::from_fn(scores.len(), 1, |row, _| (scores[row] - centre) * unit);
        let mut fit = regression::logistic(&x, cases, weight, &Options::default());
        if !fit.converged {
            // The scores separate the classes. Without a penalty the curve would be a step, and the ranks lost.
            fit = regression::logistic(&x, cases, weight, &Options { l2: 1.0, ..Options::default() });
        }
        let slope = fit.coefficients[0] * unit;
        Ok(Self { intercept: fit.intercept - slope * centre, slope })
    }

    /// Replaces each score by its probability.
    pub fn apply(&self, scores: &mut [f64]) {
        scores.iter_mut().for_each(|score| *score = self.intercept + self.slope * *score);
        kernels::expit_slice(scores);
    }
}
