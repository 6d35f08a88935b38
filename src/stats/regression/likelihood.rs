//! What Newton's method and the score test need from a model. Its parameters are an intercept and
//! then a coefficient for each centred column.

use rayon::prelude::*;

use super::cox::Risks;
use crate::kernels::{Matrix, dot, extremes, gram, sum};

/// Cells below which work is not worth a thread.
pub const GRAIN: usize = 1 << 18;

/// Columns with their centres, which keep the information well conditioned.
pub struct Columns<'a> {
    pub x: &'a Matrix,
    pub centre: Vec<f64>,
    /// Each column's greatest distance from its centre.
    pub reach: Vec<f64>,
}

impl<'a> Columns<'a> {
    pub fn new(x: &'a Matrix, weight: &[f64]) -> Self {
        let total = sum(weight).max(f64::MIN_POSITIVE);
        let describe = |column| {
            let (least, greatest) = extremes(x.column(column), weight);
            // Held within the range, so that a constant column centres to exactly zero.
            let centre = (dot(x.column(column), weight) / total).max(least).min(greatest);
            (centre, (centre - least).max(greatest - centre))
        };
        let (centre, reach) =
            (0..x.columns()).into_par_iter().with_min_len(columns_per_thread(x)).map(describe).unzip();
        Self { x, centre, reach }
    }

    /// The intercept that goes with the columns as they were given.
    pub fn intercept(&self, parameters: &[f64]) -> f64 {
        parameters[0] - dot(&parameters[1..], &self.centre)
    }

    /// The sum of the values, which belong to the rows from `first` on, and their products with each centred column.
    pub fn products(&self, first: usize, values: &[f64]) -> Vec<f64> {
        let total = sum(values);
        let product =
            |column| dot(&self.x.column(column)[first..][..values.len()], values) - self.centre[column] * total;
        std::iter::once(total).chain((0..self.x.columns()).map(product)).collect()
    }
}

pub fn columns_per_thread(x: &Matrix) -> usize {
    GRAIN.div_ceil(x.rows().max(1))
}

/// The log-likelihood near one value of the parameters.
pub struct Point {
    pub log_likelihood: f64,
    pub gradient: Vec<f64>,
    /// For each row, its weight times its observed less its expected events.
    pub residual: Vec<f64>,
    /// Each row's weight in the information.
    pub curvature: Vec<f64>,
    /// Only a Cox model has them.
    pub risks: Option<Risks>,
}

pub struct Information {
    pub matrix: Matrix,
    /// The diagonal before anything was subtracted from it: the size against which rounding is judged.
    pub scale: Vec<f64>,
}

impl Point {
    pub fn information(&self, columns: &Columns) -> Information {
        let mut matrix = gram(columns.x, &columns.centre, &self.curvature);
        let scale = (0..matrix.rows()).map(|index| matrix[(index, index)]).collect();
        if let Some(risks) = &self.risks {
            risks.subtract_means(columns, &mut matrix);
        }
        Information { matrix, scale }
    }
}
