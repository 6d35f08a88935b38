//! Each metric, written once for weighted rows. `docs/metrics.md` gives the formulas.

mod binary;
mod censored;
mod expansion;
mod metric;
mod ranking;
pub(super) mod recalibration;
pub(super) mod tally;

pub use metric::{Metric, Predictions, metrics_for};

use super::survival::FollowUp;
use super::totals::positive;
use super::{Draws, Outcome, Resampling, Undefined};
use ranking::Ranking;
use tally::Tally;

pub fn point(metric: Metric, outcome: &Outcome, predictions: &Predictions, weight: &[f64]) -> Result<f64, Undefined> {
    points(&[metric], outcome, predictions, weight)[0]
}

pub fn points(
    metrics: &[Metric],
    outcome: &Outcome,
    predictions: &Predictions,
    weight: &[f64],
) -> Vec<Result<f64, Undefined>> {
    evaluate(metrics, outcome, predictions, weight, None).0
}

pub fn auc(cases: &[bool], scores: &[f64], weight: &[f64]) -> Option<f64> {
    let predictions = Predictions { values: scores.to_vec(), probabilities: false, flagged: None };
    point(Metric::Auc, &Outcome::Binary(cases.to_vec()), &predictions, weight).ok()
}

pub fn draws(
    metrics: &[Metric],
    outcome: &Outcome,
    predictions: &Predictions,
    weight: &[f64],
    resampling: &Resampling,
) -> Vec<Draws> {
    let drawn = Some(resampling).filter(|resampling| resampling.replicates > 0);
    let (estimates, replicates) = evaluate(metrics, outcome, predictions, weight, drawn);
    let draws = resampling.collect(estimates, &replicates);
    draws.into_iter().zip(metrics).map(|(draws, metric)| draws.within(metric.range())).collect()
}

/// Checks the predictions of the rows that count.
pub(super) fn check(values: &[f64], weight: &[f64], as_probabilities: bool) -> Result<(), Undefined> {
    if positive(weight).any(|row| values[row].is_nan()) {
        Err(Undefined::MissingPrediction)
    } else if as_probabilities && positive(weight).any(|row| !(0.0..=1.0).contains(&values[row])) {
        Err(Undefined::NotProbabilities)
    } else {
        Ok(())
    }
}

struct Job<'a> {
    metrics: Vec<Metric>,
    predictions: &'a Predictions,
    weight: &'a [f64],
    resampling: Option<&'a Resampling>,
}

impl Job<'_> {
    fn wants(&self, metric: Metric) -> bool {
        self.metrics.contains(&metric)
    }

    fn ranking(&self, cases: &[bool]) -> Option<Ranking> {
        let cluster = self.resampling.map(|resampling| &resampling.cluster[..]);
        (self.wants(Metric::Auc) || self.wants(Metric::AveragePrecision))
            .then(|| Ranking::new(cases, &self.predictions.values, self.weight, cluster))
    }
}

/// The metrics on the sample, and on each replicate.
fn evaluate(
    metrics: &[Metric],
    outcome: &Outcome,
    predictions: &Predictions,
    weight: &[f64],
    resampling: Option<&Resampling>,
) -> (Vec<Result<f64, Undefined>>, Vec<Vec<f64>>) {
    let [as_ranks, as_risks] = [false, true].map(|as_risks| check(&predictions.values, weight, as_risks));
    let usable = |metric: Metric| {
        metric.applies(outcome, predictions).and(if metric.needs_probabilities() { as_risks } else { as_ranks })
    };
    let wanted = metrics.iter().copied().filter(|&metric| usable(metric).is_ok()).collect();
    let job = Job { metrics: wanted, predictions, weight, resampling };
    let (sample, replicates) = match FollowUp::new(outcome, weight) {
        None => binary::tallies(&job, &outcome.cases()),
        Some(follow_up) => censored::tallies(&job, &outcome.cases(), &follow_up),
    };
    let values =
        |tally: &Tally| -> Vec<_> { metrics.iter().map(|&metric| usable(metric).and(tally.value(metric))).collect() };
    let or_nan = |tally| values(tally).into_iter().map(|value| value.unwrap_or(f64::NAN)).collect();
    (values(&sample), replicates.iter().map(or_nan).collect())
}
