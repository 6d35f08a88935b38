//! Boosting and forests. The checks that hold for every learner are in `learners`.

mod boosting;
mod forest;
mod model;

use prespec::kernels::Matrix;
use prespec::learn::{Fitted, Learner};
use prespec::schema::{Fallback, Settings, Value};
use serde::Deserialize;

use crate::learners::Table;
use crate::project::assert_all_near;

/// A learner with these settings, and its defaults for the rest.
fn learner<L: Learner>(given: &[(&str, f64)]) -> L {
    let defaults = L::DECLARATION.settings.iter().filter_map(|setting| match setting.fallback {
        Fallback::Number(number) => Some((setting.name, number)),
        _ => None,
    });
    let settings = defaults.chain(given.iter().copied()).map(|(name, number)| (name, Value::Number(number)));
    L::new(&settings.collect::<Settings>())
}

impl Table {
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
        assert_all_near(&table.fit::<L>(&settings).scores(&table.x), &self.scores, 1e-5);
    }
}
