//! The analyses, through the binary.

mod explaining;
mod published;
mod reference;
mod refitting;
mod refusals;
mod selecting;

use serde_json::{Value, json};

use crate::project::{only_row, rows};

fn all_rows<'a>(results: &'a Value, analysis: &str) -> Vec<&'a Value> {
    rows(results, &format!("{analysis}.rows"), json!({}))
}

/// An analysis's only row with these fields.
#[track_caller]
fn row<'a>(results: &'a Value, analysis: &str, fields: Value) -> &'a Value {
    only_row(results, &format!("{analysis}.rows"), fields)
}

/// Nothing is withheld, and intervals are quick.
const OPEN: &str = "study \"Test\" { data = public }\nintervals = bootstrap(replicates = 100)\n";
