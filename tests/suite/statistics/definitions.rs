//! Each metric equals its naive definition, under ties, weights, censoring and competing events.

use prespec::kernels::{Seed, expit, logit, select};
use prespec::stats::{Metric, Outcome, Predictions, Status, metrics_for, point, points};
use rand::seq::SliceRandom;

use super::simulate;
use crate::project::assert_near;

struct Naive<'a> {
    outcome: &'a Outcome,
    predictions: &'a Predictions,
    weight: &'a [f64],
}

impl Naive<'_> {
    fn sum(&self, term: impl Fn(usize) -> f64) -> f64 {
        (0..self.weight.len()).filter(|&row| self.weight[row] > 0.0).map(|row| self.weight[row] * term(row)).sum()
    }

    /// The chance of being uncensored just before a time.
    fn uncensored(&self, before: f64) -> f64 {
        let Outcome::TimeToEvent { time, status, .. } = self.outcome else { return 1.0 };
        let escape = |at: f64| {
            let lost = self.sum(|row| f64::from(time[row] == at && status[row] == Status::Censored));
            if lost > 0.0 { 1.0 - lost / (lost + self.sum(|row| f64::from(time[row] > at))) } else { 1.0 }
        };
        (1..6).map(f64::from).filter(|&at| at < before).map(escape).product()
    }

    /// What censoring multiplies a row's weight by.
    fn known(&self, row: usize) -> f64 {
        match self.outcome {
            Outcome::Binary(_) => 1.0,
            Outcome::TimeToEvent { .. } if self.uncensored(6.0) == 0.0 => f64::NAN,
            Outcome::TimeToEvent { time, status, .. } => {
                f64::from(status[row] != Status::Censored || time[row] == 6.0) / self.uncensored(time[row])
            }
        }
    }

    fn concordance(&self, pair: impl Fn(usize, usize) -> f64) -> f64 {
        let risk = &self.predictions.values;
        let wins = |case: usize, other: usize| {
            f64::from(risk[case] > risk[other]) + f64::from(risk[case] == risk[other]) / 2.0
        };
        self.sum(|case| self.sum(|other| pair(case, other) * wins(case, other)))
            / self.sum(|case| self.sum(|other| pair(case, other)))
    }

    fn timed_concordance(&self, uncensored: impl Fn(f64) -> f64) -> f64 {
        let Outcome::TimeToEvent { time, status, .. } = self.outcome else { return f64::NAN };
        self.concordance(|case, other| {
            let compared = status[case] == Status::Event
                && match status[other] {
                    Status::Event => time[other] > time[case],
                    Status::Censored => time[other] >= time[case],
                    Status::Competing => true,
                };
            f64::from(compared) / uncensored(time[case]) / uncensored(time[case].min(time[other]))
        })
    }

    fn value(&self, metric: Metric) -> f64 {
        let (risk, flagged) = (&self.predictions.values, self.predictions.flagged.as_ref().unwrap());
        let known: Vec<f64> = (0..risk.len()).map(|row| self.known(row)).collect();
        let y = |row: usize| f64::from(self.outcome.is_event(row));
        let sum = |term: &dyn Fn(usize) -> f64| self.sum(|row| known[row] * term(row));
        let cell = |case: f64, flag: bool| sum(&|row| f64::from(y(row) == case && flagged[row] == flag));
        let [tp, fp, fn_, tn] = [cell(1.0, true), cell(0.0, true), cell(1.0, false), cell(0.0, false)];
        let precision =
            |at: f64| sum(&|row| y(row) * f64::from(risk[row] >= at)) / sum(&|row| f64::from(risk[row] >= at));
        match metric {
            Metric::Auc => self.concordance(|case, other| known[case] * known[other] * y(case) * (1.0 - y(other))),
            Metric::AveragePrecision => sum(&|row| if y(row) == 1.0 { precision(risk[row]) } else { 0.0 }) / (tp + fn_),
            Metric::Brier => sum(&|row| (y(row) - risk[row]).powi(2)) / self.sum(|_| 1.0),
            Metric::OeRatio => (tp + fn_) / self.sum(|row| risk[row]),
            Metric::Sensitivity => tp / (tp + fn_),
            Metric::Specificity => tn / (tn + fp),
            Metric::Ppv => tp / (tp + fp),
            Metric::Npv => tn / (tn + fn_),
            Metric::Accuracy => (tp + tn) / self.sum(|_| 1.0),
            Metric::F1 => 2.0 * tp / (2.0 * tp + fp + fn_),
            Metric::Mcc => (tp * tn - fp * fn_) / ((tp + fp) * (tp + fn_) * (tn + fp) * (tn + fn_)).sqrt(),
            Metric::CIndex => self.timed_concordance(|_| 1.0),
            Metric::UnoC => self.timed_concordance(|time| self.uncensored(time)),
            Metric::Citl => self.intercept(1.0),
            Metric::Slope => root(|slope| {
                let intercept = self.intercept(slope);
                self.sum(|row| logit(risk[row]) * (y(row) - expit(intercept + slope * logit(risk[row]))))
            }),
        }
    }

    fn intercept(&self, slope: f64) -> f64 {
        let fitted = |intercept: f64, row: usize| expit(intercept + slope * logit(self.predictions.values[row]));
        root(|intercept| self.sum(|row| f64::from(self.outcome.is_event(row)) - fitted(intercept, row)))
    }
}

/// Of a falling function, by bisection.
fn root(function: impl Fn(f64) -> f64) -> f64 {
    (0..36).fold(0.0, |point, step| point + (16.0 / 2_f64.powi(step)).copysign(function(point)))
}

#[test]
fn each_metric_equals_its_naive_definition() {
    let (mut random, mut compared) = (Seed(1).random(), 0);
    for trial in 0..240 {
        let timed = trial % 2 == 1;
        let (outcome, predictions, weight) = simulate(&mut random, trial / 6, timed);
        let naive = Naive { outcome: &outcome, predictions: &predictions, weight: &weight };
        for metric in metrics_for(&outcome, &predictions) {
            match (metric, point(metric, &outcome, &predictions, &weight)) {
                // R checks the Cox slope, and bisection cannot tell an infinite root from a distant one.
                (Metric::Slope, _) if timed => {}
                (Metric::Slope | Metric::Citl, Err(_)) => {}
                (_, Err(reason)) => assert!(naive.value(metric).is_nan(), "{metric:?} in trial {trial}: {reason}"),
                (_, Ok(value)) => {
                    assert_near(value, naive.value(metric), 1e-8);
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 2500, "only {compared} were defined");
}

#[test]
fn row_order_the_weights_unit_and_rows_of_zero_weight_change_nothing() {
    let mut random = Seed(2).random();
    for trial in 0..100 {
        let (outcome, mut predictions, weight) = simulate(&mut random, 5 + trial, trial % 2 == 1);
        (0..weight.len()).filter(|&row| weight[row] == 0.0).for_each(|row| predictions.values[row] = f64::NAN);
        let mut rows: Vec<u32> = (0..weight.len() as u32).filter(|&row| weight[row as usize] > 0.0).collect();
        rows.shuffle(&mut random);
        let unit = [1e-9, 3.0, 1e9][trial % 3];
        let scaled: Vec<f64> = select(&weight, &rows).iter().map(|weight| weight * unit).collect();
        let after = points(&Metric::ALL, &outcome.select(&rows), &predictions.select(&rows), &scaled);
        for (before, after) in points(&Metric::ALL, &outcome, &predictions, &weight).into_iter().zip(after) {
            assert_eq!(before.err(), after.err());
            assert_near(before.unwrap_or(0.0), after.unwrap_or(0.0), 1e-8);
        }
    }
}
