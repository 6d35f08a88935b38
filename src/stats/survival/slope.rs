//! The calibration slope: the Cox coefficient of the complementary log-log of risk, with Efron's ties.
//! Rows with a competing event stay at risk with Fine and Gray's weights, since the risk is a cumulative incidence.

use super::{FollowUp, Weighed};
use crate::kernels::exp_slice;
use crate::stats::metrics::recalibration::check_directions;
use crate::stats::totals::{add, total};
use crate::stats::{Link, Status, Undefined};

/// A replicate is refitted if it moves the slope of the standardised predictor by more than this.
const LARGEST_STEP: f64 = 0.03;

pub struct Slope<'a> {
    follow_up: &'a FollowUp,
    /// By position, standardised.
    x: Vec<f64>,
    spread: f64,
    /// The sample's coefficient of `x`, and each position's relative hazard under it.
    coefficient: f64,
    hazard: Vec<f64>,
}

impl<'a> Slope<'a> {
    pub fn new(follow_up: &'a FollowUp, risks: &[f64], sample: &Weighed) -> Result<Self, Undefined> {
        let mut x: Vec<f64> =
            follow_up.arrange(risks).into_iter().map(|risk| Link::ComplementaryLogLog.clipped(risk)).collect();
        let [all, sum] = total(&sample.weight, |position| [1.0, x[position]]);
        x.iter_mut().for_each(|x| *x -= sum / all);
        let [squares] = total(&sample.weight, |position| [x[position] * x[position]]);
        let spread = (squares / all).sqrt().max(f64::MIN_POSITIVE);
        x.iter_mut().for_each(|x| *x /= spread);
        let mut slope = Self { follow_up, x, spread, coefficient: 0.0, hazard: Vec::new() };
        slope.check_overlap(&sample.weight)?;
        slope.coefficient = slope.fit(sample, 0.0)?;
        slope.hazard = slope.hazards(slope.coefficient);
        Ok(slope)
    }

    /// The slope under these weights: one third-order step from the sample's, or a refit where that is long.
    pub fn of(&self, weighed: &Weighed) -> Result<f64, Undefined> {
        self.check_overlap(&weighed.weight)?;
        let [score, information, skew] = self.derivatives(weighed, &self.hazard);
        let newton = score / information;
        let coefficient = if newton.abs() <= LARGEST_STEP && (newton * skew / information).abs() <= LARGEST_STEP {
            self.coefficient + score / (information + newton * skew / 2.0)
        } else {
            self.fit(weighed, self.coefficient)?
        };
        Ok(coefficient / self.spread)
    }

    /// Newton's method. The score falls as the coefficient rises, so a step that leaves the bracket is replaced.
    fn fit(&self, weighed: &Weighed, mut coefficient: f64) -> Result<f64, Undefined> {
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for _ in 0..100 {
            let [score, information, _] = self.derivatives(weighed, &self.hazards(coefficient));
            let (step, reach) = (score / information, 1.0 + coefficient.abs());
            if !step.is_finite() {
                break;
            } else if step.abs() < 1e-7 {
                return Ok(coefficient + step);
            }
            *(if score > 0.0 { &mut low } else { &mut high }) = coefficient;
            let next = coefficient + step.abs().min(reach).copysign(score);
            coefficient = if low < next && next < high { next } else { (low + high) / 2.0 };
        }
        Err(Undefined::NotConverged)
    }

    fn hazards(&self, coefficient: f64) -> Vec<f64> {
        let mut hazards: Vec<f64> = self.x.iter().map(|x| coefficient * x).collect();
        exp_slice(&mut hazards);
        hazards
    }

    /// The score, the information and its derivative.
    fn derivatives(&self, weighed: &Weighed, hazard: &[f64]) -> [f64; 3] {
        let FollowUp { status, times, .. } = self.follow_up;
        let Weighed { weight, uncensored, .. } = weighed;
        let powers = |position: usize| {
            // A row that a replicate lacks may have an infinite hazard under its slope.
            let (x, hazard) = (self.x[position], hazard[position].min(1e200));
            [hazard, hazard * x, hazard * x * x, hazard * x * x * x]
        };
        // The sums over the competing events before each time.
        let mut earlier = Vec::new();
        if status.contains(&Status::Competing) {
            let mut sums = [0.0; 4];
            for (time, uncensored) in uncensored.iter().enumerate() {
                earlier.push(sums.map(|sum| sum * uncensored));
                for position in times[time].clone().filter(|&position| status[position] == Status::Competing) {
                    add(&mut sums, weight[position] / uncensored, powers(position));
                }
            }
        }
        let (mut result, mut later) = ([0.0; 3], [0.0; 4]);
        for time in (0..times.len()).rev() {
            let (mut tied, mut count, mut events) = ([0.0; 4], 0_u32, 0.0);
            for position in times[time].clone() {
                if status[position] == Status::Event {
                    add(&mut tied, weight[position], powers(position));
                    (count, events) = (count + u32::from(weight[position] > 0.0), events + weight[position]);
                    result[0] += weight[position] * self.x[position];
                } else {
                    add(&mut later, weight[position], powers(position));
                }
            }
            for left in 1..=count {
                let mut sums = earlier.get(time).copied().unwrap_or_default();
                add(&mut sums, 1.0, later);
                add(&mut sums, f64::from(left) / f64::from(count), tied);
                let [_, mean, square, cube] = sums.map(|sum| sum / sums[0]);
                let skew = cube - 3.0 * mean * square + 2.0 * mean * mean * mean;
                add(&mut result, events / f64::from(count), [-mean, square - mean * mean, skew]);
            }
            add(&mut later, 1.0, tied);
        }
        result
    }

    /// The slope is infinite if every event has the highest value in its risk set, or every one the lowest.
    fn check_overlap(&self, weight: &[f64]) -> Result<(), Undefined> {
        let FollowUp { status, times, .. } = self.follow_up;
        let widen = |[low, high]: [f64; 2], position: usize| [low.min(self.x[position]), high.max(self.x[position])];
        let competing =
            (0..weight.len()).filter(|&position| status[position] == Status::Competing && weight[position] > 0.0);
        let mut range = competing.fold([f64::INFINITY, f64::NEG_INFINITY], widen);
        let (mut any, mut below, mut above) = (false, false, false);
        for span in times.iter().rev() {
            let present = span.clone().filter(|&position| weight[position] > 0.0);
            range = present.clone().fold(range, widen);
            for event in present.filter(|&position| status[position] == Status::Event) {
                (any, below, above) = (true, below || self.x[event] < range[1], above || self.x[event] > range[0]);
            }
            if below && above {
                break;
            }
        }
        if any { check_directions(below, above) } else { Err(Undefined::NoCases) }
    }
}
