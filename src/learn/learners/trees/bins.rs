//! Cuts each column into at most 256 bins of about equal weight.

use std::hint::select_unpredictable;
use std::ops::Range;

use rayon::prelude::*;

use super::least_share;
use super::model::{Cut, narrow};
use crate::kernels::trees::BINS;
use crate::kernels::{Dice, Matrix, Seed};

/// More rows than this would barely move the quantiles.
const MOST_SORTED: usize = 100_000;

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
    let Some(other) = values.iter().map(|&value| narrow(value)).find(|&value| value != narrow(values[0])) else {
        return Default::default();
    };
    let (low, high) = (other.min(narrow(values[0])), other.max(narrow(values[0])));
    let is_binary = |values: &[f64]| {
        values.iter().fold(true, |all, &value| all & ((narrow(value) == low) | (narrow(value) == high)))
    };
    if values.chunks(256).all(is_binary) {
        return (values.iter().map(|&value| u8::from(narrow(value) == high)).collect(), vec![between(low, high)]);
    }
    let mut sample = sample(values, weight);
    radsort::sort_by_key(&mut sample, |&(value, _)| value);
    let thresholds = quantiles(&sample);
    let mut padded = [f32::INFINITY; BINS];
    padded[..thresholds.len()].copy_from_slice(&thresholds);
    let mut codes = vec![0; values.len()];
    // Several searches at a time, so that none waits for its own loads.
    for (codes, values) in codes.chunks_mut(8).zip(values.chunks(8)) {
        let values: [f32; 8] = std::array::from_fn(|lane| narrow(values[lane.min(values.len() - 1)]));
        let mut passed = [0; 8];
        for step in [128, 64, 32, 16, 8, 4, 2, 1] {
            for (passed, &value) in passed.iter_mut().zip(&values) {
                *passed += select_unpredictable(value > padded[(*passed + step - 1) % BINS], step, 0);
            }
        }
        codes.iter_mut().zip(passed).for_each(|(code, passed)| *code = passed as u8);
    }
    (codes, thresholds)
}

/// Values with their weights: all of them, or for a long column one from each run of rows.
fn sample(values: &[f64], weight: &[f64]) -> Vec<(f32, f32)> {
    let (step, mut dice) = (values.len().div_ceil(MOST_SORTED), Dice::new(Seed(0)));
    let rows = (0..values.len()).step_by(step).map(|start| start + dice.below(step.min(values.len() - start)));
    rows.map(|row| (narrow(values[row]), weight[row] as f32)).collect()
}

fn quantiles(sorted: &[(f32, f32)]) -> Vec<f32> {
    let weigh = |rows: &[(f32, f32)]| rows.iter().map(|row| f64::from(row.1)).sum::<f64>();
    let mut values_left = 1 + sorted.windows(2).filter(|pair| pair[0].0 != pair[1].0).count();
    let (mut thresholds, mut weight_left, mut filled, mut previous) = (Vec::new(), weigh(sorted), 0.0, sorted[0].0);
    for ties in sorted.chunk_by(|a, b| a.0 == b.0) {
        let (value, tied, bins_left) = (ties[0].0, weigh(ties), BINS - thresholds.len());
        // A bin's due is a share of what is left, so a very common value does not use up bins.
        let is_full = (filled + tied / 2.0) * bins_left as f64 > weight_left;
        if value != previous && bins_left > 1 && (is_full || values_left < bins_left) {
            thresholds.push(between(previous, value));
            weight_left -= std::mem::take(&mut filled);
        }
        (filled, previous, values_left) = (filled + tied, value, values_left - 1);
    }
    thresholds
}

/// A round binary number near the middle, from which neither participant's value can be worked out.
fn between(low: f32, high: f32) -> f32 {
    let (gap, middle) = (f64::from(high) - f64::from(low), f64::midpoint(low.into(), high.into()));
    let step = f64::from_bits((gap / 8.0).to_bits() >> 52 << 52);
    let threshold = ((middle / step).round() * step) as f32;
    if threshold < high { threshold } else { low }
}
