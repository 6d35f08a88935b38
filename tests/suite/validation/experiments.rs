//! The experiments on public data, against `tests/expected/validation/experiments.R`.

use std::fs;

use serde_json::json;

use super::row;
use crate::project::{Project, assert_near, number, repository, shared};

#[test]
#[ignore = "needs ../shared"]
fn each_hospital_left_out_has_the_auc_of_r() {
    let project = Project::experiment("uci_hospitals");
    project.run(&format!("--set data={}", shared("data/clinical").display()));
    let results = project.json("out/results.json");
    for (hospital, auc) in
        [("Cleveland", 0.869056), ("Budapest", 0.887445), ("Switzerland", 0.716304), ("Long Beach", 0.748651)]
    {
        let found = row(&results, "hospitals.rows", json!({ "model": "logistic", "level": hospital, "metric": "auc" }));
        assert_near(number(found, "estimate"), auc, 1e-5);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_saved_model_does_in_a_later_survey_as_in_r() {
    let study = |name: &str| fs::read_to_string(repository("experiments/external_test").join(name)).unwrap();
    let project = Project::new(&study("external_test.study")).file("development.study", study("development.study"));
    project.succeed("run development.study");
    project.run("a.study");
    let results = project.json("out/results.json");
    assert_near(number(&results, "performance.cv.given.earlier.auc.estimate"), 0.829034, 1e-5);
}

#[test]
#[ignore = "needs ../shared"]
fn the_mortality_files_give_the_events_and_the_risk_of_r() {
    let project = Project::experiment("mortality");
    project.run("");
    let report = project.read("out/report.md");
    for words in ["3,473 participants (153 events)", "| 3,621 | 132 | 2.6% |"] {
        assert!(report.contains(words), "{words}");
    }
}
