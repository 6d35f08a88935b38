//! Faults that users have met in other tools, and the limits, through the real binary.

mod data;
mod keys;
#[cfg(unix)]
mod limits;
mod numbers;
mod options;
mod outputs;
mod pipes;
mod proxy;
#[cfg(unix)]
mod stopping;

use serde_json::Value;

use crate::project::{Project, records};

/// A public study of `data.csv` with these further lines.
fn study(lines: &str, data: impl AsRef<[u8]>) -> Project {
    Project::new(&format!("study {{ data = public }}\ndataset d {{ read \"data.csv\" }}\n{lines}"))
        .file("data.csv", data)
}

/// One column of `private/predictions.csv`, in the rows of one model.
fn predictions(project: &Project, model: &str, column: &str) -> Vec<String> {
    let rows = records(&project.read("out/private/predictions.csv"));
    rows.iter().filter(|row| row["model"] == model).map(|row| row[column].clone()).collect()
}

fn probabilities(project: &Project, model: &str) -> Vec<f64> {
    predictions(project, model, "probability").iter().map(|cell| cell.parse().unwrap()).collect()
}

fn finding<'a>(results: &'a Value, name: &str) -> Option<&'a str> {
    results["findings"].as_array().unwrap().iter().find(|finding| finding["name"] == name)?["message"].as_str()
}
