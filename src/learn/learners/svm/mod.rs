//! A soft-margin support vector machine with the exact radial kernel.

mod pairs;
mod solver;

use std::f64::consts::LOG2_E;

use serde::{Deserialize, Serialize};

use crate::kernels::radial::Points;
use crate::kernels::{Matrix, dot, sum};
use crate::learn::{Demand, Error, Fitted, Learner, Result, Training, Traits};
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
        Traits { probabilities: false, memorises: true, ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        Demand {
            nanoseconds: rows * rows * (0.15 + 0.03 * columns),
            working_bytes: 1e6 + rows * (100.0 + 12.0 * columns),
            model_bytes: 4.0 * rows * columns,
        }
    }

    fn sharing(&self) -> String {
        format!("{:?}", self.gamma)
    }

    fn fit(&self, data: &Training) -> Result<Machine> {
        Error::check_limit("svm", "rows", ROW_LIMIT, data.x.rows())?;
        let scale = (self.gamma.unwrap_or_else(|| usual_gamma(data)) * LOG2_E).sqrt();
        let (rows, width) = (scaled_rows(data.x, scale), data.x.columns());
        let bound = |(&case, weight): (&bool, &f64)| if case { self.c * weight } else { -self.c * weight };
        let bounds: Vec<f64> = data.cases().iter().zip(data.weight).map(bound).collect();
        let (coefficients, bias) =
            solver::solve(&rows, width, shift(&rows, width), &bounds).ok_or_else(|| Error::Unfit {
                learner: "svm",
                reason: format!("it did not converge with c = {}; give a smaller `c`", self.c),
            })?;
        let support = || (0..bounds.len()).filter(|&row| coefficients[row] != 0.0);
        Ok(Machine {
            scale,
            vectors: support().flat_map(|row| &rows[row * width..][..width]).copied().collect(),
            coefficients: support().map(|row| coefficients[row] as f32).collect(),
            bias,
        })
    }
}

/// One over the number of columns times the weighted variance of all cells.
fn usual_gamma(data: &Training) -> f64 {
    let (columns, total) = (data.x.columns(), sum(data.weight));
    let mean =
        (0..columns).map(|column| dot(data.x.column(column), data.weight)).sum::<f64>() / (total * columns as f64);
    let squares = |column| {
        data.x.column(column).iter().zip(data.weight).map(|(x, weight)| weight * (x - mean) * (x - mean)).sum::<f64>()
    };
    let spread = (0..columns).map(squares).sum::<f64>() / total;
    if spread > 1e-20 { spread.recip() } else { 1.0 }
}

/// What to subtract from the kernel, which changes no margin because the coefficients sum to zero. It is one where
/// the kernel is mostly near one, since single precision would lose the differences that a large `c` magnifies.
fn shift(rows: &[f32], width: usize) -> f32 {
    let rows = rows.chunks_exact(width.max(1));
    let is_near = |(a, b): (&[f32], &[f32])| a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>() < 1.0;
    let pairs = rows.clone().zip(rows.clone().rev()).step_by(1 + rows.len() / 64);
    f32::from(2 * pairs.clone().filter(|&pair| is_near(pair)).count() > pairs.count())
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
            shift(&self.vectors, x.columns()),
            &mut margins,
        );
        margins
    }

    fn is_sound(&self, columns: usize) -> bool {
        self.vectors.len() == self.coefficients.len() * columns
            && self.vectors.iter().chain(&self.coefficients).all(|value| value.is_finite())
            && (self.scale + self.bias).is_finite()
    }
}
