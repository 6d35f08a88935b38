//! Decision curves.

use serde::{Deserialize, Serialize};

use super::metrics::check;
use super::survival::FollowUp;
use super::totals::total;
use super::{Outcome, Undefined};

/// True positives less false positives times the threshold's odds, for each row. Treating no one gives zero.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct NetBenefit {
    pub threshold: f64,
    /// Of treating the rows whose risk is at or above the threshold.
    pub model: Result<f64, Undefined>,
    pub treat_all: Result<f64, Undefined>,
}

/// For a time to event, the share of cases among the treated is their own cumulative incidence.
pub fn net_benefit(outcome: &Outcome, risks: &[f64], weight: &[f64], thresholds: &[f64]) -> Vec<NetBenefit> {
    let follow_up = FollowUp::new(outcome, weight);
    let [all] = total(weight, |_| [1.0]);
    // The shares of all rows that are true and false positives.
    let positives = |treated: &[f64]| {
        let [cases, flagged] = total(treated, |row| [f64::from(outcome.is_event(row)), 1.0]);
        let cases = match &follow_up {
            Some(follow_up) if flagged > 0.0 => flagged * follow_up.weigh(treated).incidence()?,
            _ => cases,
        };
        Ok([Undefined::NoRows.unless_ratio(cases, all)?, (flagged - cases) / all])
    };
    let (usable, everyone) = (check(risks, weight, true), positives(weight));
    let at = |&threshold: &f64| {
        let treated: Vec<f64> =
            risks.iter().zip(weight).map(|(&risk, weight)| weight * f64::from(risk >= threshold)).collect();
        let benefit = |[hits, alarms]: [f64; 2]| {
            Undefined::NotFinite.unless_ratio(alarms * threshold, 1.0 - threshold).map(|harm| hits - harm)
        };
        let model = usable.and_then(|()| positives(&treated)).and_then(benefit);
        NetBenefit { threshold, model, treat_all: everyone.and_then(benefit) }
    };
    thresholds.iter().map(at).collect()
}
