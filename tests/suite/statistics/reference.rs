//! Real data, against `../shared/reference/expected.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;

use prespec::kernels::Seed;
use prespec::stats::{
    Draws, Metric, Outcome, Resampling, Status, delong, draws, metrics_for, net_benefit, point, spline,
};
use serde_json::Value;

use super::{number, numbers, risks};
use crate::project::{assert_all_near, assert_near, expected, shared};

struct Table(Vec<BTreeMap<String, String>>);

impl Table {
    fn read(path: &str) -> Self {
        let file = flate2::read::GzDecoder::new(File::open(shared(&format!("{path}.csv.gz"))).unwrap());
        Self(csv::Reader::from_reader(file).deserialize().map(Result::unwrap).collect())
    }

    fn numbers(&self, name: &str) -> Vec<f64> {
        self.0.iter().map(|row| row[name].parse().unwrap_or(f64::NAN)).collect()
    }

    fn is(&self, name: &str, value: &str) -> Vec<bool> {
        self.0.iter().map(|row| row[name] == value).collect()
    }
}

fn matches(draws: &Draws, expected: &Value) {
    assert_near(draws.estimate.unwrap(), number(&expected["estimate"]), 1e-6);
    assert_near(draws.summary().se.unwrap() / number(&expected["se"]), 1.0, 0.1);
}

#[test]
#[ignore = "needs ../shared"]
fn the_survey_predictions_equal_r() {
    let (table, expected) = (Table::read("reference/predictions"), expected()["temporal"].take());
    let units: Vec<_> = table.0.iter().map(|row| (&row["stratum"], &row["psu"])).collect();
    let clusters: Vec<_> = units.iter().collect::<BTreeSet<_>>().into_iter().collect();
    let design = Resampling {
        cluster: units.iter().map(|unit| clusters.binary_search(&unit).unwrap() as u32).collect(),
        strata: clusters.chunk_by(|left, right| left.0 == right.0).map(|stratum| stratum.len() as u32).collect(),
        rao_wu: true,
        replicates: 1000,
        seed: Seed(1),
    };
    assert_eq!(design.degrees_of_freedom(), Some(30.0));
    let (outcome, weight, lab) =
        (Outcome::Binary(table.is("diabetes", "1")), table.numbers("weight"), table.numbers("catboost_lab"));
    let metrics = metrics_for(&outcome, &risks(&lab, 0.14));
    for (metric, draws) in metrics.iter().zip(draws(&metrics, &outcome, &risks(&lab, 0.14), &weight, &design)) {
        matches(&draws, &expected["catboost_lab"][metric.name()]);
    }

    let area = |values: &[f64], weight: &[f64]| {
        draws(&[Metric::Auc], &outcome, &risks(values, 0.14), weight, &design).remove(0)
    };
    for other in ["logistic_lab", "catboost_non_lab"] {
        let difference = area(&lab, &weight).minus(&area(&table.numbers(other), &weight));
        matches(&difference, &expected["auc_differences"][format!("catboost_lab_minus_{other}")]);
    }
    let no_bmi: Vec<f64> =
        table.numbers("bmi").iter().zip(&weight).map(|(bmi, weight)| weight * f64::from(bmi.is_nan())).collect();
    matches(&area(&lab, &no_bmi), &expected["catboost_lab_subgroup_auc"]["bmi_missing"]);

    let p = delong::difference(&outcome.cases(), &lab, &table.numbers("logistic_lab")).p_value(None).unwrap();
    assert_near(p / number(&expected["unweighted_delong_catboost_lab_minus_logistic_lab"]["p"]), 1.0, 1e-6);
    for benefit in net_benefit(&outcome, &lab, &weight, &[0.05, 0.1, 0.2, 0.3, 0.4]) {
        assert_near(
            benefit.model.unwrap(),
            number(&expected["catboost_lab_net_benefit"][benefit.threshold.to_string()]),
            1e-6,
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn delong_on_the_tied_asah_scores_equals_proc() {
    let (table, expected) = (Table::read("data/clinical/asah"), expected()["asah"].take());
    let (cases, wfns) = (table.is("outcome", "Poor"), table.numbers("wfns"));
    assert_near(delong::auc(&cases, &wfns).estimate.unwrap(), number(&expected["auc"]["wfns"]), 1e-6);
    let p = delong::difference(&cases, &wfns, &table.numbers("s100b")).p_value(None).unwrap();
    assert_near(p, number(&expected["delong_wfns_minus_s100b"]["p"]), 1e-6);
}

#[test]
#[ignore = "needs ../shared"]
fn the_knots_in_gusto_equal_rms() {
    let table = Table::read("data/clinical/gusto");
    let age: Vec<f64> = table
        .numbers("age")
        .into_iter()
        .zip(table.is("regl", "1"))
        .filter_map(|(age, first)| first.then_some(age))
        .collect();
    assert_all_near(&spline::knots(&age, 4).unwrap(), &numbers(&expected()["gusto"]["region_1"]["knots"]), 1e-6);
}

#[test]
#[ignore = "needs ../shared"]
fn the_breast_cancer_trial_equals_survival() {
    let (table, expected, horizon) =
        (Table::read("data/clinical/gbsg"), expected()["breast_cancer"].take(), 5.0 * 365.25);
    let [days, event, size, grade, nodes] =
        ["rfstime", "status", "size", "grade", "nodes"].map(|name| table.numbers(name));
    let coefficient = |name: &str| number(&expected["coefficients"][name]);
    // The baseline hazard changes none of the three metrics.
    let risk = |row: usize| {
        let linear = coefficient("size_20_50") * f64::from(size[row] > 20.0 && size[row] <= 50.0)
            + coefficient("size_over_50") * f64::from(size[row] > 50.0)
            + coefficient("grade_3") * f64::from(grade[row] == 3.0)
            + coefficient("log_nodes") * nodes[row].ln_1p();
        1.0 - (-0.2 * linear.exp()).exp()
    };
    let status = |row: usize| if event[row] == 1.0 && days[row] <= horizon { Status::Event } else { Status::Censored };
    let time = days.iter().map(|days| days.min(horizon)).collect();
    let outcome = Outcome::TimeToEvent { time, status: (0..days.len()).map(status).collect(), horizon };
    let predictions = risks(&(0..days.len()).map(risk).collect::<Vec<_>>(), 0.5);
    for (metric, name) in [(Metric::CIndex, "harrell_c"), (Metric::UnoC, "uno_c"), (Metric::Slope, "slope")] {
        assert_near(
            point(metric, &outcome, &predictions, &vec![1.0; days.len()]).unwrap(),
            number(&expected[name]),
            1e-6,
        );
    }
}
