//! Boosting and forests. The checks that hold for every learner are in `learners`.

mod boosting;
mod forest;
mod model;
mod same_bits;

use prespec::kernels::{Matrix, Seed};
use prespec::learn::{Fitted, Learner, Training};
use prespec::schema::{Fallback, Settings, Value};
use prespec::stats::Outcome;
use rand::RngExt;
use serde::Deserialize;

/// A learner with these settings, and its defaults for the rest.
fn learner<L: Learner>(given: &[(&str, f64)]) -> L {
    let defaults = L::DECLARATION.settings.iter().filter_map(|setting| match setting.fallback {
        Fallback::Number(number) => Some((setting.name, number)),
        _ => None,
    });
    let settings = defaults.chain(given.iter().copied()).map(|(name, number)| (name, Value::Number(number)));
    L::new(&settings.collect::<Settings>())
}

struct Table {
    x: Matrix,
    outcome: Outcome,
    weight: Vec<f64>,
    person: Option<Vec<u32>>,
}

impl Table {
    fn new(x: Matrix, cases: Vec<bool>) -> Self {
        Self { weight: vec![1.0; cases.len()], x, outcome: Outcome::Binary(cases), person: None }
    }

    /// Weights that span 150-fold, and in turn a continuous, a five-level and two binary columns.
    fn simulated(rows: usize, columns: usize, seed: u64) -> Self {
        let mut random = Seed(seed).random();
        let x = Matrix::from_fn(rows, columns, |_, column| match column % 4 {
            0 => random.random_range(-2.0..2.0),
            1 => f64::from(random.random_range(0..5)),
            _ => f64::from(random.random_bool(0.3)),
        });
        let margin = |row: usize| x.column(0)[row] + 0.4 * x.column(1)[row] * x.column(2)[row] - 1.0;
        let cases = (0..rows).map(|row| random.random_bool(1.0 / (1.0 + (-margin(row)).exp()))).collect();
        let weight = (0..rows).map(|_| random.random_range(-3.5_f64..1.5).exp()).collect();
        Self { weight, ..Self::new(x, cases) }
    }

    fn training(&self) -> Training<'_> {
        let (person, seed) = (self.person.as_deref(), Seed(1));
        Training { x: &self.x, outcome: &self.outcome, weight: &self.weight, person, seed }
    }

    fn fit<L: Learner>(&self, settings: &[(&str, f64)]) -> L::Model {
        learner::<L>(settings).fit(&self.training()).unwrap()
    }
}

/// From `tests/expected/trees.py`.
#[derive(Deserialize)]
struct Expected {
    columns: Vec<Vec<f64>>,
    cases: Vec<bool>,
    weight: Vec<f64>,
    xgboost: Vec<Reference>,
    tree: Vec<Reference>,
}

#[derive(Deserialize)]
struct Reference {
    settings: std::collections::BTreeMap<String, f64>,
    scores: Vec<f64>,
}

impl Expected {
    fn read() -> (Table, Self) {
        let expected: Self = serde_json::from_str(include_str!("../expected/trees.json")).unwrap();
        let x =
            Matrix::from_fn(expected.cases.len(), expected.columns.len(), |row, column| expected.columns[column][row]);
        (Table { weight: expected.weight.clone(), ..Table::new(x, expected.cases.clone()) }, expected)
    }
}

impl Reference {
    fn assert_matched_by<L: Learner>(&self, table: &Table) {
        let settings: Vec<_> = self.settings.iter().map(|(name, &value)| (name.as_str(), value)).collect();
        assert_near(&table.fit::<L>(&settings).scores(&table.x), &self.scores, 1e-5);
    }
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (row, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "row {row} has {found}, not {expected}");
    }
}
