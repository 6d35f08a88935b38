//! Riley's minimum sample sizes for developing a model and for validating one.

use std::f64::consts::SQRT_2;

use libm::{exp, log, log1p};
use serde::{Deserialize, Serialize};

use super::distribution::normal_cdf;
use super::root::solve_rising;
use crate::kernels::{expit, logit};

/// The papers' own rounding of the normal critical value.
const Z: f64 = 1.96;
const SHRINKAGE: f64 = 0.9;
/// The most optimism in Nagelkerke's R², and the margin of error in the overall risk.
const OPTIMISM: f64 = 0.05;
const MARGIN: f64 = 0.05;

/// How often the outcome happens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Frequency {
    Binary {
        prevalence: f64,
    },
    /// `rate` is events over person-time, in the unit of the other two.
    TimeToEvent {
        rate: f64,
        mean_follow_up: f64,
        horizon: f64,
    },
}

/// How well the model is expected to perform.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Expected {
    CoxSnell(f64),
    /// Nagelkerke's R². Riley and colleagues suggest 0.15 when nothing is known.
    ShareOfMaximum(f64),
    /// Or Harrell's C, for a time to event.
    Auc(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Criterion {
    Shrinkage,
    Optimism,
    OverallRisk,
    OeRatio,
    Slope,
    Auc,
}

impl Criterion {
    pub fn label(self) -> &'static str {
        match self {
            Self::Shrinkage => "Expected shrinkage of at most 10%",
            Self::Optimism => "Optimism in Nagelkerke's R² of at most 0.05",
            Self::OverallRisk => "Overall risk within 0.05",
            Self::OeRatio => "95% interval of the O:E ratio at most 0.2 wide",
            Self::Slope => "95% interval of the calibration slope at most 0.2 wide",
            Self::Auc => "95% interval of the AUC at most 0.1 wide",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SampleSize {
    /// The rows that each criterion needs.
    pub criteria: Vec<(Criterion, u64)>,
    /// The most that any needs, and the events expected among them.
    pub rows: u64,
    pub events: u64,
    /// The Cox–Snell R² assumed, and the most that it could be.
    pub r_squared: f64,
    pub maximum_r_squared: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    #[error("a sample size needs both cases and other rows")]
    Frequency,
    #[error("the expected AUC is {0}; give one above 0.5 and below 1")]
    Auc(f64),
    #[error("the expected Cox–Snell R² is {given:.3}; for this outcome give one above 0 and below {limit:.3}")]
    RSquared { given: f64, limit: f64 },
}

impl Frequency {
    fn events_a_row(self) -> Result<f64, Error> {
        let (share, valid) = match self {
            Self::Binary { prevalence } => (prevalence, prevalence < 1.0),
            Self::TimeToEvent { rate, mean_follow_up, horizon } => {
                (rate * mean_follow_up, horizon > 0.0 && rate * mean_follow_up <= 1.0 + 1e-9)
            }
        };
        if valid && share > 0.0 { Ok(share) } else { Err(Error::Frequency) }
    }

    /// The largest possible Cox–Snell R².
    fn maximum_r_squared(self) -> Result<f64, Error> {
        let share = self.events_a_row()?;
        let likelihood = match self {
            Self::Binary { .. } => -entropy(share),
            Self::TimeToEvent { .. } => share * log(share) - share,
        };
        Ok(1.0 - exp(2.0 * likelihood))
    }

    pub fn r_squared(self, expected: Expected) -> Result<f64, Error> {
        let (share, maximum) = (self.events_a_row()?, self.maximum_r_squared()?);
        match (expected, self) {
            (Expected::CoxSnell(r_squared), _) => Ok(r_squared),
            (Expected::ShareOfMaximum(part), _) => Ok(part * maximum),
            (Expected::Auc(auc), Self::Binary { .. }) => {
                let left = Binormal::new(share, auc)?.mean(|logit| entropy(expit(logit)));
                Ok(1.0 - exp(2.0 * (left - entropy(share))))
            }
            (Expected::Auc(c), Self::TimeToEvent { .. }) => {
                // From C to Royston's D, to his R², to O'Quigley's, and so to the likelihood ratio for each event.
                let excess = check_auc(c)? - 0.5;
                let d = 5.5 * excess + 10.26 * excess * excess * excess;
                let variance = d * d * std::f64::consts::PI / 8.0;
                Ok(1.0 - exp(-share * log1p(variance)))
            }
        }
    }

    fn size(self, r_squared: f64, criteria: [(Criterion, f64); 3]) -> Result<SampleSize, Error> {
        let criteria = criteria.map(|(criterion, rows)| (criterion, rows.ceil() as u64)).to_vec();
        let rows = criteria.iter().map(|&(_, rows)| rows).max().unwrap_or(0);
        let events = (rows as f64 * self.events_a_row()? - 1e-9).ceil() as u64;
        Ok(SampleSize { criteria, rows, events, r_squared, maximum_r_squared: self.maximum_r_squared()? })
    }
}

/// The rows needed to develop a model with this many candidate parameters, the intercept aside.
pub fn development(frequency: Frequency, parameters: usize, expected: Expected) -> Result<SampleSize, Error> {
    let (r_squared, maximum) = (frequency.r_squared(expected)?, frequency.maximum_r_squared()?);
    let limit = maximum.min(SHRINKAGE);
    if !(r_squared > 0.0 && r_squared < limit) {
        return Err(Error::RSquared { given: r_squared, limit });
    }
    let rows = |shrinkage: f64| parameters as f64 / ((shrinkage - 1.0) * log1p(-r_squared / shrinkage));
    let overall = match frequency {
        Frequency::Binary { prevalence } => square(Z / MARGIN) * prevalence * (1.0 - prevalence),
        Frequency::TimeToEvent { rate, mean_follow_up, horizon } => {
            // The risk is concave in the rate, so the lower limit is the further one.
            let lowest_rate = -log(exp(-rate * horizon) + MARGIN) / horizon;
            square(Z / (rate - lowest_rate)) * rate / mean_follow_up
        }
    };
    let optimism = rows(r_squared / (r_squared + OPTIMISM * maximum));
    let criteria =
        [(Criterion::Shrinkage, rows(SHRINKAGE)), (Criterion::Optimism, optimism), (Criterion::OverallRisk, overall)];
    frequency.size(r_squared, criteria)
}

/// The rows needed to validate a well-calibrated model of a binary outcome.
pub fn validation(prevalence: f64, auc: f64) -> Result<SampleSize, Error> {
    let frequency = Frequency::Binary { prevalence };
    let r_squared = frequency.r_squared(Expected::Auc(auc))?;
    // The interval is symmetric in the log of the ratio, so its width is 2 sinh(z × SE).
    let oe_ratio = (1.0 - prevalence) / (prevalence * square(libm::asinh(0.1) / Z));
    let logits = Binormal::new(prevalence, auc)?;
    let information = |power: fn(f64) -> f64| logits.mean(|logit| power(logit) * expit(logit) * expit(-logit));
    let (first, cross, second) = (information(|_| 1.0), information(|logit| logit), information(square));
    let slope = first / (square(0.1 / Z) * (first * second - cross * cross));
    let newcombe = |rows: f64| {
        let pairs = 1.0 + (rows / 2.0 - 1.0) * ((1.0 - auc) / (2.0 - auc) + auc / (1.0 + auc));
        auc * (1.0 - auc) * pairs / (rows * rows * prevalence * (1.0 - prevalence))
    };
    let area = solve_rising(2.0, 100.0, |rows| square(0.05 / Z) - newcombe(rows));
    frequency.size(r_squared, [(Criterion::OeRatio, oe_ratio), (Criterion::Slope, slope), (Criterion::Auc, area)])
}

/// The true log odds, when a score is normal with one variance among the cases and among the other rows.
struct Binormal {
    prevalence: f64,
    separation: f64,
}

impl Binormal {
    fn new(prevalence: f64, auc: f64) -> Result<Self, Error> {
        check_auc(auc)?;
        Ok(Self { prevalence, separation: SQRT_2 * solve_rising(0.0, 1.0, |z| normal_cdf(z) - auc) })
    }

    /// By the trapezoid rule, which converges geometrically under a normal density.
    fn mean(&self, function: impl Fn(f64) -> f64) -> f64 {
        let Self { prevalence, separation } = *self;
        let linear = |score: f64| logit(prevalence) + separation * (score - separation / 2.0);
        let (mut sum, mut mass) = (0.0, 0.0);
        for z in (-180..=180).map(|step| f64::from(step) / 20.0) {
            let density = exp(-z * z / 2.0);
            sum += density * (prevalence * function(linear(z + separation)) + (1.0 - prevalence) * function(linear(z)));
            mass += density;
        }
        sum / mass
    }
}

fn check_auc(auc: f64) -> Result<f64, Error> {
    if auc > 0.5 && auc < 1.0 { Ok(auc) } else { Err(Error::Auc(auc)) }
}

fn entropy(risk: f64) -> f64 {
    if risk > 0.0 && risk < 1.0 { -risk * log(risk) - (1.0 - risk) * log1p(-risk) } else { 0.0 }
}

fn square(value: f64) -> f64 {
    value * value
}
