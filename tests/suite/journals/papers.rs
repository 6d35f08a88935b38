//! The two diabetes studies against the figures that their papers print.

use serde_json::Value;

use crate::project::{Project, at, shared};

fn review(name: &str, status: i32) -> Value {
    shared("data/nhanes");
    let project = Project::experiment(name);
    project.succeed("run");
    project.succeed("bundle --to bundle.zip");
    let outcome = project.call("verify bundle.zip --json");
    assert_eq!(outcome.status, status, "{}{}", outcome.stdout, outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn the_temporal_study_matches_its_paper() {
    let review = review("diabetes_temporal", 0);
    assert_eq!(review["verdict"], "consistent");
    assert!(review["claims"].as_array().unwrap().len() > 30);
}

#[test]
#[ignore = "needs ../shared"]
fn the_screening_paper_has_another_cohort() {
    let review = review("diabetes_screening", 1);
    assert_eq!(
        ["verdict", "claims.0.value", "claims.0.found"].map(|path| at(&review, path)),
        ["differs", "8,057", "10,098"]
    );
    assert_eq!(review["problems"], serde_json::json!([]));
}
