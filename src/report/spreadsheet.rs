//! Tidy tables as CSV files.

use indexmap::IndexSet;
use serde_json::Value;

use crate::results::{Row, guard_cell};

/// One column for each field that any row has. Numbers keep every digit, and null is an empty cell.
pub(super) fn write(rows: &[Row]) -> csv::Result<Vec<u8>> {
    let fields: IndexSet<&String> = rows.iter().flat_map(Row::keys).collect();
    let mut bytes = Vec::new();
    if !fields.is_empty() {
        let mut writer = csv::Writer::from_writer(&mut bytes);
        writer.write_record(fields.iter().map(|field| guard_cell(field).into_owned()))?;
        for row in rows {
            writer.write_record(fields.iter().map(|field| match row.get(*field) {
                None | Some(Value::Null) => String::new(),
                Some(Value::String(text)) => guard_cell(text).into_owned(),
                Some(other) => other.to_string(),
            }))?;
        }
        writer.flush()?;
    }
    Ok(bytes)
}
