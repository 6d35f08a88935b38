//! Sequential minimal optimisation within one working set, whose whole kernel stays in the
//! processor's cache. Pairs are chosen by their second-order gain, as in LIBSVM.

use super::solver::{Variable, extremes};
use crate::kernels::radial::{PANEL, Points};
use crate::kernels::{Aligned, F32, Wide, aligned_zeros, dispatch};

/// The most variables in a working set: a power of two, since a place must fit in a number's last bits.
pub const SIZE: usize = 512;
const PLACE: u32 = SIZE as u32 - 1;
/// Added to the slope of a variable that cannot move that way.
const BARRED: f32 = -1e15;

type Line = [f32; 16];

pub struct Pairs {
    kernel: Aligned,
    shift: f32,
    places: Vec<u32>,
}

impl Pairs {
    pub fn new(rows: usize, shift: f32) -> Self {
        let size = rows.min(SIZE).next_multiple_of(PANEL);
        Self { kernel: aligned_zeros(size * size), shift, places: (0..size as u32).collect() }
    }

    /// Moves pairs of variables until their gap is below the goal, and returns the number of steps.
    pub fn improve(&mut self, points: &Points, variables: &mut [Variable], slopes: &[f64], goal: f64) -> usize {
        points.pairs(self.shift, &mut self.kernel);
        let diagonal = 1.0 - self.shift;
        let size = variables.len().next_multiple_of(PANEL);
        let [mut centred, mut rise, mut fall] = [(); 3].map(|()| aligned_zeros(size));
        rise.fill(BARRED);
        fall.fill(BARRED);
        // Single precision is enough for slopes that are measured from the middle of the gap.
        let (highest, lowest) = extremes(variables, slopes);
        for (place, variable) in variables.iter().enumerate() {
            centred[place] = (slopes[place] - (highest + lowest) / 2.0) as f32;
            (rise[place], fall[place]) = bars(variable);
        }
        let (kernel, places) = (&self.kernel[..], self.places.as_chunks().0);
        let (slopes, rise, fall) = (&mut centred[..], &mut rise[..], &mut fall[..]);
        let row = |place: usize| &kernel[place * size..][..size];
        dispatch!(|simd| {
            let (mut first, mut second, mut step) = (0, 0, 0.0);
            for steps in 0..20 * SIZE {
                let lowest;
                (first, lowest) = update(simd, slopes, step as f32, [row(first), row(second), rise, fall], places);
                if f64::from(slopes[first] + rise[first] - lowest) < goal {
                    return steps;
                }
                second = partner(simd, slopes[first], diagonal, [slopes, row(first), fall], places);
                let (up, down) = (variables[first], variables[second]);
                let best = f64::from(slopes[first] - slopes[second])
                    / f64::from(2.0 * (diagonal - row(first)[second])).max(1e-12);
                step = best.min(up.upper - up.value).min(down.value - down.lower);
                variables[first].value = if step == up.upper - up.value { up.upper } else { up.value + step };
                variables[second].value = if step == down.value - down.lower { down.lower } else { down.value - step };
                (rise[first], fall[first]) = bars(&variables[first]);
                (rise[second], fall[second]) = bars(&variables[second]);
            }
            20 * SIZE
        })
    }
}

#[inline(always)]
fn bars(variable: &Variable) -> (f32, f32) {
    (if variable.can_rise() { 0.0 } else { BARRED }, if variable.can_fall() { 0.0 } else { BARRED })
}

#[inline(always)]
fn lines(values: &[f32], count: usize) -> &[Line] {
    &values.as_chunks().0[..count]
}

/// Applies the last step to the slopes. Gives the place of the highest that can rise, and the lowest that can fall.
#[inline(always)]
fn update<S: Wide>(
    simd: S,
    slopes: &mut [f32],
    step: f32,
    [up, down, rise, fall]: [&[f32]; 4],
    places: &[[u32; 16]],
) -> (usize, f32) {
    let slopes = slopes.as_chunks_mut::<16>().0;
    let count = slopes.len();
    let (up, down, rise, fall, places) =
        (lines(up, count), lines(down, count), lines(rise, count), lines(fall, count), &places[..count]);
    let (step, [mut highest, mut lowest]) = (F32::splat(simd, step), [F32::splat(simd, f32::MIN); 2]);
    for line in 0..count {
        let slope =
            (F32::load(simd, &down[line]) - F32::load(simd, &up[line])).mul_add(step, F32::load(simd, &slopes[line]));
        slopes[line] = slope.array();
        highest = highest.max((slope + F32::load(simd, &rise[line])).labelled(PLACE, &places[line]));
        lowest = lowest.max(F32::load(simd, &fall[line]) - slope);
    }
    ((highest.greatest().to_bits() & PLACE) as usize, -lowest.greatest())
}

/// The variable that gains most from falling while the one with this slope and kernel row rises.
#[inline(always)]
fn partner<S: Wide>(
    simd: S,
    slope: f32,
    diagonal: f32,
    [slopes, kernel, fall]: [&[f32]; 3],
    places: &[[u32; 16]],
) -> usize {
    let count = slopes.len() / 16;
    let (slopes, kernel, fall, places) =
        (lines(slopes, count), lines(kernel, count), lines(fall, count), &places[..count]);
    // Just above the diagonal, so that twins do not divide by zero.
    let top = F32::splat(simd, (diagonal + 1e-12).next_up());
    let (slope, mut best) = (F32::splat(simd, slope), F32::splat(simd, 0.0));
    for line in 0..count {
        let gap = slope - F32::load(simd, &slopes[line]) + F32::load(simd, &fall[line]);
        let gain = (gap.gated(gap) * gap) / (top - F32::load(simd, &kernel[line]));
        best = best.max(gain.labelled(PLACE, &places[line]));
    }
    (best.greatest().to_bits() & PLACE) as usize
}
