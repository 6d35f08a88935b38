//! Solves symmetric systems, leaving out the columns that earlier ones determine.
//! nalgebra's factor gives up at such a column, or replaces its pivot, and does not say which it was.

use super::{Matrix, dot};

pub struct Cholesky {
    /// R, where RᵀR is the matrix. An aliased column has zeros in its row and its column.
    upper: Matrix,
}

impl Cholesky {
    /// A column is aliased when earlier ones leave less than this share of its sum of squares unexplained.
    pub const TOLERANCE: f64 = 1e-11;

    /// Factors a symmetric matrix that has no negative eigenvalue.
    pub fn new(matrix: &Matrix) -> Self {
        Self::with_floors(matrix, |column| Self::TOLERANCE * matrix[(column, column)])
    }

    /// As `new`, but a column is aliased when its pivot is not above its floor.
    pub fn with_floors(matrix: &Matrix, floor: impl Fn(usize) -> f64) -> Self {
        let mut factor = Self { upper: Matrix::zeros(matrix.rows(), matrix.rows()) };
        for column in 0..matrix.rows() {
            let mut above = matrix.column(column)[..column].to_vec();
            factor.whiten(&mut above);
            let pivot = matrix[(column, column)] - dot(&above, &above);
            if pivot > floor(column).max(0.0) {
                above.push(pivot.sqrt());
                factor.upper.column_mut(column)[..=column].copy_from_slice(&above);
            }
        }
        factor
    }

    pub fn is_aliased(&self, column: usize) -> bool {
        self.upper[(column, column)] == 0.0
    }

    pub fn aliased(&self) -> Vec<usize> {
        (0..self.upper.rows()).filter(|&column| self.is_aliased(column)).collect()
    }

    /// The number of columns that are not aliased.
    pub fn rank(&self) -> usize {
        self.upper.rows() - self.aliased().len()
    }

    /// Solves Rᵀz = values in place.
    fn whiten(&self, values: &mut [f64]) {
        for index in 0..values.len() {
            let column = self.upper.column(index);
            let rest = values[index] - dot(&column[..index], &values[..index]);
            values[index] = if self.is_aliased(index) { 0.0 } else { rest / column[index] };
        }
    }

    /// The solution that has zeros for the aliased columns.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut values = right.to_vec();
        self.whiten(&mut values);
        for index in (0..values.len()).rev().filter(|&index| !self.is_aliased(index)) {
            let column = self.upper.column(index);
            values[index] /= column[index];
            let solved = values[index];
            super::add_scaled(&mut values[..index], -solved, &column[..index]);
        }
        values
    }

    /// The inverse, with zeros in the rows and columns of the aliased.
    pub fn inverse(&self) -> Matrix {
        let size = self.upper.rows();
        let unit = |column| (0..size).map(|row| f64::from(row == column)).collect::<Vec<_>>();
        let columns: Vec<_> = (0..size).map(|column| self.solve(&unit(column))).collect();
        Matrix::from_fn(size, size, |row, column| columns[row.min(column)][row.max(column)])
    }
}
