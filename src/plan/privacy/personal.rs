//! Tables of single participants.

use super::censor::{Censor, Change};
use super::ledger::Rank;
use super::place;
use crate::results::{Analysis, Results, Row};

/// Moves each table of single participants, with its views and charts, to where only `private/` gets it.
pub fn set_aside(results: &mut Results, censor: &mut Censor) {
    let is_personal =
        |rows: &[Row]| rows.iter().any(|row| ["row", "id", "person"].iter().any(|&field| row.contains_key(field)));
    for (name, analysis) in &mut results.analyses {
        let mut private = Analysis { kind: analysis.kind.clone(), title: analysis.title.clone(), ..Default::default() };
        private.tables = analysis.tables.extract_if(.., |_, rows| is_personal(rows)).collect();
        if is_personal(&analysis.rows) {
            private.rows = std::mem::take(&mut analysis.rows);
        }
        let is_moved = |table: &Option<String>| {
            table.as_ref().map_or(!private.rows.is_empty(), |table| private.tables.contains_key(table))
        };
        private.views = analysis.views.extract_if(.., |view| is_moved(&view.table)).collect();
        private.charts = analysis.charts.extract_if(.., |chart| is_moved(&chart.table)).collect();
        if !private.rows.is_empty() || !private.tables.is_empty() {
            censor.visit(place(name), Rank::Analysis);
            censor.note(Change::Moved);
            results.private.insert(name.clone(), private);
        }
    }
}
