//! The analyses, through the binary.

mod explaining;
mod published;
mod reference;
mod refitting;
mod refusals;
mod selecting;

use serde_json::{Value, json};

use crate::project::at;

/// The rows of a table, such as `groups.rows`, that have these fields.
fn rows<'a>(results: &'a Value, table: &str, fields: Value) -> Vec<&'a Value> {
    let has_fields = |row: &&Value| fields.as_object().unwrap().iter().all(|(field, value)| row[field] == *value);
    at(results, &format!("analyses.{table}")).as_array().unwrap().iter().filter(has_fields).collect()
}

fn all_rows<'a>(results: &'a Value, analysis: &str) -> Vec<&'a Value> {
    rows(results, &format!("{analysis}.rows"), json!({}))
}

/// An analysis's only row with these fields.
#[track_caller]
fn row<'a>(results: &'a Value, analysis: &str, fields: Value) -> &'a Value {
    let found = rows(results, &format!("{analysis}.rows"), fields.clone());
    assert_eq!(found.len(), 1, "rows of {analysis} with {fields}");
    found[0]
}

/// Nothing is withheld, and intervals are quick.
const OPEN: &str = "study \"Test\" { data = public }\nintervals = bootstrap(replicates = 100)\n";
