//! `leave_one_out`.

use prespec::stats::{Estimate, Metric, pool_metric};
use serde_json::{Value, json};

use super::{BINARY, COMPETING, from_r, row, visits};
use crate::project::{assert_near, at, number};

const LEFT_OUT: &str = "analysis c = leave_one_out(by = centre)\n";

fn numbers(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

#[test]
fn each_centre_equals_r_without_the_persons_who_visited_it() {
    for (kind, outcome, model) in [("binary", BINARY, "logistic"), ("competing", COMPETING, "cox")] {
        let results = visits(&format!("{outcome}model m = {model}()\n{LEFT_OUT}")).results();
        for (centre, expected) in (1..).zip(from_r("left_out").as_array().unwrap()) {
            for (metric, expected) in expected[kind].as_object().unwrap() {
                let found = row(&results, "c.rows", json!({"level": format!("{centre}"), "metric": metric}));
                assert_near(number(found, "estimate"), expected.as_f64().unwrap(), 1e-5);
            }
        }
        let pooled = row(&results, "c.tables.pooled", json!({"metric": "oe_ratio", "groups": 5}));
        let limits = ["prediction_lower", "lower", "estimate", "upper", "prediction_upper"];
        assert!(limits.map(|field| number(pooled, field)).is_sorted(), "{pooled}");
        assert_eq!(at(&results, "analyses.c.tables.auc").as_array().unwrap().len(), 5 + 2);
    }
}

#[test]
fn each_metric_is_pooled_on_its_own_scale_as_in_metafor() {
    for (metric, expected) in from_r("pooling").as_object().unwrap() {
        let pairs = numbers(&expected["estimate"]).into_iter().zip(numbers(&expected["se"]));
        let mut centres: Vec<Estimate> = pairs.map(|(estimate, se)| Estimate::new(estimate, se, None)).collect();
        centres.push(Estimate::new(1.0, 0.0, None));
        let (used, pooled) = pool_metric(Metric::from_name(metric).unwrap(), &centres);
        let (mean, [low, high]) = pooled.map(|pooled| (pooled.mean, pooled.prediction)).unwrap();
        assert_eq!(used, centres.len() - 1);
        let found = [mean.estimate.unwrap(), mean.lower.unwrap(), mean.upper.unwrap(), low, high];
        found.into_iter().zip(numbers(&expected["pooled"])).for_each(|(found, value)| assert_near(found, value, 1e-5));
    }
}

#[test]
fn a_centre_that_is_one_cluster_still_has_intervals() {
    let results = visits(&format!("{BINARY}survey {{ cluster = centre }}\nmodel m = logistic()\n{LEFT_OUT}")).results();
    assert_eq!(row(&results, "c.tables.pooled", json!({"metric": "auc"}))["groups"], 5);
}

#[test]
fn a_centres_calibration_rows_do_not_calibrate_its_model() {
    let brier = |outcome: &str| {
        let lines = "split { calibration = person > 200 }\nprocedure { calibrate = sigmoid }\nmodel m = logistic()\n";
        let results = visits(&format!("outcome ill {{ positive = {outcome} }}\n{lines}{LEFT_OUT}")).results();
        ["1", "2"].map(|level| number(row(&results, "c.rows", json!({"level": level, "metric": "brier"})), "estimate"))
    };
    let (before, after) = (brier("y == 1"), brier("y == 1 or (centre == 1 and person > 200)"));
    assert!(before[0] == after[0] && before[1] != after[1], "{before:?} {after:?}");
}

#[test]
fn centres_that_cannot_be_left_out_are_refused() {
    let project = visits(&format!("{BINARY}model m = logistic()\nanalysis c = leave_one_out(by = sex)"));
    project.edit("a.study", "noise]", "sex]");
    project.refuse("run", "`sex` is a predictor");
    project.edit("a.study", "by = sex", "by = id > 0");
    project.refuse("run", "only one group");
}
