//! An analysis's result: tidy tables, and how to show them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Chart, View};

/// Fields hold text, numbers, logicals or null. `partition`, `scenario`, `model`, `against` and `variant`
/// hold names, which the report shows by their labels. `reason` says why a row's figures are null.
pub type Row = IndexMap<String, serde_json::Value>;

pub fn number(row: &Row, field: &str) -> Option<f64> {
    row.get(field)?.as_f64()
}

pub fn text<'a>(row: &'a Row, field: &str) -> Option<&'a str> {
    row.get(field)?.as_str()
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Analysis {
    /// The function that the study called, such as `compare`.
    pub kind: String,
    pub title: String,
    /// Plain sentences for the methods section.
    pub method: String,
    /// Written to `tables/NAME.csv`.
    pub rows: Vec<Row>,
    /// Further tidy tables, each written to `tables/NAME.KEY.csv`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub tables: IndexMap<String, Vec<Row>>,
    pub views: Vec<View>,
    pub charts: Vec<Chart>,
}

impl Analysis {
    /// Its `rows`, and then its further tables.
    pub fn every_table(&mut self) -> impl Iterator<Item = &mut Vec<Row>> {
        [&mut self.rows].into_iter().chain(self.tables.values_mut())
    }
}
