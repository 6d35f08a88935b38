//! Resampling, imputation, time to event and registry data, through the binary.
//! `tests/expected/validation/make.R` made the data and the values of the ordinary tests.

mod bootstrap;
mod centres;
mod clinical;
mod experiments;
mod imputation;
mod persons;
mod registry;
mod testing;

use serde_json::Value;

use crate::project::{Project, at, only_row as row, records};

const OPEN: &str = "study \"Test\" { data = public }\n";
const BINARY: &str = "outcome ill { positive = y == 1 }\n";
const COMPETING: &str = "outcome ill { time = time, event = status == 1, competing = status == 2, horizon = 5 }\n";
const CENTRES: &str = include_str!("../expected/validation/centres.csv");

/// Two visits a person, in five centres.
fn visits(lines: &str) -> Project {
    let start = "dataset visits { read \"data.csv\", id = id, person = person }\nscenario all = [a, b, noise]\n";
    Project::new(&format!("{OPEN}{start}{lines}")).file("data.csv", CENTRES)
}

fn from_r(path: &str) -> Value {
    at(&serde_json::from_str(include_str!("../expected/validation/expected.json")).unwrap(), path).clone()
}

/// One column of the last run's `predictions.csv`.
fn predicted(project: &Project, column: &str) -> Vec<String> {
    records(&project.read("out/private/predictions.csv")).iter().map(|row| row[column].clone()).collect()
}
