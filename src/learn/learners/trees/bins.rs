//! Cuts each column into at most 256 bins of about equal weight.

use std::ops::Range;

use rayon::prelude::*;

use super::least_share;
use super::model::{Cut, narrow};
use crate::kernels::Matrix;
use crate::kernels::trees::{BINS, sort};

pub struct Bins {
    /// The columns that have more than one value.
    pub columns: Vec<Column>,
    /// Of all columns, in order.
    pub cuts: Vec<Cut>,
}

pub struct Column {
    /// Each row's bin, which is the number of the column's cuts that lie below its value.
    pub codes: Vec<u8>,
    /// Its part of `Bins::cuts`.
    pub cuts: Range<usize>,
}

impl Bins {
    pub fn new(x: &Matrix, weight: &[f64]) -> Self {
        let columns = (0..x.columns()).into_par_iter().with_min_len(least_share(x.values().len()));
        let binned: Vec<_> = columns.map(|column| bin(x.column(column), weight)).collect();
        let mut bins = Self { columns: Vec::new(), cuts: Vec::new() };
        for (column, (codes, thresholds)) in (0..).zip(binned).filter(|(_, binned)| !binned.1.is_empty()) {
            bins.columns.push(Column { codes, cuts: bins.cuts.len()..bins.cuts.len() + thresholds.len() });
            bins.cuts.extend(thresholds.into_iter().map(|threshold| Cut { column, threshold }));
        }
        bins
    }
}

fn bin(values: &[f64], weight: &[f64]) -> (Vec<u8>, Vec<f32>) {
    let values: Vec<f32> = values.iter().map(|&value| narrow(value)).collect();
    let Some(&other) = values.iter().find(|&&value| value != values[0]) else { return Default::default() };
    let (low, high) = (other.min(values[0]), other.max(values[0]));
    if values.iter().fold(true, |all, &value| all & ((value == low) | (value == high))) {
        return (values.iter().map(|&value| u8::from(value == high)).collect(), vec![between(low, high)]);
    }

    let sorted = sort::sorted(&values);
    let mut values_left = 1 + sorted.windows(2).filter(|pair| pair[0].0 != pair[1].0).count();
    let (mut weight_left, mut filled): (f64, f64) = (weight.iter().sum(), 0.0);
    let (mut codes, mut thresholds, mut previous) = (vec![0; values.len()], Vec::new(), sorted[0].0);
    for ties in sorted.chunk_by(|a, b| a.0 == b.0) {
        let (value, bins_left) = (ties[0].0, BINS - thresholds.len());
        let tied: f64 = ties.iter().map(|&(_, row)| weight[row as usize]).sum();
        // A bin's due is a share of what is left, so a very common value does not use up bins.
        let is_full = (filled + tied / 2.0) * bins_left as f64 > weight_left;
        if value != previous && bins_left > 1 && (is_full || values_left < bins_left) {
            thresholds.push(between(previous, value));
            weight_left -= std::mem::take(&mut filled);
        }
        ties.iter().for_each(|&(_, row)| codes[row as usize] = thresholds.len() as u8);
        (filled, previous, values_left) = (filled + tied, value, values_left - 1);
    }
    (codes, thresholds)
}

/// A round binary number near the middle, from which neither participant's value can be worked out.
fn between(low: f32, high: f32) -> f32 {
    let (gap, middle) = (f64::from(high) - f64::from(low), f64::midpoint(low.into(), high.into()));
    let step = f64::from_bits((gap / 8.0).to_bits() >> 52 << 52);
    let threshold = ((middle / step).round() * step) as f32;
    if threshold < high { threshold } else { low }
}
