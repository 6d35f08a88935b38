//! Where the table starts and what its columns are, judged from the first rows.

use std::collections::BTreeMap;

use encoding_rs::Encoding;

use super::Cell;
use super::numbers::{self, Mark};
use crate::data::read::encoding::decode;
use crate::data::read::error::excerpt;
use crate::data::read::{Cause, Request, Result, options};

pub const SAMPLE_ROWS: usize = 200;

/// A row that is not empty, with its number in the file.
pub struct Row<'a> {
    pub number: usize,
    pub cells: Vec<Cell<'a>>,
}

impl Row<'_> {
    fn filled(&self) -> impl Iterator<Item = &Cell<'_>> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// The cells decide the type.
    Judged,
    Key,
    Text,
}

pub struct Layout {
    /// Empty for a column with no name.
    pub names: Vec<String>,
    pub first_named: usize,
    /// The wanted columns' positions.
    pub wanted: Vec<(usize, Reading)>,
    pub first_row: usize,
    /// The numbers of cells that a row may have: the header's, or with the blank cells that rows usually end in.
    pub widths: [usize; 2],
    pub mark: Option<Mark>,
    /// Whether the mark is only the usual one, with nothing in the first rows to show it.
    pub mark_is_assumed: bool,
    pub encoding: Option<&'static Encoding>,
    pub titles: Vec<(usize, String)>,
}

impl Layout {
    /// `usual_mark` holds where neither the options nor the sample tell the decimal mark.
    pub fn new(
        sample: &[Row],
        usual_mark: Option<Mark>,
        encoding: Option<&'static Encoding>,
        request: Request,
    ) -> Result<Self> {
        let options = request.options;
        let header = find_header(sample, request)?;
        let below = header.map_or(1 + usize::from(sample.first().is_some_and(states_delimiter)), |row| row.number + 1);
        let first_row = options.first_row.unwrap_or(below);
        let names =
            options.columns.clone().or(header.map(|row| texts(row.cells.iter(), encoding))).ok_or(Cause::Empty)?;
        // A name that wraps in its cell is still typed on one line.
        let names: Vec<String> = names.iter().map(|name| name.replace('\n', " ")).collect();
        let names = request.respelled(&names)?;
        if let Some(name) = options.text.iter().find(|name| !names.contains(name)) {
            return Err(options::bad("text", format!("names {name:?}, which is no column"), "text = [\"postcode\"]"));
        }
        let reading = |name| match name {
            _ if options.text.contains(name) || request.wanted.text.contains(name) => Reading::Text,
            _ if request.wanted.keys.contains(name) => Reading::Key,
            _ => Reading::Judged,
        };
        let wanted = request.positions(&names)?.into_iter().map(|at| (at, reading(&names[at]))).collect();

        let body =
            || sample.iter().filter(|row| (first_row..=options.last_row.unwrap_or(usize::MAX)).contains(&row.number));
        let votes = body().flat_map(|row| row.cells.iter().take(1000)).map(Cell::raw);
        let shown = options.decimal.or_else(|| numbers::vote(votes));
        let (mark, mark_is_assumed) = (shown.or(usual_mark), shown.is_none());
        let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        for row in body().filter(|row| row.cells.get(named..).is_some_and(|rest| rest.iter().all(Cell::is_empty))) {
            *counts.entry(row.cells.len()).or_default() += 1;
        }
        let usual = counts.into_iter().find(|(_, count)| count * 2 > body().count()).map(|(width, _)| width);
        let widths = [names.len(), usual.unwrap_or(names.len())];
        let above = sample.iter().take_while(|row| header.is_some_and(|header| row.number < header.number));
        let titles = above.map(|row| (row.number, excerpt(&texts(row.filled(), encoding).join(" "), 80))).collect();
        let first_named = names.iter().position(|name| !name.is_empty()).unwrap_or(0);
        Ok(Self { names, first_named, wanted, first_row, widths, mark, mark_is_assumed, encoding, titles })
    }
}

/// Excel's line `sep=;`.
fn states_delimiter(row: &Row) -> bool {
    row.number == 1 && row.cells[0].raw().eq_ignore_ascii_case(b"sep=")
}

pub fn texts<'a>(cells: impl Iterator<Item = &'a Cell<'a>>, encoding: Option<&'static Encoding>) -> Vec<String> {
    let texts: Vec<_> = cells.map(Cell::text).collect();
    decode(&texts.iter().map(|text| &**text).collect::<Vec<_>>(), encoding)
}

/// The fullest row above the first numbers. A wrong choice cannot pass unseen: the study's
/// columns are then not found.
fn find_header<'a>(sample: &'a [Row<'a>], request: Request) -> Result<Option<&'a Row<'a>>> {
    let options = request.options;
    if let Some(number) = options.header {
        let fault =
            || options::bad("header", format!("names row {number}, which is empty or too far down"), "header = 3");
        return sample.iter().find(|row| row.number == number).map(Some).ok_or_else(fault);
    }
    if options.columns.is_some() {
        return Ok(None);
    }
    let end = options.first_row.unwrap_or(usize::MAX);
    let mut fullness: Vec<usize> = sample.iter().map(|row| row.filled().count()).collect();
    fullness.sort_unstable();
    // One overfull row must not raise the bar.
    let full = *fullness.get(fullness.len().saturating_sub(1 + fullness.len() / 10)).ok_or(Cause::Empty)?;
    // A data frame's row numbers stand under an empty first cell.
    let width =
        |row: &Row| row.filled().count() + usize::from(row.cells[0].is_empty() && row.filled().count() + 1 == full);
    let wide: Vec<&Row> = sample.iter().filter(|row| row.number < end && width(row) * 2 > full).collect();
    let above_data = wide.iter().position(|row| row.filled().any(Cell::is_number)).map_or(&wide[..], |at| &wide[..at]);
    let fullest = above_data.iter().min_by_key(|row| full.saturating_sub(width(row)));
    let header = fullest.or(wide.first()).copied().unwrap_or(&sample[0]);
    let is_value = |cell: &Cell| cell.is_number() || matches!(cell.raw(), b"?" | b"." | b"NA" | b"NaN");
    if header.filled().all(is_value) { Err(Cause::NoHeader.at(header.number)) } else { Ok(Some(header)) }
}
