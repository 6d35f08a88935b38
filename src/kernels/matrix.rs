//! A dense matrix, stored column by column.

use std::ops::{Index, IndexMut};

use super::add_scaled;

#[derive(Debug, Clone, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    values: Vec<f64>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, values: vec![0.0; rows * columns] }
    }

    /// Fills each cell from its row and column.
    pub fn from_fn(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> f64) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for column in 0..columns {
            values.extend((0..rows).map(|row| cell(row, column)));
        }
        Self { rows, columns, values }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    #[inline]
    pub fn column(&self, column: usize) -> &[f64] {
        &self.values[column * self.rows..][..self.rows]
    }

    #[inline]
    pub fn column_mut(&mut self, column: usize) -> &mut [f64] {
        &mut self.values[column * self.rows..][..self.rows]
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    pub fn select_rows(&self, rows: &[u32]) -> Self {
        let mut values = Vec::with_capacity(rows.len() * self.columns);
        for column in (0..self.columns).map(|column| self.column(column)) {
            values.extend(rows.iter().map(|&row| column[row as usize]));
        }
        Self { rows: rows.len(), columns: self.columns, values }
    }

    pub fn select_columns(&self, columns: &[usize]) -> Self {
        let values = columns.iter().map(|&column| self.column(column)).collect::<Vec<_>>().concat();
        Self { rows: self.rows, columns: columns.len(), values }
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |row, column| self[(column, row)])
    }

    /// Writes rows from `first` on into single precision, `stride` apart, each value times `scale`.
    /// Values are held within ±10¹⁵, so that their squares stay finite.
    pub fn write_rows(&self, first: usize, scale: f64, stride: usize, out: &mut [f32]) {
        for (block, out) in out.chunks_mut(64 * stride.max(1)).enumerate() {
            for column in 0..self.columns {
                for (row, value) in out.chunks_exact_mut(stride).zip(&self.column(column)[first + 64 * block..]) {
                    row[column] = (value * scale).clamp(-1e15, 1e15) as f32;
                }
            }
        }
    }

    /// For each row, the intercept plus its values times the coefficients.
    pub fn linear(&self, intercept: f64, coefficients: &[f64]) -> Vec<f64> {
        let mut totals = vec![intercept; self.rows];
        for (block, totals) in totals.chunks_mut(2048).enumerate() {
            self.add_linear(block * 2048, coefficients, totals);
        }
        totals
    }

    /// Adds the values times the coefficients to the totals, which belong to the rows from `first` on.
    pub fn add_linear(&self, first: usize, coefficients: &[f64], totals: &mut [f64]) {
        assert_eq!(coefficients.len(), self.columns);
        for (column, &coefficient) in coefficients.iter().enumerate().filter(|(_, value)| **value != 0.0) {
            add_scaled(totals, coefficient, &self.column(column)[first..][..totals.len()]);
        }
    }
}

/// By row and column.
impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.column(column)[row]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.column_mut(column)[row]
    }
}
