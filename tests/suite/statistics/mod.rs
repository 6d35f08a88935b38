//! Metrics, intervals and tests, against R (`tests/expected/statistics.R`) and against their naive definitions.

mod bootstrap;
mod curves;
mod definitions;
mod inference;
mod metrics;
mod planning;
mod reference;
mod shap;

use std::sync::LazyLock;

use prespec::kernels::{Random, Seed, expit};
use prespec::stats::{Outcome, Predictions, Resampling, Status};
use rand::RngExt;
use serde_json::Value;

use crate::project::numbers;

static R: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../expected/statistics.json")).unwrap());

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// A column of R's simulated rows.
fn column(name: &str) -> Vec<f64> {
    numbers(&R["rows"][name])
}

fn binary() -> Outcome {
    Outcome::Binary(column("case").iter().map(|&case| case == 1.0).collect())
}

/// `second` is what the second kind of event counts as.
fn followed(prefix: &str, second: Status) -> Outcome {
    let status = column(&format!("{prefix}status"))
        .into_iter()
        .map(|code| [Status::Censored, Status::Event, second][code as usize]);
    Outcome::TimeToEvent { time: column(&format!("{prefix}time")), status: status.collect(), horizon: 5.0 }
}

fn design(replicates: usize) -> Resampling {
    let cluster = column("cluster").iter().map(|&cluster| cluster as u32).collect();
    Resampling { cluster, strata: vec![3; 8], rao_wu: true, replicates, seed: Seed(1) }
}

fn cases(values: &[u8]) -> Outcome {
    Outcome::Binary(values.iter().map(|&value| value == 1).collect())
}

fn risks(values: &[f64], threshold: f64) -> Predictions {
    let flagged = Some(values.iter().map(|&value| value >= threshold).collect());
    Predictions { values: values.to_vec(), probabilities: true, flagged }
}

/// Risks, weights and an outcome that follows the risks, with ties and zero weights throughout.
fn simulate(random: &mut Random, rows: usize, timed: bool) -> (Outcome, Predictions, Vec<f64>) {
    let risk: Vec<f64> = (0..rows).map(|_| expit(f64::from(random.random_range(-6..4)) / 2.0)).collect();
    let weight = (0..rows).map(|_| f64::from(random.random_range(0..5)) * 0.7).collect();
    let cases: Vec<bool> = risk.iter().map(|&risk| random.random_bool(risk)).collect();
    let follow = |&case: &bool| match (case, random.random_range(0..4), f64::from(random.random_range(1..=6))) {
        (_, 0, time) => (time, Status::Censored),
        (true, _, time) => (time, Status::Event),
        (false, 1, time) => (time, Status::Competing),
        _ => (6.0, Status::Censored),
    };
    let (time, status) = cases.iter().map(follow).unzip();
    let outcome = if timed { Outcome::TimeToEvent { time, status, horizon: 6.0 } } else { Outcome::Binary(cases) };
    (outcome, risks(&risk, 0.5), weight)
}
