//! A replicate's calibration coefficients without a refit.
//!
//! The score equations are expanded to third order about the sample's fit. Their coefficients are weighted sums over
//! rows, which one pass gives for a whole batch, and the cubic equations are then solved at no cost per row.

use super::recalibration::{Line, Recalibration};
use crate::kernels::expit_slice;
use crate::stats::totals::total;

/// The sums that the intercept alone needs, and those that the slope needs.
pub const INTERCEPT_TERMS: usize = 4;
pub const SLOPE_TERMS: usize = 14;

/// A replicate is refitted unless the bound on the neglected term is below this share of its step.
const TOLERANCE: f64 = 0.005;

pub struct Expansion<'a> {
    model: &'a Recalibration<'a>,
    line: Line,
    fitted: Vec<f64>,
    /// These give `x`: the logit, with mean zero and variance one under the information weights.
    centre: f64,
    scale: f64,
    /// The moments of `x` under the information weights.
    moments: [f64; 7],
}

impl<'a> Expansion<'a> {
    pub fn new(model: &'a Recalibration, line: Line, weight: &[f64]) -> Self {
        let mut fitted: Vec<f64> = model.logits.iter().map(|&logit| line.at(logit)).collect();
        expit_slice(&mut fitted);
        let moments = |centre: f64, scale: f64| {
            let sums: [f64; 7] = total(weight, |row| {
                let (x, mut term) = ((model.logits[row] - centre) * scale, fitted[row] * (1.0 - fitted[row]));
                std::array::from_fn(|_| {
                    let next = term * x;
                    std::mem::replace(&mut term, next)
                })
            });
            sums.map(|sum| sum / sums[0])
        };
        let centre = moments(0.0, 1.0)[1];
        let scale = if model.free_slope { 1.0 / moments(centre, 1.0)[2].sqrt() } else { 0.0 };
        Self { model, line, centre, scale, moments: moments(centre, scale), fitted }
    }

    /// The residual, and the first three derivatives of the fitted risk.
    #[inline(always)]
    pub fn intercept_terms(&self, row: usize) -> [f64; INTERCEPT_TERMS] {
        let risk = self.fitted[row];
        let variance = risk * (1.0 - risk);
        let residual = f64::from(u8::from(self.model.cases[row])) - risk;
        [residual, variance, variance * (1.0 - 2.0 * risk), variance * (1.0 - 6.0 * variance)]
    }

    /// Each of those, times the powers of `x` up to one past its order.
    #[inline(always)]
    pub fn slope_terms(&self, row: usize) -> [f64; SLOPE_TERMS] {
        let [r, a, b, c] = self.intercept_terms(row);
        let x = (self.model.logits[row] - self.centre) * self.scale;
        let (x2, x3) = (x * x, x * x * x);
        [r, r * x, a, a * x, a * x2, b, b * x, b * x2, b * x3, c, c * x, c * x2, c * x3, c * x2 * x2]
    }

    /// The fit of the replicate with these sums of terms, if the expansion can be trusted that far.
    pub fn solve(&self, sums: &[f64]) -> Option<Line> {
        let sums = match *sums {
            [r, a, b, c] => &[r, 0.0, a, 0.0, 0.0, b, 0.0, 0.0, 0.0, c, 0.0, 0.0, 0.0, 0.0],
            _ => sums,
        };
        let (residual, first, second, third) = (&sums[..2], &sums[2..5], &sums[5..9], &sums[9..]);
        if self.model.free_slope && first[0] * first[2] - first[1] * first[1] <= 1e-6 * first[0] * first[0] {
            return None;
        }
        let mut shift = [0.0; 2];
        for _ in 0..12 {
            let term = |moments: &[f64], power: usize, order| shifted(&moments[power..], shift, order);
            let score =
                [0, 1].map(|j| residual[j] - term(first, j, 1) - term(second, j, 2) / 2.0 - term(third, j, 3) / 6.0);
            let information = [0, 1, 2].map(|j| first[j] + term(second, j, 1) + term(third, j, 2) / 2.0);
            let step = self.step(score, information);
            shift = [shift[0] + step[0], shift[1] + step[1]];
            if step[0].abs() + step[1].abs() < 1e-9 {
                // The fourth derivative of the risk is never larger than the first.
                let quartic = shifted(&self.moments, shift, 4);
                let error = (quartic * (quartic + shifted(&self.moments[2..], shift, 4))).sqrt() / 24.0;
                let turn = shift[1] * self.scale;
                let line = Line {
                    intercept: self.line.intercept + shift[0] - turn * self.centre,
                    slope: self.line.slope + turn,
                };
                return (error <= TOLERANCE * (shift[0] * shift[0] + shift[1] * shift[1]).sqrt()).then_some(line);
            }
        }
        None
    }

    /// Newton's step, from the score and the three distinct cells of the information matrix.
    fn step(&self, score: [f64; 2], [first, cross, second]: [f64; 3]) -> [f64; 2] {
        let mean = cross / first;
        let slope = if self.model.free_slope { (score[1] - mean * score[0]) / (second - mean * cross) } else { 0.0 };
        [score[0] / first - mean * slope, slope]
    }
}

/// The sum of `(a + b x)` to a power, from the sums of the powers of `x`.
fn shifted(moments: &[f64], [a, b]: [f64; 2], power: usize) -> f64 {
    let mut sums = [0.0; 5];
    sums[..=power].copy_from_slice(&moments[..=power]);
    for left in (1..=power).rev() {
        (0..left).for_each(|index| sums[index] = a * sums[index] + b * sums[index + 1]);
    }
    sums[0]
}
