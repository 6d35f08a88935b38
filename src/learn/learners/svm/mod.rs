//! A soft-margin support vector machine with the exact radial kernel.

mod pairs;
mod solver;

use std::f64::consts::LOG2_E;

use serde::{Deserialize, Serialize};

use crate::kernels::radial::Points;
use crate::kernels::{Matrix, dot, sum};
use crate::learn::{Error, Fitted, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings};

/// Time grows with the square of the rows.
const ROW_LIMIT: usize = 250_000;

pub struct Svm {
    c: f64,
    /// Unset for `scale`.
    gamma: Option<f64>,
}

impl Learner for Svm {
    type Model = Machine;

    const DECLARATION: Declaration = Declaration {
        name: "svm",
        summary: "a support vector machine with a radial kernel",
        settings: &[
            Setting::new("c", Kind::Within(1e-9, 1e9), Fallback::Number(1.0), "the cost of crossing the margin"),
            Setting::new(
                "gamma",
                Kind::Either(&[Kind::Within(1e-9, 1e9), Kind::Word(&["scale"])]),
                Fallback::Word("scale"),
                "the kernel's rate of decay with squared distance",
            ),
        ],
    };

    fn new(settings: &Settings) -> Self {
        Self { c: settings.number("c"), gamma: settings.optional_number("gamma") }
    }

    fn traits(&self) -> Traits {
        Traits { probabilities: false, holds_rows: true, memorises: true, cost: 250.0, ..Traits::USUAL }
    }

    fn sharing(&self) -> String {
        format!("{:?}", self.gamma)
    }

    fn fit(&self, data: &Training) -> Result<Machine> {
        Error::check_limit("svm", "rows", ROW_LIMIT, data.x.rows())?;
        let (within, pooled) = spreads(data);
        let scale = (self.gamma.unwrap_or(if pooled > 1e-20 { pooled.recip() } else { 1.0 }) * LOG2_E).sqrt();
        // The mean squared distance between two rows is twice their variance.
        let shift = f32::from(2.0 * within * scale * scale < 1.0);
        let (rows, width) = (scaled_rows(data.x, scale), data.x.columns());
        let bound = |(&case, weight): (&bool, &f64)| if case { self.c * weight } else { -self.c * weight };
        let bounds: Vec<f64> = data.cases().iter().zip(data.weight).map(bound).collect();
        let (coefficients, bias) = solver::solve(&rows, width, shift, &bounds).ok_or_else(|| Error::Unfit {
            learner: "svm",
            reason: format!("it did not converge with c = {}; give a smaller `c`", self.c),
        })?;
        let support = || (0..bounds.len()).filter(|&row| coefficients[row] != 0.0);
        Ok(Machine {
            scale,
            shift,
            vectors: support().flat_map(|row| &rows[row * width..][..width]).copied().collect(),
            coefficients: support().map(|row| coefficients[row] as f32).collect(),
            bias,
        })
    }
}

/// The sum of the columns' weighted variances, first about their own means and then about the mean of all cells.
fn spreads(data: &Training) -> (f64, f64) {
    let (columns, total) = ((0..data.x.columns()).map(|column| data.x.column(column)), sum(data.weight));
    let means: Vec<f64> = columns.clone().map(|column| dot(column, data.weight) / total).collect();
    let squares = |(column, mean): (&[f64], &f64)| {
        dot(&column.iter().map(|value| (value - mean) * (value - mean)).collect::<Vec<_>>(), data.weight)
    };
    let (within, centre) = (columns.zip(&means).map(squares).sum::<f64>() / total, sum(&means) / means.len() as f64);
    (within, within + means.iter().map(|mean| (mean - centre) * (mean - centre)).sum::<f64>())
}

fn scaled_rows(x: &Matrix, scale: f64) -> Vec<f32> {
    let mut rows = vec![0.0; x.rows() * x.columns()];
    x.write_rows(0, scale, x.columns(), &mut rows);
    rows
}

#[derive(Serialize, Deserialize)]
pub struct Machine {
    /// Rows are multiplied by this, which turns the kernel into 2^−|a − b|².
    scale: f64,
    /// Subtracted from the kernel, which changes no margin because the coefficients sum to zero. It is one where
    /// the kernel is mostly near one, since single precision would lose the differences that a large `c` magnifies.
    shift: f32,
    /// The scaled support vectors, row by row.
    vectors: Vec<f32>,
    coefficients: Vec<f32>,
    bias: f64,
}

impl Fitted for Machine {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        let sources = Points::gather(&self.vectors, x.columns(), 0..self.coefficients.len());
        let mut margins = vec![self.bias; x.rows()];
        Points::gather(&scaled_rows(x, self.scale), x.columns(), 0..x.rows()).add_sums(
            &sources,
            &self.coefficients,
            self.shift,
            &mut margins,
        );
        margins
    }

    fn is_sound(&self, columns: usize) -> bool {
        self.vectors.len() == self.coefficients.len() * columns
            && self.vectors.iter().chain(&self.coefficients).all(|value| value.is_finite())
            && [0.0, 1.0].contains(&self.shift)
            && (self.scale + self.bias).is_finite()
    }
}
