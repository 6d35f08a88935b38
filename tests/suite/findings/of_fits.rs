use prespec::audit::{self, Fit};
use prespec::results::{Analysis, Description, Model, Results};
use serde_json::{Value, json};

use super::{SILENT, messages};
use crate::cohorts::folder::{compile, completed};
use crate::project::Project;

const STUDY: &str = "scenario s = [age]\nmodel m = forest(depth = tune(1, 4, 8, none), min_leaf = tune(1, 5, 20))\nanalysis odds = odds_ratios(s)";

/// The messages of one finding, where the results are empty but for one field.
fn raised(name: &str, field: &str, value: Value, fit: Fit) -> Vec<String> {
    let mut results = json!({
        "format_version": 1, "software": "", "study": Description::default(), "sources": [],
        "flow": { "steps": [], "joins": [] }, "cohort": {}, "partitions": {}, "characteristics": Analysis::default(),
        "models": {}, "best": {}, "performance": {}, "curves": {}, "analyses": {}, "findings": [], "suppressed": [],
    });
    results[field] = value;
    let results: Results = serde_json::from_value(results).unwrap();
    let fit = Fit { scenario: "s".into(), model: "m".into(), ..fit };
    messages(&audit::of_fits(&compile(&completed(STUDY)), &results, &[fit]), name)
}

#[test]
fn separation() {
    let fit = Fit { separated: vec!["age".into()], ..Fit::default() };
    assert_eq!(
        raised("separation", "best", json!({}), fit),
        ["`m` in `s` has no finite coefficient for `age`, where the outcomes are separated"]
    );
    let of_odds = |separated: bool| {
        let mut analysis = json!(Analysis { kind: "odds_ratios".into(), ..Analysis::default() });
        analysis["rows"] = json!([{ "predictor": "sex" }, { "predictor": "age", "separated": separated }]);
        raised("separation", "analyses", json!({ "odds": analysis }), Fit::default())
    };
    assert_eq!(of_odds(true), ["`odds` has no finite odds ratio for `age`, where the outcomes are separated"]);
    assert_eq!(of_odds(false), SILENT);
}

#[test]
fn collapsed_probabilities() {
    let raised = |probability: &dyn Fn(f64) -> f64| {
        let probabilities = vec![("test".to_owned(), (0..=100).map(f64::from).map(probability).collect())];
        raised("collapsed_probabilities", "best", json!({}), Fit { probabilities, ..Fit::default() })
    };
    let flat = |top| {
        move |row| {
            if row == 100.0 {
                0.9
            } else if row == 99.0 {
                top
            } else {
                0.2
            }
        }
    };
    assert_eq!(raised(&flat(0.219)), ["on `test`, `m` in `s` gives nearly every row a probability close to 0.200"]);
    assert_eq!(raised(&flat(0.221)), SILENT);
    let extreme = |rows| move |row| if row < rows { 1.0 - 1e-7 } else { row / 200.0 };
    assert_eq!(raised(&extreme(51.0)), ["on `test`, `m` in `s` gives most rows a probability of all but 0 or 1"]);
    assert_eq!(raised(&extreme(50.0)), SILENT);
}

#[test]
fn miscalibration() {
    let raised = |metric: &str, [estimate, lower, upper]: [f64; 3]| {
        let metrics = json!({ metric: { "estimate": estimate, "lower": lower, "upper": upper } });
        raised("miscalibration", "performance", json!({ "test": { "s": { "m": metrics } } }), Fit::default())
    };
    assert_eq!(
        raised("slope", [0.79, 0.6, 0.98]),
        ["on `test`, `m` in `s` has a calibration slope of 0.79 (0.60 to 0.98)"]
    );
    assert_eq!(raised("oe_ratio", [1.26, 1.01, 1.5]).len(), 1);
    assert_eq!(raised("slope", [0.8, 0.7, 0.9]), SILENT);
    assert_eq!(raised("oe_ratio", [1.5, 1.0, 2.0]), SILENT);
}

#[test]
fn grid_edge() {
    let raised = |setting: &str, grid: Value, winner: usize| {
        let candidates = grid.as_array().unwrap().iter().enumerate();
        let mut model = json!(Model { tuning_score: Some(0.8), ..Model::default() });
        model["tuning"] = candidates
            .map(|(at, value)| json!({ "settings": { setting: value }, "score": if at == winner { 0.8 } else { 0.7 } }))
            .collect();
        raised("grid_edge", "models", json!({ "s": { "m": model } }), Fit::default())
    };
    assert_eq!(
        raised("min_leaf", json!([1, 5, 20]), 2),
        ["tuning chose `min_leaf = 20` for `m` in `s`, the largest of its candidates"]
    );
    assert_eq!(raised("min_leaf", json!([2, 5, 20]), 0).len(), 1);
    assert_eq!(raised("min_leaf", json!([1, 5, 20]), 1), SILENT);
    assert_eq!(raised("min_leaf", json!([1, 5, 20]), 0), SILENT);
    assert_eq!(raised("min_leaf", json!([5, 20]), 1), SILENT);
    assert_eq!(raised("depth", json!([1, 4, 8, "none"]), 2), SILENT);
}

#[test]
fn separation_in_time_is_of_a_hazard_ratio() {
    let rows: String =
        (0..200).map(|row| format!("{},{},{}\n", row % 2, 1 + row % 7, u8::from(row % 4 == 0))).collect();
    let study = "dataset d { read \"data.csv\" }\noutcome ill { time = t, event = y == 1, horizon = 6 }\nscenario s = [x]\n\
        model m = cox(c = 1)\nanalysis ratios = odds_ratios(s)\nintervals = bootstrap(replicates = 20)";
    let run = Project::new(study).file("data.csv", format!("x,t,y\n{rows}")).succeed("run");
    assert!(run.stderr.contains("`ratios` has no finite hazard ratio for `x`"), "{}", run.stderr);
}

/// A risk of 0.4 is right for 2 cases in 5, and twice too high for 1 in 5.
#[test]
fn a_variant_has_its_own_miscalibration() {
    let rows: String = (0..500).map(|row| format!("{},{}\n", [0.39, 0.41][row % 2], row % 5)).collect();
    let study = "dataset d { read \"data.csv\" }\noutcome ill { positive = y < 2 }\nmodel m = risk(p)\n\
        variant strict { outcome ill { positive = y < 1 } }\nanalysis again = refit(under = [strict])\n\
        study { data = public }";
    let results = Project::new(study).file("data.csv", format!("p,y\n{rows}")).results();
    let findings = results["findings"].as_array().unwrap();
    let found: Vec<_> = findings.iter().filter(|finding| finding["name"] == "miscalibration").collect();
    assert!(found.len() == 1 && found[0]["variant"] == "strict", "{found:?}");
    assert!(found[0]["message"].as_str().unwrap().contains("an O:E ratio of 0.50"), "{found:?}");
}
