//! The dual problem, solved a working set at a time. A coefficient is a multiplier with its class's
//! sign, and a row's slope is its label less its margin without the bias. At the optimum, no
//! coefficient that can rise has a greater slope than one that can fall.
//!
//! There is no cache of kernel rows. Computing a few hundred at once, straight into the slopes, is
//! about as quick as reading them back from memory would be, and memory stays linear in the rows.

use super::pairs::{Pairs, SIZE};
use crate::kernels::radial::Points;

/// LIBSVM's limit on the gap between those slopes.
const TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy)]
pub struct Variable {
    pub row: usize,
    pub value: f64,
    pub lower: f64,
    pub upper: f64,
}

impl Variable {
    pub fn can_rise(&self) -> bool {
        self.value < self.upper
    }

    pub fn can_fall(&self) -> bool {
        self.value > self.lower
    }

    fn is_free(&self) -> bool {
        self.can_rise() && self.can_fall()
    }
}

/// The coefficients and the bias, unless the steps run out. Each coefficient lies between zero and its bound.
pub fn solve(rows: &[f32], width: usize, shift: f32, bounds: &[f64]) -> Option<(Vec<f64>, f64)> {
    let variable =
        |(row, bound): (usize, &f64)| Variable { row, value: 0.0, lower: bound.min(0.0), upper: bound.max(0.0) };
    let mut variables: Vec<_> = bounds.iter().enumerate().map(variable).collect();
    let mut slopes: Vec<f64> = bounds.iter().map(|bound| bound.signum()).collect();
    let pairs = Pairs::new(bounds.len(), shift);
    let mut solver = Solver { rows, width, shift, pairs, steps_left: 10_000_000.max(100 * bounds.len()) };
    solver.solve(&mut variables, &mut slopes, TOLERANCE)?;
    let free: Vec<f64> =
        variables.iter().zip(&slopes).filter(|(variable, _)| variable.is_free()).map(|(_, &slope)| slope).collect();
    let (highest, lowest) = extremes(&variables, &slopes);
    let bias = if free.is_empty() { (highest + lowest) / 2.0 } else { free.iter().sum::<f64>() / free.len() as f64 };
    Some((variables.iter().map(|variable| variable.value).collect(), bias))
}

/// The highest slope of those that can rise, and the lowest of those that can fall.
pub fn extremes(variables: &[Variable], slopes: &[f64]) -> (f64, f64) {
    let (mut highest, mut lowest) = (f64::MIN, f64::MAX);
    for (variable, &slope) in variables.iter().zip(slopes) {
        if (slope > highest) & variable.can_rise() {
            highest = slope;
        }
        if (slope < lowest) & variable.can_fall() {
            lowest = slope;
        }
    }
    (highest, lowest)
}

struct Solver<'a> {
    rows: &'a [f32],
    width: usize,
    shift: f32,
    pairs: Pairs,
    /// Starts at LIBSVM's limit. A working set counts as at least one step for each of its places.
    steps_left: usize,
}

impl Solver<'_> {
    /// Closes the gap among these variables to the tolerance, with all others held still.
    fn solve(&mut self, variables: &mut [Variable], slopes: &mut [f64], tolerance: f64) -> Option<()> {
        let points = self.points(variables);
        let mut recent: Vec<usize> = Vec::new();
        loop {
            let (highest, lowest) = extremes(variables, slopes);
            let gap = highest - lowest;
            if gap < tolerance {
                return Some(());
            }
            let is_active = |&place: &usize| {
                (variables[place].can_rise() & (slopes[place] >= lowest))
                    | (variables[place].can_fall() & (slopes[place] <= highest))
            };
            // The others rest on a bound, and no partner could move them now.
            let active = (0..variables.len()).filter(is_active).count();
            let shrinks = active <= SIZE || 2 * active < variables.len();
            let chosen = if shrinks {
                (0..variables.len()).filter(is_active).collect()
            } else {
                working_set(variables, slopes, &recent)
            };
            let mut part: Vec<_> = chosen.iter().map(|&place| variables[place]).collect();
            let mut part_slopes: Vec<_> = chosen.iter().map(|&place| slopes[place]).collect();
            if part.len() > SIZE {
                self.solve(&mut part, &mut part_slopes, tolerance.max(gap / 100.0))?;
            } else {
                // A little past the tolerance, since these steps are rounded to single precision.
                let goal = (0.9 * TOLERANCE).max(gap / 20.0);
                let steps = self.pairs.improve(&self.points(&part), &mut part, &part_slopes, goal);
                self.steps_left = self.steps_left.checked_sub(steps.max(SIZE))?;
            }
            let is_newly_free =
                |&(place, variable): &(&usize, &Variable)| variable.is_free() && recent.binary_search(place).is_err();
            recent =
                chosen.iter().zip(&part).filter(is_newly_free).map(|(&place, _)| place).take(2 * SIZE / 3).collect();
            let (mut moved, mut changes) = (Vec::new(), Vec::new());
            for (&place, &variable) in chosen.iter().zip(&part) {
                if variable.value != variables[place].value {
                    changes.push((variables[place].value - variable.value) as f32);
                    moved.push(variable);
                    variables[place] = variable;
                }
            }
            points.add_sums(&self.points(&moved), &changes, self.shift, slopes);
        }
    }

    fn points(&self, variables: &[Variable]) -> Points {
        Points::gather(self.rows, self.width, variables.iter().map(|variable| variable.row))
    }
}

/// The worst offenders on each side, and some of the last set, without which the sets would zigzag.
fn working_set(variables: &[Variable], slopes: &[f64], recent: &[usize]) -> Vec<usize> {
    let mut chosen = recent.to_vec();
    let count = (SIZE - chosen.len()) / 2;
    chosen.extend(greatest(count, slopes.iter().copied(), |place| variables[place].can_rise()));
    chosen.extend(greatest(count, slopes.iter().map(|slope| -slope), |place| variables[place].can_fall()));
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}

/// The places of the `count` greatest values among those allowed. Ties go to the first.
fn greatest(
    count: usize,
    values: impl Iterator<Item = f64>,
    allowed: impl Fn(usize) -> bool,
) -> impl Iterator<Item = usize> {
    let (mut best, mut floor) = (Vec::with_capacity(3 * count), f64::MIN);
    let trim = |best: &mut Vec<(f64, usize)>| {
        let last = best.select_nth_unstable_by(count - 1, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))).1.0;
        best.truncate(count);
        last
    };
    for (place, value) in values.enumerate() {
        if (value > floor) & allowed(place) {
            best.push((value, place));
            if best.len() == 3 * count {
                floor = trim(&mut best);
            }
        }
    }
    if best.len() > count {
        trim(&mut best);
    }
    best.into_iter().map(|(_, place)| place)
}
