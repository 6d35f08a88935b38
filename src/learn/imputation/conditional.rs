//! What a missing predictor is expected to be, given the row's known ones. It holds no rows and needs no outcome.

use serde::{Deserialize, Serialize};

use super::{indicators, mean_and_spread};
use crate::kernels::{self, Cholesky, Matrix};
use crate::learn::Scale;

/// Keeps the correlations invertible where predictors determine one another.
const RIDGE: f64 = 1e-6;

/// The joint moments of the predictors, with each level after the first as a column of 0 and 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conditional {
    pub means: Vec<f64>,
    pub spreads: Vec<f64>,
    /// The inverse of the correlation matrix, row by row.
    pub precision: Vec<f64>,
}

impl Conditional {
    /// From completed tables, each with one vector a feature.
    pub fn learn(scales: &[Scale], tables: impl Iterator<Item = Vec<Vec<f64>>>) -> Self {
        let size: usize = scales.iter().map(width).sum();
        let (mut origin, mut units): (Vec<f64>, Vec<f64>) = Default::default();
        let mut sums = Matrix::zeros(size + 1, size + 1);
        for table in tables {
            let (columns, rows) = (expanded(scales, &table), table.first().map_or(0, Vec::len));
            // The first table sets the origin, so that the sums stay small.
            if origin.is_empty() {
                (origin, units) = columns.iter().map(|column| mean_and_spread(column)).unzip();
            }
            let x = Matrix::from_fn(rows, size, |row, column| (columns[column][row] - origin[column]) / units[column]);
            kernels::add_scaled(sums.values_mut(), 1.0, kernels::gram(&x, &vec![0.0; size], &vec![1.0; rows]).values());
        }
        let mean = |row, column| sums[(row, column)] / sums[(0, 0)];
        let covariance = |row, column| {
            mean(row + 1, column + 1) - mean(0, row + 1) * mean(0, column + 1) + RIDGE * f64::from(row == column)
        };
        Self {
            means: (0..size).map(|column| origin[column] + mean(0, column + 1) * units[column]).collect(),
            precision: Cholesky::new(&Matrix::from_fn(size, size, covariance)).inverse().values().to_vec(),
            spreads: units,
        }
    }

    pub fn suits(&self, scales: &[Scale]) -> bool {
        let size: usize = scales.iter().map(width).sum();
        self.means.len() == size && self.spreads.len() == size && self.precision.len() == size * size
    }

    /// A missing number becomes its linear conditional mean, and a missing level the likeliest one.
    pub fn fill(&self, scales: &[Scale], table: &mut [Vec<f64>]) {
        let columns = expanded(scales, table);
        let owners: Vec<usize> = (0..scales.len()).flat_map(|feature| vec![feature; width(&scales[feature])]).collect();
        for row in 0..table.first().map_or(0, Vec::len) {
            let lacking: Vec<usize> = (0..scales.len()).filter(|&feature| table[feature][row].is_nan()).collect();
            if lacking.is_empty() {
                continue;
            }
            let (unknown, known): (Vec<usize>, Vec<usize>) =
                (0..owners.len()).partition(|&column| lacking.contains(&owners[column]));
            let cell = |first: usize, second: usize| self.precision[first * owners.len() + second];
            let standard = |column: usize| (columns[column][row] - self.means[column]) / self.spreads[column];
            let pull: Vec<f64> = unknown
                .iter()
                .map(|&first| -known.iter().map(|&second| cell(first, second) * standard(second)).sum::<f64>())
                .collect();
            let block =
                Matrix::from_fn(unknown.len(), unknown.len(), |first, second| cell(unknown[first], unknown[second]));
            let solved = Cholesky::new(&block).solve(&pull);
            let mut expected =
                unknown.iter().zip(solved).map(|(&column, value)| self.means[column] + value * self.spreads[column]);
            for feature in lacking {
                let shares: Vec<f64> = expected.by_ref().take(width(&scales[feature])).collect();
                table[feature][row] = if scales[feature] == Scale::Number { shares[0] } else { likeliest(&shares) };
            }
        }
    }
}

fn width(scale: &Scale) -> usize {
    scale.levels().map_or(1, |levels| levels.saturating_sub(1))
}

fn expanded(scales: &[Scale], table: &[Vec<f64>]) -> Vec<Vec<f64>> {
    scales.iter().zip(table).flat_map(|(scale, values)| indicators(scale, values)).collect()
}

/// From the shares of the levels after the first.
fn likeliest(shares: &[f64]) -> f64 {
    let first = (1.0 - shares.iter().sum::<f64>(), 0);
    shares.iter().copied().zip(1..).fold(first, |best, next| if next.0 > best.0 { next } else { best }).1.into()
}
