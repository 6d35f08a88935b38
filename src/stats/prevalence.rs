//! How common the outcome is, read at the horizon for a time to event.

use super::survival::FollowUp;
use super::totals::total;
use super::{Outcome, Undefined};

/// The weighted share of cases, or the cumulative incidence at the horizon.
pub fn prevalence(outcome: &Outcome, weight: &[f64]) -> Option<f64> {
    let [cases, all] = total(&known_weights(outcome, weight).ok()?, |row| [f64::from(outcome.is_event(row)), 1.0]);
    (all > 0.0).then(|| cases / all)
}

/// The weights under which the outcome at the horizon can be read as binary.
pub(super) fn known_weights(outcome: &Outcome, weight: &[f64]) -> Result<Vec<f64>, Undefined> {
    FollowUp::new(outcome, weight).map_or_else(|| Ok(weight.to_vec()), |follow_up| follow_up.weigh(weight).at_horizon())
}
