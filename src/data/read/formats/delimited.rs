//! CSV and its relatives: cells between delimiters, in quotes where they hold one.
//! The csv crate accepts a quotation mark that is left open, and its reader cannot be divided among threads.

use std::collections::BTreeMap;

use memchr::{memchr, memchr3, memrchr2};

use super::Format;
use crate::data::read::text::{self, Cell, Lines, Splitter};
use crate::data::read::{Extent, Input, Request, Result, Sheet};

pub const FORMAT: Format = Format {
    name: "delimited",
    noun: "delimited text",
    extensions: &["csv", "tsv"],
    signature: None,
    options: &[text::OPTIONS, &["delimiter", "encoding"]],
    read,
};

fn read(input: &mut Input, request: Request, extent: Extent) -> Result<Sheet> {
    let lines = Lines::new(input, request)?;
    let start = lines.start();
    let stated = match start {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, b'\r' | b'\n', ..] => Some(*delimiter),
        _ => None,
    };
    let delimiter = request.options.delimiter.or(stated).unwrap_or_else(|| find_delimiter(start));
    lines.read(&Delimiter(delimiter), request, extent)
}

/// The delimiter that gives the most rows one number of cells. Commas also occur inside numbers, so
/// they lose a tie. Spaces count only where nothing else divides the rows.
fn find_delimiter(start: &[u8]) -> u8 {
    let agreement = |delimiter| {
        let mut widths: BTreeMap<usize, usize> = BTreeMap::new();
        for row in text::sample(start, &Delimiter(delimiter)) {
            *widths.entry(row.cells.len()).or_default() += 1;
        }
        let rows: usize = widths.values().sum();
        (widths.split_off(&2).into_values().max().unwrap_or(0), rows)
    };
    let best = b",|;\t".iter().map(|&delimiter| (agreement(delimiter).0, delimiter)).max_by_key(|best| best.0);
    match (best, agreement(b' ')) {
        (Some((agreeing, delimiter)), (_, rows)) if agreeing > 1 || agreeing * 2 >= rows => delimiter,
        (_, (agreeing, rows)) if agreeing * 10 >= rows * 9 => b' ',
        _ => b',',
    }
}

/// A space stands for any run of spaces.
struct Delimiter(u8);

/// The position of the quote that closes the one at `open`.
#[inline]
fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

#[inline]
fn past_spaces(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at) == Some(&b' ') {
        at += 1;
    }
    at
}

impl Delimiter {
    #[inline]
    fn ends_cell(&self, byte: u8) -> bool {
        byte == self.0 || byte == b'\n' || byte == b'\r'
    }

    /// A bit for each of the first 64 bytes that ends a cell, as does the end of the text.
    /// Written without branches, so that it compiles to vector instructions.
    #[inline]
    fn cell_ends(&self, bytes: &[u8]) -> u64 {
        let Some(chunk) = bytes.first_chunk::<64>() else {
            let mut padded = [b'\n'; 64];
            padded[..bytes.len()].copy_from_slice(bytes);
            return self.cell_ends(&padded);
        };
        let mut flags = [0; 64];
        for (flag, &byte) in flags.iter_mut().zip(chunk) {
            *flag = u8::from(byte == self.0) | u8::from(byte == b'\n') | u8::from(byte == b'\r');
        }
        // The product gathers eight flags in its top byte.
        let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gathered(eight))
    }

    /// Adds a run of cells that need no care, each followed by the delimiter, and gives the position after it.
    #[inline]
    fn bare_cells<'a>(&self, bytes: &'a [u8], mut at: usize, cells: &mut Vec<Cell<'a>>) -> usize {
        let mut base = at;
        loop {
            let mut ends = self.cell_ends(&bytes[base..]);
            while ends != 0 {
                let end = base + ends.trailing_zeros() as usize;
                ends &= ends - 1;
                let cell = &bytes[at..end];
                let needs_care = |byte: Option<&u8>| byte.is_some_and(|&byte| byte <= b'"');
                if bytes.get(end) != Some(&self.0) || needs_care(cell.first()) || needs_care(cell.last()) {
                    return at;
                }
                cells.push(Cell::Text(cell));
                at = end + 1;
            }
            base += 64;
        }
    }
}

impl Splitter for Delimiter {
    fn decimal_points_are_usual(&self) -> bool {
        self.0 == b','
    }

    fn last_row_end(&self, bytes: &[u8]) -> Option<usize> {
        let (mut end, mut at) = (None, 0);
        loop {
            let quote = memchr(b'"', &bytes[at..]).map(|found| at + found);
            end = memrchr2(b'\n', b'\r', &bytes[at..quote.unwrap_or(bytes.len())]).map(|found| at + found).or(end);
            let Some(quote) = quote else { return end };
            // A quote inside a cell, as in 5'11", is only a character.
            let before = bytes[..quote].iter().rfind(|&&byte| byte != b' ' || self.0 == b' ');
            let opens = before.is_none_or(|&byte| self.ends_cell(byte));
            let Some(close) = (if opens { closing_quote(bytes, quote) } else { Some(quote) }) else { return end };
            at = close + 1;
        }
    }

    fn split<'a>(&self, bytes: &'a [u8], cells: &mut Vec<Cell<'a>>) -> Option<usize> {
        let mut at = past_spaces(bytes, 0);
        loop {
            if self.0 != b' ' && bytes.get(at) != Some(&b'"') {
                let after = self.bare_cells(bytes, at, cells);
                at = past_spaces(bytes, after);
            }
            if bytes.get(at) == Some(&b'"') {
                let close = closing_quote(bytes, at)?;
                cells.push(Cell::Quoted(bytes[at + 1..close].trim_ascii()));
                at = if self.0 == b' ' { close + 1 } else { past_spaces(bytes, close + 1) };
                if bytes.get(at).is_some_and(|&byte| !self.ends_cell(byte)) {
                    return None;
                }
            } else {
                let end = memchr3(self.0, b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length);
                cells.push(Cell::Text(bytes[at..end].trim_ascii_end()));
                at = end;
            }
            if bytes.get(at) != Some(&self.0) {
                return Some(at);
            }
            at = past_spaces(bytes, at + 1);
            if self.0 == b' ' && bytes.get(at).is_none_or(|&byte| self.ends_cell(byte)) {
                return Some(at);
            }
        }
    }
}
