//! Using a finished model: its file, `predict`, `saved` and the calculator.

mod calculator;
mod files;
mod predict;
mod saved;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::project::{Project, assert_near, records, repository};

/// Between them they fit every learner, with splines, interactions, both imputations, selection and calibration.
const STUDIES: [&str; 3] = ["binary", "survival", "competing"];

type Row = BTreeMap<String, String>;
/// By the rows' ids.
type Probabilities = BTreeMap<String, f64>;

fn fixture(name: &str) -> PathBuf {
    repository("tests/expected/models").join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn probabilities(csv: &str, id: &str) -> Probabilities {
    records(csv).iter().map(|row| (row[id].clone(), row["probability"].parse().unwrap())).collect()
}

/// From a run's `predictions.csv`.
fn by_model(csv: &str) -> BTreeMap<String, Probabilities> {
    let mut models = BTreeMap::<_, Probabilities>::new();
    for row in records(csv) {
        models.entry(row["model"].clone()).or_default().insert(row["id"].clone(), row["probability"].parse().unwrap());
    }
    models
}

/// One of `STUDIES` after its run, with each model's probabilities for the test rows.
fn fitted(study: &str) -> (Project, BTreeMap<String, Probabilities>) {
    let project = Project::new(&text(&format!("{study}.study"))).file("rows.csv", text("rows.csv"));
    project.run("");
    let expected = by_model(&project.read("out/private/predictions.csv"));
    (project, expected)
}

/// A folder with the rows, and one of the committed models as `m.model`.
fn with_model(name: &str, study: &str) -> Project {
    let model = fs::read(fixture(&format!("version_1/all.{name}.model"))).unwrap();
    Project::new(study).file("rows.csv", text("rows.csv")).file("m.model", model)
}

fn pinned(name: &str) -> Probabilities {
    by_model(&text("version_1/predictions.csv")).remove(name).unwrap()
}

#[track_caller]
fn assert_agree(name: &str, found: &Probabilities, expected: &Probabilities, tolerance: f64) {
    assert_eq!(expected.len(), 40);
    let gap = expected.iter().map(|(id, expected)| (found[id] - expected).abs()).max_by(f64::total_cmp).unwrap();
    println!("{name}: {gap:e}");
    assert_near(gap, 0.0, tolerance);
}

/// The simulated rows as finished predictors, worked out here and not by the study's rules. A gap is empty.
fn finished(row: &Row) -> [(&'static str, String); 5] {
    let dose: f64 = row["DOSE"].parse().unwrap();
    let smoker = match row["SMOKES"].as_str() {
        "Y" => "Yes",
        "N" => "No",
        _ => "",
    };
    [
        ("age", row["AGE"].clone()),
        ("sex", if row["SEX"] == "1" { "male" } else { "female" }.to_owned()),
        ("ln(dose)", if dose < 0.0 { String::new() } else { (dose / 1000.0).ln().to_string() }),
        ("smoker", smoker.to_owned()),
        ("colour", row["colour"].clone()),
    ]
}
