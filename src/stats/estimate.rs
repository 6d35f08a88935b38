//! An estimate with its interval, and the bootstrap replicates that one comes from.

use serde::{Deserialize, Serialize};

use super::Undefined;
use super::describe::mean_and_variance;
use super::distribution::{critical_value, two_sided};

pub(super) const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Leaving out more of the replicates than this would understate the standard error.
const MOST_UNDEFINED: f64 = 0.1;

/// A difference below this share of a value is only rounding.
const ROUNDING: f64 = 1e-12;

/// With a 95% interval. Whatever is undefined is `None`, and `reason` says why.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub estimate: Option<f64>,
    pub se: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    pub reason: Option<String>,
}

impl Estimate {
    /// The estimate ± t × SE, or the normal interval without degrees of freedom.
    pub fn new(estimate: f64, se: f64, degrees_of_freedom: Option<f64>) -> Self {
        let margin = critical_value(degrees_of_freedom) * se;
        if !estimate.is_finite() {
            Undefined::NotFinite.into()
        } else if !margin.is_finite() || degrees_of_freedom.is_some_and(|degrees| degrees <= 0.0) {
            Self::alone(estimate, NoInterval::TooFew)
        } else if se <= ROUNDING * estimate.abs() {
            // A sensitivity of five in five is not known to be exactly one.
            Self { se: Some(0.0), ..Self::alone(estimate, NoInterval::NoVariation) }
        } else {
            let (lower, upper) = (Some(estimate - margin), Some(estimate + margin));
            Self { estimate: Some(estimate), se: Some(se), lower, upper, reason: None }
        }
    }

    fn alone(estimate: f64, reason: NoInterval) -> Self {
        Self { estimate: Some(estimate), reason: Some(reason.to_string()), ..Self::default() }
    }

    /// Cuts the interval to a range.
    pub fn within(self, [low, high]: [f64; 2]) -> Self {
        let cut = |limit: f64| limit.clamp(low, high);
        Self { lower: self.lower.map(cut), upper: self.upper.map(cut), ..self }
    }

    /// Carries the estimate and its limits through a rising function, such as from log odds to odds.
    /// The standard error belongs to the old scale, and is dropped.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let [estimate, lower, upper] =
            [self.estimate, self.lower, self.upper].map(|value| value.map(&function).filter(|value| value.is_finite()));
        let lost = upper.is_none() && self.upper.is_some();
        let reason = self.reason.or_else(|| lost.then(|| Undefined::NotFinite.to_string()));
        Self { estimate, se: None, lower, upper, reason }
    }

    /// Two-sided, against zero.
    pub fn p_value(&self, degrees_of_freedom: Option<f64>) -> Option<f64> {
        Some(two_sided(self.estimate? / self.se.filter(|&se| se > 0.0)?, degrees_of_freedom))
    }
}

impl From<Undefined> for Estimate {
    fn from(reason: Undefined) -> Self {
        Self { reason: Some(reason.to_string()), ..Self::default() }
    }
}

#[derive(Debug, thiserror::Error)]
enum NoInterval {
    #[error("no replicates were drawn, so there is no interval")]
    NoReplicates,
    #[error("it is undefined in {0} of {1} replicates, too many for an interval")]
    Gaps(usize, usize),
    #[error("there are too few independent observations for an interval")]
    TooFew,
    #[error("the sample shows no variation in it, so there is no interval")]
    NoVariation,
}

/// A statistic on the sample and on each replicate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draws {
    pub estimate: Result<f64, Undefined>,
    /// NaN where undefined.
    pub replicates: Vec<f64>,
    /// The lowest and highest value that the statistic can take.
    pub range: [f64; 2],
    /// `None` gives normal intervals.
    pub degrees_of_freedom: Option<f64>,
}

impl From<Undefined> for Draws {
    fn from(reason: Undefined) -> Self {
        Self { estimate: Err(reason), replicates: Vec::new(), range: UNBOUNDED, degrees_of_freedom: None }
    }
}

impl Draws {
    pub fn within(self, range: [f64; 2]) -> Self {
        Self { range, ..self }
    }

    pub fn summary(&self) -> Estimate {
        let estimate = match self.estimate {
            Ok(estimate) => estimate,
            Err(reason) => return reason.into(),
        };
        let defined: Vec<f64> = self.replicates.iter().copied().filter(|value| value.is_finite()).collect();
        let drawn = self.replicates.len();
        if drawn == 0 {
            return Estimate::alone(estimate, NoInterval::NoReplicates);
        } else if (drawn - defined.len()) as f64 > MOST_UNDEFINED * drawn as f64 {
            return Estimate::alone(estimate, NoInterval::Gaps(drawn - defined.len(), drawn));
        }
        Estimate::new(estimate, mean_and_variance(&defined).1.sqrt(), self.degrees_of_freedom).within(self.range)
    }

    /// The paired difference. Both sides must come from one `Resampling`, or from domains of it.
    pub fn minus(&self, other: &Draws) -> Draws {
        let minus =
            |left: f64, right: f64| if (left - right).abs() < ROUNDING * left.abs() { 0.0 } else { left - right };
        Draws {
            estimate: self.estimate.and_then(|estimate| Ok(minus(estimate, other.estimate?))),
            replicates: self
                .replicates
                .iter()
                .zip(&other.replicates)
                .map(|(&left, &right)| minus(left, right))
                .collect(),
            range: [self.range[0] - other.range[1], self.range[1] - other.range[0]],
            degrees_of_freedom: self.degrees_of_freedom,
        }
    }
}
