//! Gaussian naive Bayes. smartcore fits it; its own prediction gives no probability.

use serde::{Deserialize, Serialize};
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::naive_bayes::gaussian::GaussianNB;

use crate::kernels::{Matrix, expit_slice, ln};
use crate::learn::{Error, Fitted, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings};

pub struct NaiveBayes {
    smoothing: f64,
}

impl Learner for NaiveBayes {
    type Model = Gaussians;

    const DECLARATION: Declaration = Declaration {
        name: "naive_bayes",
        summary: "Gaussian naive Bayes",
        settings: &[Setting::new(
            "smoothing",
            Kind::Within(1e-12, 1e3),
            Fallback::Number(1e-9),
            "the share of the largest variance that is added to every variance",
        )],
    };

    fn new(settings: &Settings) -> Self {
        Self { smoothing: settings.number("smoothing") }
    }

    fn traits(&self) -> Traits {
        Traits { uses_weights: false, cost: 20.0, ..Traits::USUAL }
    }

    fn fit(&self, data: &Training) -> Result<Gaussians> {
        let (rows, events) = (data.x.rows() as f64, data.outcome.events() as f64);
        let mut model = Gaussians { prior: ln(events / (rows - events)), columns: Vec::new() };
        if data.x.columns() == 0 {
            return Ok(model);
        }
        let unfit =
            |error: smartcore::error::Failed| Error::Unfit { learner: "naive_bayes", reason: error.to_string() };
        // Measured from the first row, a constant column is exactly zero, and a large mean costs the variance no digits.
        let shifted =
            Matrix::from_fn(data.x.rows(), data.x.columns(), |row, column| data.x[(row, column)] - data.x[(0, column)]);
        let x = DenseMatrix::new(shifted.rows(), shifted.columns(), shifted.values().to_vec(), true).map_err(unfit)?;
        let classes: Vec<u8> = data.cases().iter().map(|&case| u8::from(case)).collect();
        let fit = GaussianNB::fit(&x, &classes, Default::default()).map_err(unfit)?;
        let (means, variances, priors) = (fit.theta(), fit.var(), fit.class_priors());
        let whole_variance = |column: usize| {
            let apart = means[1][column] - means[0][column];
            priors[0] * variances[0][column] + priors[1] * variances[1][column] + priors[0] * priors[1] * apart * apart
        };
        let floor = self.smoothing * (0..shifted.columns()).map(whole_variance).fold(1e-100, f64::max);
        let normal = |class: usize, column: usize| Normal {
            mean: means[class][column] + data.x[(0, column)],
            variance: variances[class][column].max(0.0) + floor,
        };
        model.columns = (0..shifted.columns()).map(|column| [normal(0, column), normal(1, column)]).collect();
        Ok(model)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Gaussians {
    /// The log odds of a case.
    prior: f64,
    /// Among non-cases, then cases.
    columns: Vec<[Normal; 2]>,
}

#[derive(Serialize, Deserialize)]
struct Normal {
    mean: f64,
    variance: f64,
}

impl Normal {
    fn distance(&self, value: f64) -> f64 {
        ((value - self.mean) * (value - self.mean) / self.variance).min(1e300)
    }
}

impl Fitted for Gaussians {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        let mut scores = vec![self.prior; x.rows()];
        for (column, [other, case]) in self.columns.iter().enumerate() {
            let spread = ln(other.variance / case.variance);
            for (score, &value) in scores.iter_mut().zip(x.column(column)) {
                *score += (other.distance(value) - case.distance(value) + spread) / 2.0;
            }
        }
        expit_slice(&mut scores);
        scores
    }

    fn is_sound(&self, columns: usize) -> bool {
        let is_sound = |normal: &Normal| normal.variance > 0.0 && (normal.mean + normal.variance).is_finite();
        self.prior.is_finite() && self.columns.len() == columns && self.columns.as_flattened().iter().all(is_sound)
    }
}
