//! Tables that people lay out and spell as they like: delimited text, fixed-width text and workbooks.
//! `layout` finds the table, `table` collects its rows, and `judge` gives each column its type.
//!
//! csv-nose cannot stand in: it knows a title only by its number of cells, which a spreadsheet pads to the table's, and
//! it has no footers, no runs of spaces, no workbooks, and no way to say that a type or a decimal mark is in doubt.

mod dates;
mod judge;
mod layout;
mod lines;
mod numbers;
mod table;
mod totals;

use std::borrow::Cow;

pub use dates::DateOrder;
pub use layout::{Layout, Row, SAMPLE_ROWS};
pub use lines::{Lines, Splitter, sample};
pub use numbers::Mark;
pub use table::Table;

/// The options that all these formats share.
pub const OPTIONS: &[&str] =
    &["columns", "keep", "text", "decimal", "dates", "latest_year", "header", "first_row", "last_row"];

/// A cell without its padding.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Text(&'a [u8]),
    /// Text in which a quotation mark is written twice.
    Quoted(&'a [u8]),
    /// Stored as a number, so its spelling is not in doubt.
    Number(f64),
}

impl<'a> Cell<'a> {
    /// The text as it stands in the file. A stored number has none.
    #[inline]
    fn raw(&self) -> &'a [u8] {
        match *self {
            Self::Text(text) | Self::Quoted(text) => text,
            Self::Number(_) => b"",
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Text([]) | Self::Quoted([]))
    }

    fn is_number(&self) -> bool {
        matches!(self, Self::Number(_)) || numbers::is_number(self.raw())
    }

    #[inline]
    fn text(&self) -> Cow<'a, [u8]> {
        match *self {
            Self::Number(number) if !number.is_nan() => number.to_string().into_bytes().into(),
            Self::Quoted(text) if text.contains(&b'"') => {
                let mut second = true;
                let once = |byte: &u8| {
                    second ^= *byte == b'"';
                    *byte != b'"' || second
                };
                text.iter().copied().filter(once).collect()
            }
            _ => self.raw().into(),
        }
    }
}
