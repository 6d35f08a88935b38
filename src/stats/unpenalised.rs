//! The plain regression behind standard errors and score tests.

use super::regression::{Equation, Options, Scores, cox, logistic};
use super::totals::{total, unit_weight};
use super::{Outcome, Undefined};
use crate::kernels::{Matrix, extremes};

/// A fit to either kind of outcome, with the positive weights scaled to mean one.
pub struct Unpenalised<'a> {
    x: &'a Matrix,
    time: Option<&'a [f64]>,
    cases: Vec<bool>,
    weight: Vec<f64>,
    pub fit: Equation,
}

impl<'a> Unpenalised<'a> {
    pub fn new(x: &'a Matrix, outcome: &'a Outcome, weight: &[f64]) -> Result<Self, Undefined> {
        let (cases, time) = (outcome.cases(), outcome.time());
        let [events, others, all] = total(weight, |row| [f64::from(cases[row]), f64::from(!cases[row]), 1.0]);
        Undefined::unless_both(events, if time.is_some() { all } else { others })?;
        let weight = unit_weight(weight);
        let options = Options { covariance: true, ..Options::default() };
        let fit = match time {
            None => logistic(x, &cases, &weight, &options),
            Some(time) => cox(x, time, &cases, &weight, &options),
        };
        Ok(Self { x, time, cases, weight, fit })
    }

    pub fn is_weighted(&self) -> bool {
        let (least, greatest) = extremes(&self.weight, &self.weight);
        least < greatest
    }

    pub fn scores(&self) -> Scores<'_> {
        let linear = self.fit.linear_predictor(self.x);
        match self.time {
            None => Scores::logistic(self.x, &self.cases, &self.weight, &linear),
            Some(time) => Scores::cox(self.x, time, &self.cases, &self.weight, &linear),
        }
    }

    /// `variance` is from the information. Under separation, the rows that are not separated may still fix a column.
    pub fn coefficient(&self, term: usize, variance: f64) -> Result<f64, Undefined> {
        let Equation { intercept, coefficients, aliased, converged, diverging, .. } = &self.fit;
        let Some(column) = term.checked_sub(1) else {
            return match (self.time, converged) {
                (Some(_), _) => Err(Undefined::WrongOutcome),
                (None, false) => Err(Undefined::Diverging),
                (None, true) => Ok(*intercept),
            };
        };
        let (least, greatest) = extremes(self.x.column(column), &self.weight);
        let informed = variance > 0.0 && variance.sqrt() * (greatest - least) < 100.0;
        if aliased.contains(&column) {
            Err(Undefined::Aliased)
        } else if *converged || informed && !diverging.is_empty() && !diverging.contains(&column) {
            Ok(coefficients[column])
        } else {
            Err(Undefined::Diverging)
        }
    }
}
