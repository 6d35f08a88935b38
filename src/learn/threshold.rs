//! Choosing the probability from which a row is flagged.

use super::{Error, Result, Subjects};
use crate::schema::Call;
use crate::stats::{OperatingPoint, operating_points};

/// Sums of weights round, and 4 of 5 must still reach 80%.
const SLACK: f64 = 1e-12;

pub fn choose_threshold(rule: &Call, probabilities: &[f64], subjects: &Subjects) -> Result<f64> {
    let points = operating_points(&subjects.outcome, probabilities, &subjects.weight);
    let target = || rule.settings.number("at_least") - SLACK;
    let youden = |point: &OperatingPoint| point.sensitivity + point.specificity;
    let chosen = match rule.name.as_str() {
        "sensitivity" => points.iter().find(|point| point.sensitivity >= target()),
        "specificity" => points.iter().rfind(|point| point.specificity >= target()),
        _ => points.iter().reduce(|best, point| if youden(point) > youden(best) + SLACK { point } else { best }),
    };
    let reason = || format!("no cut-off meets `{rule}` on the rows that choose it");
    chosen.map(|point| point.threshold).ok_or_else(|| Error::Unfit { learner: "the threshold", reason: reason() })
}
