//! Multiple imputation.

use serde_json::{Value, json};

use super::{BINARY, OPEN, from_r, predicted, row};
use crate::project::{Project, assert_near, number};

fn gaps(lines: &str) -> Project {
    let start =
        "dataset people { read \"data.csv\" }\nvariables { smoker = smoker == 1 }\nscenario all = [a, b, smoker]\n";
    Project::new(&format!("{OPEN}{start}{lines}")).file("data.csv", include_str!("../../expected/validation/gaps.csv"))
}

/// The greatest distance of a coefficient from that of mice, in its standard errors.
fn distance(results: &Value, expected: &Value) -> f64 {
    let distance = |(name, pooled): (&String, &Value)| {
        let found = number(results, &format!("models.all.m.coefficients.{name}"));
        (found - number(pooled, "estimate")).abs() / number(pooled, "se")
    };
    expected.as_object().unwrap().iter().map(distance).fold(0.0, f64::max)
}

#[test]
fn pooled_coefficients_are_those_of_mice_where_the_median_fails() {
    let follow_up = "outcome ill { time = time, event = time > 0, horizon = 5 }\n";
    for (kind, outcome, model) in [("binary", BINARY, "logistic"), ("cox", follow_up, "cox")] {
        let run = |impute: &str| {
            gaps(&format!("{outcome}procedure {{ impute = {impute}, outer_folds = 2 }}\nmodel m = {model}()")).results()
        };
        let expected = from_r(&format!("imputed.{kind}"));
        let [chained, median] = ["multiple(m = 50)", "median_mode"].map(|impute| distance(&run(impute), &expected));
        assert!(chained < 0.25 && median > 0.25, "{kind}: chained {chained}, median {median}");
    }
}

#[test]
fn predicting_a_row_never_uses_its_outcome() {
    let lines = "procedure { impute = multiple(m = 3) }\nmodel m = logistic()\n";
    let reversed = "outcome ill { positive = if time > 8 then y == 0 else y == 1 }\n";
    let [(risks, outcomes), (other_risks, other_outcomes)] = [BINARY, reversed].map(|outcome| {
        let project = gaps(&format!("{outcome}{lines}split {{ test late = time > 8 }}"));
        project.run("");
        (predicted(&project, "probability"), predicted(&project, "outcome"))
    });
    assert!(risks == other_risks && outcomes.iter().zip(other_outcomes).all(|(one, other)| *one != other));

    // Inside a resampling, reversing the held-out outcomes only mirrors the AUC.
    let [auc, other_auc] = [BINARY, reversed].map(|outcome| {
        let project = gaps(&format!("{outcome}{lines}analysis c = leave_one_out(by = time > 8)"));
        number(row(&project.results(), "c.rows", json!({"level": "true", "metric": "auc"})), "estimate")
    });
    assert_near(auc, 1.0 - other_auc, 1e-9);
}
