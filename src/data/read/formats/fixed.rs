//! Fixed-width text: each column at the same characters of every line.

use std::ops::Range;

use memchr::{memchr2, memrchr2};

use super::Format;
use crate::data::read::text::{self, Cell, Lines, Splitter};
use crate::data::read::{Extent, Input, Request, Result, Sheet, options};

pub const FORMAT: Format = Format {
    name: "fixed",
    noun: "fixed-width text",
    extensions: &[],
    signature: None,
    options: &[text::OPTIONS, &["widths", "positions", "encoding"]],
    read,
};

fn read(input: &mut Input, request: Request, extent: Extent) -> Result<Sheet> {
    if request.options.spans.is_empty() {
        return Err(options::bad("format", "needs `positions` or `widths`", "positions = { id: [1, 6], died: 16 }"));
    }
    Lines::new(input, request)?.read(&Spans(&request.options.spans), request, extent)
}

struct Spans<'a>(&'a [Range<usize>]);

impl Splitter for Spans<'_> {
    fn decimal_points_are_usual(&self) -> bool {
        true
    }

    fn last_row_end(&self, bytes: &[u8]) -> Option<usize> {
        memrchr2(b'\n', b'\r', bytes)
    }

    fn split<'a>(&self, bytes: &'a [u8], cells: &mut Vec<Cell<'a>>) -> Option<usize> {
        let line = &bytes[..memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())];
        let wide = str::from_utf8(line).ok().filter(|line| !line.is_ascii());
        let starts: Option<Vec<usize>> = wide.map(|line| line.char_indices().map(|(start, _)| start).collect());
        // Editors and exports drop the blanks at the end of a line.
        let offset = |place: usize| match &starts {
            Some(starts) => starts.get(place).copied().unwrap_or(line.len()),
            None => place.min(line.len()),
        };
        cells.extend(self.0.iter().map(|span| Cell::Text(line[offset(span.start)..offset(span.end)].trim_ascii())));
        // A line with text only outside the columns is still a row, with every value missing.
        if cells.iter().all(Cell::is_empty) && !line.trim_ascii().is_empty() {
            cells[0] = Cell::Number(f64::NAN);
        }
        Some(line.len())
    }
}
