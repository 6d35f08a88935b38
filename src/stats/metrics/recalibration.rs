//! The logistic regression of the outcome on the logit of risk: calibration in the large, and the slope.

use libm::{exp, log, log1p};

use crate::stats::Undefined;
use crate::stats::newton::minimise;
use crate::stats::totals::{positive, total};

/// Risks are held this far from 0 and 1 before a logit or a complementary log-log.
pub const CLIP: f64 = 1e-12;

pub fn logit(risk: f64) -> f64 {
    log(risk.max(CLIP) / (1.0 - risk).max(CLIP))
}

pub fn expit(logit: f64) -> f64 {
    1.0 / (1.0 + exp(-logit))
}

/// The log odds are `intercept + slope × (logit − centre)`.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    pub intercept: f64,
    pub slope: f64,
    pub centre: f64,
}

impl Line {
    pub fn at(&self, logit: f64) -> f64 {
        self.intercept + self.slope * (logit - self.centre)
    }
}

pub struct Recalibration<'a> {
    pub cases: &'a [bool],
    pub logits: &'a [f64],
    /// Otherwise the slope is held at one.
    pub free_slope: bool,
}

impl Recalibration<'_> {
    /// The coefficient that is the metric.
    pub fn value(&self, line: Line) -> f64 {
        if self.free_slope { line.slope } else { line.at(0.0) }
    }

    pub fn fit(&self, weight: &[f64], start: Option<Line>) -> Result<Line, Undefined> {
        let case = |row: usize| f64::from(self.cases[row]);
        let [cases, others, sum] = total(weight, |row| [case(row), 1.0 - case(row), self.logits[row]]);
        Undefined::unless_both(cases, others)?;
        let centre = sum / (cases + others);
        let mut spread = 1.0;
        if self.free_slope {
            self.check_overlap(weight)?;
            let [squares] = total(weight, |row| [(self.logits[row] - centre) * (self.logits[row] - centre)]);
            spread = (squares / (cases + others)).sqrt();
        }
        let cold = [log(cases / others), f64::from(!self.free_slope)];
        let start = start.map_or(cold, |line| [line.at(centre), line.slope * spread]);
        let [intercept, slope] = minimise(start, |[intercept, slope]| {
            let [loss, score, score_x, information @ ..] = total(weight, |row| {
                let x = (self.logits[row] - centre) / spread;
                let sign = 2.0 * case(row) - 1.0;
                let margin = sign * (intercept + slope * x);
                let small = exp(-margin.abs());
                let likelier = 1.0 / (1.0 + small);
                let residual = sign * if margin > 0.0 { small * likelier } else { likelier };
                let variance = small * likelier * likelier;
                [log1p(small) + (-margin).max(0.0), residual, residual * x, variance, variance * x, variance * x * x]
            });
            (loss, self.step([score, score_x], information))
        })?;
        Ok(Line { intercept, slope: slope / spread, centre })
    }

    /// Newton's step, from the score and the three distinct cells of the information matrix.
    pub fn step(&self, score: [f64; 2], [first, cross, second]: [f64; 3]) -> [f64; 2] {
        let mean = cross / first;
        let slope = if self.free_slope { (score[1] - mean * score[0]) / (second - mean * cross) } else { 0.0 };
        [score[0] / first - mean * slope, slope]
    }

    /// The slope is finite exactly when the two groups' ranges overlap.
    fn check_overlap(&self, weight: &[f64]) -> Result<(), Undefined> {
        let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        for row in positive(weight) {
            let group = usize::from(self.cases[row]);
            (low[group], high[group]) = (low[group].min(self.logits[row]), high[group].max(self.logits[row]));
        }
        check_directions(low[1] < high[0], low[0] < high[1])
    }
}

/// A slope is finite if some case ranks below a row that it is compared with, and some case above.
pub fn check_directions(below: bool, above: bool) -> Result<(), Undefined> {
    match (below, above) {
        (true, true) => Ok(()),
        (false, false) => Err(Undefined::Constant),
        _ => Err(Undefined::Separation),
    }
}
