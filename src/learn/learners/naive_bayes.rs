//! Gaussian naive Bayes. smartcore gives each class's means and variances. Its `GaussianNB` does the same after
//! a split of the rows that takes quadratic time and a stack frame for each row, and gives no probability.

use serde::{Deserialize, Serialize};
use smartcore::linalg::basic::arrays::{Array2, ArrayView2};
use smartcore::linalg::basic::matrix::DenseMatrix;

use crate::kernels::{Matrix, expit_slice, ln};
use crate::learn::{Demand, Fitted, Learner, Result, Training, Traits};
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
        Traits { uses_weights: false, ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        Demand::time(rows * columns * 20.0)
    }

    fn fit(&self, data: &Training) -> Result<Gaussians> {
        let (rows, events) = (data.x.rows() as f64, data.outcome.events() as f64);
        let mut model = Gaussians { prior: ln(events / (rows - events)), columns: Vec::new() };
        let columns = data.x.columns();
        if columns == 0 {
            return Ok(model);
        }
        let [(other_means, other_variances), (case_means, case_variances)] = [false, true].map(|class| {
            let rows: Vec<usize> = (0..data.x.rows()).filter(|&row| data.cases()[row] == class).collect();
            // Measured from the first row, a constant column is exactly zero, and a large mean costs the variance no digits.
            let shifted = |column| rows.iter().map(move |&row| data.x[(row, column)] - data.x[(0, column)]);
            let x = DenseMatrix::<f64>::from_iterator((0..columns).flat_map(shifted), rows.len(), columns, 1);
            (x.mean_by(0), x.variance(0))
        });
        let (means, variances) = ([other_means, case_means], [other_variances, case_variances]);
        let priors = [1.0 - events / rows, events / rows];
        let whole_variance = |column: usize| {
            let apart = means[1][column] - means[0][column];
            priors[0] * variances[0][column] + priors[1] * variances[1][column] + priors[0] * priors[1] * apart * apart
        };
        let floor = self.smoothing * (0..columns).map(whole_variance).fold(1e-100, f64::max);
        let normal = |class: usize, column: usize| Normal {
            mean: means[class][column] + data.x[(0, column)],
            variance: variances[class][column].max(0.0) + floor,
        };
        model.columns = (0..columns).map(|column| [normal(0, column), normal(1, column)]).collect();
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
