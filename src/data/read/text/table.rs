//! Collects a table's rows, and tells them from the totals and notes below it.

use std::mem;

use super::judge::{self, Habits};
use super::layout::{self, Layout, Reading};
use super::{Cell, numbers, totals};
use crate::data::read::cells::Cells;
use crate::data::read::error::excerpt;
use crate::data::read::{Cause, Request, Result, Sheet};

const TOTALS: [&str; 12] =
    ["total", "totals", "grand total", "sum", "mean", "average", "median", "sd", "count", "summe", "gesamt", "totaal"];

pub struct Table<'a> {
    layout: &'a Layout,
    columns: Vec<Collected>,
    pub rows: usize,
    /// The number of the last row that is surely data.
    last_sure: usize,
    /// The rows since then.
    tail: Vec<Doubtful>,
    /// Whether a word such as `total` starts some row of data, and so is a level.
    totals_are_data: bool,
    /// The first row with another number of cells than the table has columns, and that number.
    ragged: Option<(usize, usize)>,
    /// The number of the first row that has numbers, but nothing in the first column.
    unlabelled: Option<usize>,
    /// The last row of any other kind: how many rows reach down to it, and its number.
    labelled: usize,
    last_labelled: usize,
}

#[derive(Default)]
pub struct Collected {
    pub cells: Cells,
    /// The first row of each of the first few distinct numbers: enough to name one that is no missing code.
    pub numbers: Vec<(f64, usize)>,
    pub habits: Habits,
    /// As in `Sheet::padded`.
    pub padded: Vec<(f64, usize)>,
}

impl Collected {
    #[inline]
    fn note_number(&mut self, number: f64, row: usize) {
        if self.numbers.len() < 4 && !self.numbers.iter().any(|known| known.0.to_bits() == number.to_bits()) {
            self.numbers.push((number, row));
        }
    }
}

/// A row that is a footer if no data follow it.
struct Doubtful {
    row: usize,
    /// Its cells, with tabs between them.
    text: Vec<u8>,
    is_total: bool,
}

impl<'a> Table<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let columns = layout.wanted.iter().map(|_| Collected::default()).collect();
        Self {
            layout,
            columns,
            rows: 0,
            last_sure: 0,
            tail: Vec::new(),
            totals_are_data: false,
            ragged: None,
            unlabelled: None,
            labelled: 0,
            last_labelled: 0,
        }
    }

    pub fn reserve(&mut self, rows: usize) {
        if Sheet::check_size(rows, self.columns.len()).is_ok() {
            self.columns.iter_mut().for_each(|column| column.cells.reserve(rows));
        }
    }

    pub fn push(&mut self, row: usize, cells: &[Cell]) {
        let Some(first) = cells.iter().find(|cell| !cell.is_empty()) else { return };
        let layout = self.layout;
        let spills = cells.iter().skip(layout.names.len()).any(|cell| !cell.is_empty());
        if spills || !layout.widths.contains(&cells.len()) {
            self.ragged.get_or_insert((row, cells.len()));
        }
        let label = first.raw().strip_suffix(b":").unwrap_or(first.raw());
        let is_total = TOTALS.iter().any(|word| label.eq_ignore_ascii_case(word.as_bytes()));
        if is_total || is_sparse_text(cells, layout.names.len()) {
            let filled: Vec<_> = cells.iter().filter(|cell| !cell.is_empty()).map(Cell::raw).collect();
            self.tail.push(Doubtful {
                row,
                text: if is_total { label.to_vec() } else { filled.join(&b'\t') },
                is_total,
            });
        } else {
            self.confirm(row);
            if cells.get(layout.first_named).is_none_or(Cell::is_empty) && cells.iter().any(Cell::is_number) {
                self.unlabelled.get_or_insert(row);
            } else {
                (self.labelled, self.last_labelled) = (self.rows + 1, row);
            }
        }
        self.rows += 1;
        for (&(position, reading), column) in layout.wanted.iter().zip(&mut self.columns) {
            let cell = cells.get(position).unwrap_or(&Cell::Text(b""));
            let number = match (reading, cell) {
                (Reading::Text, _) => None,
                (_, Cell::Number(number)) => Some(*number),
                (Reading::Key, _) => numbers::whole(cell.raw()),
                (Reading::Judged, _) => numbers::plain(cell.raw(), layout.mark),
            };
            match number {
                Some(number) => {
                    column.note_number(number, row);
                    column.cells.push_number(number);
                    if let zeros @ 1.. = numbers::leading_zeros(cell.raw()) {
                        column.padded.push((number, zeros));
                    }
                }
                None => column.cells.push_text(&cell.text(), row),
            }
        }
    }

    /// Takes everything up to this row as data.
    #[inline]
    fn confirm(&mut self, row: usize) {
        self.last_sure = row;
        self.totals_are_data |= self.tail.iter().any(|doubtful| doubtful.is_total);
        self.tail.clear();
    }

    /// Adds rows that were numbered from `offset`.
    pub fn append(&mut self, other: Self, offset: usize) -> Result<()> {
        if other.labelled > 0 {
            (self.labelled, self.last_labelled) = (self.rows + other.labelled, other.last_labelled + offset);
        }
        self.unlabelled = self.unlabelled.or(other.unlabelled.map(|row| row + offset));
        self.rows += other.rows;
        Sheet::check_size(self.rows, self.columns.len())?;
        for (column, more) in self.columns.iter_mut().zip(&other.columns) {
            column.cells.append(&more.cells, offset);
            column.padded.extend(&more.padded);
            more.numbers.iter().for_each(|&(number, row)| column.note_number(number, row + offset));
        }
        if other.last_sure > 0 {
            self.confirm(other.last_sure + offset);
        }
        self.totals_are_data |= other.totals_are_data;
        self.tail.extend(other.tail.into_iter().map(|doubtful| Doubtful { row: doubtful.row + offset, ..doubtful }));
        self.ragged = self.ragged.or(other.ragged.map(|(row, found)| (row + offset, found)));
        Ok(())
    }

    /// The rows so far, unless they end in what may be a footer.
    pub fn batch(&mut self, request: Request) -> Result<Option<Sheet>> {
        if self.tail.len() > layout::SAMPLE_ROWS {
            self.confirm(self.tail[self.tail.len() - 1].row);
        }
        (self.tail.is_empty() && self.rows > 0).then(|| self.take(request)).transpose()
    }

    pub fn finish(mut self, request: Request) -> Result<Sheet> {
        let notes = if request.options.last_row.is_none() { self.drop_footer()? } else { Vec::new() };
        if self.rows == 0 && self.last_sure == 0 {
            return Err(Cause::Empty.into());
        }
        let labelled = self.labelled;
        let mut sheet = self.take(request)?;
        if request.options.last_row.is_none() {
            // Rows that alone lack a first cell, and end the table, are odd.
            let odd = self.unlabelled.filter(|&row| row > self.last_labelled && labelled < sheet.rows);
            let summary = odd.filter(|_| totals::is_summary(&sheet, labelled));
            let sum = || totals::is_sum(&sheet, sheet.rows.checked_sub(1)?).then_some(self.last_sure);
            if let Some(row) = summary.or_else(sum) {
                return Err(Cause::Totals.at(row));
            }
        }
        sheet.passed_over = [self.layout.titles.clone(), notes].concat();
        Ok(sheet)
    }

    /// Drops prose that stands apart from the table. Whatever else looks like a footer could be data, and is an error.
    fn drop_footer(&mut self) -> Result<Vec<(usize, String)>> {
        let shown =
            |row: &Doubtful| excerpt(&layout::texts([Cell::Text(&row.text)].iter(), self.layout.encoding)[0], 80);
        let is_prose = |row: &Doubtful| !row.is_total && (row.text.contains(&b' ') || row.text.starts_with(b"```"));
        if let Some(total) = self.tail.iter().find(|row| row.is_total && !self.totals_are_data) {
            return Err(Cause::Footer(shown(total)).at(total.row));
        }
        let Some(prose) = self.tail.iter().find(|row| is_prose(row)).filter(|_| self.last_sure > 0) else {
            return Ok(Vec::new());
        };
        let first = &self.tail[0];
        let apart = first.row > self.last_sure + 1 || self.ragged.is_some_and(|(row, _)| row == first.row);
        if !apart || !is_prose(first) || first.text.contains(&b'\t') || self.tail.iter().any(|row| row.is_total) {
            return Err(Cause::Footer(shown(prose)).at(first.row));
        }
        self.rows -= self.tail.len();
        self.ragged = self.ragged.filter(|&(row, _)| row <= self.last_sure);
        self.columns.iter_mut().for_each(|column| column.cells.truncate(self.rows, self.last_sure));
        Ok(self.tail.iter().map(|row| (row.row, shown(row))).collect())
    }

    fn take(&mut self, request: Request) -> Result<Sheet> {
        let layout = self.layout;
        if let Some((row, found)) = self.ragged {
            return Err(Cause::Ragged { found, expected: layout.names.len(), last: row >= self.last_sure }.at(row));
        }
        let mut sheet = Sheet::new(&layout.names, mem::take(&mut self.rows));
        self.labelled = 0;
        for (&(position, reading), column) in layout.wanted.iter().zip(&mut self.columns) {
            let name = &layout.names[position];
            sheet.add(name, judge::column(column, name, reading, layout, request), request)?;
            sheet.padded.extend((!column.padded.is_empty()).then(|| (name.clone(), mem::take(&mut column.padded))));
        }
        Ok(sheet)
    }
}

/// Whether a row holds no more than a word or two of text in an otherwise empty line.
#[inline]
fn is_sparse_text(cells: &[Cell], width: usize) -> bool {
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    filled().nth((width / 3).clamp(1, 2)).is_none() && width > 1 && !filled().any(Cell::is_number)
}
