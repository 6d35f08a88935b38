//! Text as a cell of a CSV file.

use std::borrow::Cow;

/// Text for a CSV cell, with an apostrophe before whatever a spreadsheet would run as a formula.
pub fn guard_cell(text: &str) -> Cow<'_, str> {
    if text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// Text as one cell that a spreadsheet will not run. `csv` writes only whole records, and these cells serve many.
pub fn cell(text: &str) -> String {
    let text = if text.parse::<f64>().is_ok() { text.into() } else { guard_cell(text) };
    if text.contains([',', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_string() }
}
