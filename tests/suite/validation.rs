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

use crate::project::{Project, at};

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

/// The only row with these fields in a table such as `size.rows`.
#[track_caller]
fn row<'a>(results: &'a Value, table: &str, fields: Value) -> &'a Value {
    let has_fields = |row: &&Value| fields.as_object().unwrap().iter().all(|(field, value)| row[field] == *value);
    let found: Vec<_> =
        at(results, &format!("analyses.{table}")).as_array().unwrap().iter().filter(has_fields).collect();
    assert_eq!(found.len(), 1, "rows of {table} with {fields}");
    found[0]
}

/// One column of the last run's `predictions.csv`.
fn predicted(project: &Project, column: &str) -> Vec<String> {
    let text = project.read("out/private/predictions.csv");
    let position = text.lines().next().unwrap().split(',').position(|name| name == column).unwrap();
    text.lines().skip(1).map(|line| line.split(',').nth(position).unwrap().to_owned()).collect()
}
