//! Small cases with known answers, and time to event against R.

use prespec::kernels::{Seed, select};
use prespec::stats::{
    Metric, Outcome, Predictions, Status, Undefined, auc, delong, metrics_for, net_benefit, point, points, prevalence,
};
use rand::seq::SliceRandom;

use super::{R, cases, column, followed, number, numbers, risks};
use crate::project::{assert_all_near, assert_near};

fn unweighted(metric: Metric, outcome: &[u8], values: &[f64]) -> Result<f64, Undefined> {
    point(metric, &cases(outcome), &risks(values, 0.6), &vec![1.0; values.len()])
}

#[test]
fn weights_decide_which_ranking_is_better() {
    let outcome = [true, true, false, false];
    let areas = |weight: [f64; 4]| {
        [[4.0, 1.0, 2.0, 3.0], [2.0, 4.0, 1.0, 3.0]].map(|scores| auc(&outcome, &scores, &weight).unwrap())
    };
    assert_all_near(&areas([9.0, 1.0, 1.0, 1.0]), &[0.9, 0.55], 1e-15);
    assert_all_near(&areas([1.0; 4]), &[0.5, 0.75], 1e-15);
}

#[test]
fn ties_count_the_same_in_every_row_order() {
    let (mut random, mut rows, mut seen) = (Seed(1).random(), [0, 1, 2, 3, 4], std::collections::BTreeSet::new());
    while seen.len() < 120 {
        rows.shuffle(&mut random);
        seen.insert(rows);
        let (outcome, scores) = (select(&[1, 0, 1, 0, 0], &rows), select(&[0.6, 0.2, 0.9, 0.6, 0.6], &rows));
        assert_near(unweighted(Metric::Auc, &outcome, &scores).unwrap(), 5.0 / 6.0, 1e-15);
        assert_near(unweighted(Metric::AveragePrecision, &outcome, &scores).unwrap(), 0.75, 1e-15);
        assert_near(delong::auc(&cases(&outcome).cases(), &scores).se.unwrap().powi(2), 5.0 / 144.0, 1e-15);
    }
    assert_eq!(auc(&[true, false], &[0.0, -0.0], &[1.0; 2]), Some(0.5));
}

#[test]
fn sensitivity_is_of_the_cases_and_specificity_of_the_rest() {
    let value = |metric| unweighted(metric, &[1, 1, 1, 0, 0, 0, 0], &[0.9, 0.7, 0.2, 0.6, 0.3, 0.2, 0.1]);
    assert_eq!([Metric::Sensitivity, Metric::Specificity].map(value), [Ok(2.0 / 3.0), Ok(0.75)]);
}

#[test]
fn the_auc_does_not_depend_on_the_scores_scale() {
    for scale in [1e-300, 1e-9, 1.0, 1e9] {
        let scores = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|score| score * scale);
        assert_near(auc(&[false, true, false, true, true], &scores, &[1.0; 5]).unwrap(), 5.0 / 6.0, 1e-15);
    }
}

#[test]
fn an_undefined_metric_says_why() {
    use {Metric::*, Undefined::*};
    for (metric, outcome, values, reason) in [
        (Auc, &[][..], &[][..], NoRows),
        (Auc, &[0, 0], &[0.1, 0.2], NoCases),
        (Citl, &[1, 1], &[0.1, 0.2], OnlyCases),
        (Auc, &[0, 1], &[0.1, f64::NAN], MissingPrediction),
        (Brier, &[0, 1], &[0.1, 1.2], NotProbabilities),
        (OeRatio, &[0, 1], &[0.0, 0.0], NoRisk),
        (Ppv, &[0, 1], &[0.1, 0.2], NoneFlagged),
        (Mcc, &[0, 1], &[0.7, 0.8], AllFlagged),
        (Slope, &[0, 1, 0], &[0.3, 0.3, 0.3], Constant),
        (Slope, &[0, 0, 1, 1], &[0.1, 0.2, 0.3, 0.4], Separation),
        (Slope, &[1, 1, 0, 0], &[0.1, 0.2, 0.2, 0.4], Separation),
        (CIndex, &[0, 1], &[0.1, 0.2], WrongOutcome),
    ] {
        assert_eq!(unweighted(metric, outcome, values), Err(reason), "{metric:?}");
    }
}

#[test]
fn risks_of_zero_and_one_are_clipped() {
    // The fitted risks are 1/4 and 2/3 at logits of ∓ln(1e12).
    let (outcome, values) = ([0, 0, 0, 1, 0, 1, 1], [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    assert_near(unweighted(Metric::Slope, &outcome, &values).unwrap(), 6_f64.ln() / (2.0 * 1e12_f64.ln()), 1e-9);
    // One case is left for the four rows of zero risk to explain.
    assert_near(unweighted(Metric::Citl, &[0, 0, 0, 1, 1, 1, 1], &values).unwrap(), (1e12_f64 / 3.0).ln(), 1e-8);
    assert_near(unweighted(Metric::Citl, &[0, 0, 0, 1], &[0.0; 4]).unwrap(), (1e12_f64 / 3.0).ln(), 1e-8);
    assert_near(
        unweighted(Metric::Citl, &[0, 1, 1, 0, 0, 1], &[0.0, 0.0, 1.0, 1.0, 0.2, 0.2]).unwrap(),
        4_f64.ln(),
        1e-8,
    );
}

#[test]
fn only_the_metrics_that_apply_are_listed() {
    let names =
        |outcome, predictions| metrics_for(outcome, predictions).iter().map(|metric| metric.name()).collect::<Vec<_>>();
    let (ranking, full) = (Predictions { values: vec![], probabilities: false, flagged: None }, risks(&[], 0.5));
    let (binary, timed) = (cases(&[]), followed("", Status::Censored));
    assert_eq!(names(&binary, &ranking), ["auc", "average_precision"]);
    assert_eq!(names(&timed, &ranking), ["auc", "average_precision", "c_index", "uno_c"]);
    assert_eq!(names(&binary, &full).len(), 13);
    assert!(Metric::ALL.iter().all(|&metric| Metric::from_name(metric.name()) == Some(metric)));
}

#[test]
fn time_to_event_equals_survival() {
    let (outcome, predictions, weight) =
        (followed("", Status::Censored), risks(&column("risk"), 0.5), column("weight"));
    for metric in [Metric::CIndex, Metric::UnoC, Metric::Slope] {
        assert_near(
            point(metric, &outcome, &predictions, &weight).unwrap(),
            number(&R["time_to_event"][metric.name()]),
            1e-7,
        );
    }
    assert_near(prevalence(&outcome, &weight).unwrap(), number(&R["time_to_event"]["incidence"]), 1e-10);
}

#[test]
fn competing_events_equal_survival_and_cmprsk() {
    let (outcome, predictions, weight) =
        (followed("", Status::Competing), risks(&column("risk"), 0.5), column("weight"));
    let (ones, expected) = (vec![1.0; weight.len()], |name: &str| number(&R["competing"][name]));
    assert_near(prevalence(&outcome, &weight).unwrap(), expected("incidence"), 1e-10);
    assert_near(prevalence(&outcome, &ones).unwrap(), expected("unweighted_incidence"), 1e-10);
    assert_near(point(Metric::CIndex, &outcome, &predictions, &weight).unwrap(), expected("c_index"), 1e-10);
    assert_near(point(Metric::Slope, &outcome, &predictions, &ones).unwrap(), expected("unweighted_slope"), 1e-7);
    assert_near(
        point(Metric::Slope, &followed("exact_", Status::Competing), &predictions, &ones).unwrap(),
        expected("exact_slope"),
        1e-7,
    );
    let benefits = net_benefit(&outcome, &predictions.values, &weight, &[0.1, 0.3]);
    assert_all_near(
        &[benefits[0].model.unwrap(), benefits[1].model.unwrap()],
        &numbers(&R["competing"]["net_benefit"]),
        1e-10,
    );
}

#[test]
fn follow_up_that_ends_before_the_horizon_gives_no_risk_there() {
    let status = vec![Status::Event, Status::Competing, Status::Censored];
    let outcome = Outcome::TimeToEvent { time: vec![1.0, 2.0, 3.0], status, horizon: 5.0 };
    let values = points(
        &[Metric::Auc, Metric::OeRatio, Metric::CIndex, Metric::Slope],
        &outcome,
        &risks(&[0.6, 0.2, 0.3], 0.5),
        &[1.0; 3],
    );
    assert_eq!(
        values,
        [Err(Undefined::ShortFollowUp), Err(Undefined::ShortFollowUp), Ok(1.0), Err(Undefined::Separation)]
    );
}
