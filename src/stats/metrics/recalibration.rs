//! The logistic regression of the outcome on the logit of risk: calibration in the large, and the slope.

use crate::kernels::{Matrix, ln_slice};
use crate::stats::Undefined;
use crate::stats::link::CLIP;
use crate::stats::regression::{Equation, Options, logistic};
use crate::stats::totals::{positive, total};

/// A row of zero weight gets zero, whatever its risk.
pub fn logits(risks: &[f64], weight: &[f64]) -> Vec<f64> {
    let odds =
        |(&risk, &weight): (&f64, &f64)| if weight > 0.0 { risk.max(CLIP) / (1.0 - risk).max(CLIP) } else { 1.0 };
    let mut logits: Vec<f64> = risks.iter().zip(weight).map(odds).collect();
    ln_slice(&mut logits);
    logits
}

#[derive(Debug, Clone, Copy)]
pub struct Line {
    pub intercept: f64,
    pub slope: f64,
}

impl Line {
    /// Most models are near it, so a fit that starts here takes half the steps.
    pub const CALIBRATED: Self = Self { intercept: 0.0, slope: 1.0 };

    pub fn at(&self, logit: f64) -> f64 {
        self.intercept + self.slope * logit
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
        if self.free_slope { line.slope } else { line.intercept }
    }

    pub fn fit(&self, weight: &[f64], Line { intercept, slope }: Line) -> Result<Line, Undefined> {
        let [cases, others] = total(weight, |row| [f64::from(self.cases[row]), f64::from(!self.cases[row])]);
        Undefined::unless_both(cases, others)?;
        if self.free_slope {
            self.check_overlap(weight)?;
        }
        let x = Matrix::from_fn(weight.len(), usize::from(self.free_slope), |row, _| self.logits[row]);
        let start = Equation {
            intercept,
            coefficients: vec![slope; x.columns()],
            covariance: None,
            aliased: Vec::new(),
            converged: true,
            diverging: Vec::new(),
        };
        let options =
            Options { offset: (!self.free_slope).then_some(self.logits), start: Some(&start), ..Options::default() };
        let fit = logistic(&x, self.cases, weight, &options);
        let line = Line { intercept: fit.intercept, slope: fit.coefficients.first().copied().unwrap_or(1.0) };
        if fit.converged && fit.aliased.is_empty() { Ok(line) } else { Err(Undefined::NotConverged) }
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
