//! Recalibrating a model's risks to new rows by a straight line: in the logit, or for a time to event in the
//! complementary log-log.

use serde::{Deserialize, Serialize};

use super::metrics::check;
use super::root::solve_rising;
use super::totals::total;
use super::{Link, Metric, Outcome, Predictions, Undefined, point, prevalence};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Update {
    pub intercept: f64,
    pub slope: f64,
    link: Link,
}

impl Update {
    /// The slope is the calibration slope, or one. The intercept makes the mean risk equal the observed one, which for
    /// a binary outcome is also the maximum-likelihood intercept.
    pub fn fit(outcome: &Outcome, risks: &Predictions, weight: &[f64], free_slope: bool) -> Result<Self, Undefined> {
        check(&risks.values, weight, true)?;
        let time_to_event = outcome.time().is_some();
        let unknown = if time_to_event { Undefined::ShortFollowUp } else { Undefined::NoRows };
        let observed = prevalence(outcome, weight).ok_or(unknown)?;
        Undefined::unless_both(observed, 1.0 - observed)?;
        let slope = if free_slope { point(Metric::Slope, outcome, risks, weight)? } else { 1.0 };
        let link = Link::of(time_to_event);
        let linear: Vec<f64> = risks.values.iter().map(|&risk| slope * link.clipped(risk)).collect();
        let excess = |intercept: f64| {
            let mut risks: Vec<f64> = linear.iter().map(|linear| intercept + linear).collect();
            link.to_risks(&mut risks);
            total(weight, |row| [risks[row] - observed])[0]
        };
        // Below this even the highest risk is less than the observed one.
        let lowest = link.clipped(observed) - linear.iter().copied().fold(f64::MIN, f64::max);
        Ok(Self { intercept: solve_rising(lowest, lowest + 1.0, excess), slope, link })
    }

    pub fn apply(&self, risk: f64) -> f64 {
        self.link.risk(self.intercept + self.slope * self.link.clipped(risk))
    }
}
