//! The study's datasets, appended: one row for each source row, and only the columns that it uses.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;

use super::Column;
use super::evaluate::{Columns, Evaluator, Variables, in_rows, types};
use super::read::Record;
use crate::lang::{Expression, Span, Study, Type};

#[derive(Default)]
pub struct Table {
    pub rows: usize,
    /// Each source once, in the study's order.
    pub sources: Vec<Record>,
    pub joins: Vec<Joined>,
    /// Variable labels from the files, and those of summaries and of the datasets' own variables.
    pub labels: IndexMap<String, String>,
    /// One for each `read`, `join` and `summarise`, in the study's order.
    pub files: Vec<File>,
    pub(super) columns: Columns,
    pub(super) header: Vec<String>,
    pub(super) datasets: Vec<Block>,
    /// The first row of each part, with the position in `files` of what it read.
    pub(super) parts: Vec<(usize, usize)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Joined {
    pub source: String,
    /// Rows of the table that found no match in this source.
    pub unmatched: usize,
    /// Rows of this source that matched no row of the table.
    pub unused: usize,
}

#[derive(Debug, Clone)]
pub struct File {
    pub name: String,
    pub span: Span,
    /// Every column, after renaming.
    pub header: Vec<String>,
    /// The columns that the study takes from it, keys aside.
    pub supplies: Vec<String>,
}

/// The rows of one dataset.
#[derive(Default)]
pub(super) struct Block {
    pub name: String,
    pub start: usize,
    pub ids: Option<Arc<Column>>,
    /// The name of the `person` column, and its values.
    pub persons: Option<(String, Arc<Column>)>,
    /// The columns that its own variables read.
    pub private: Columns,
}

impl Table {
    /// Of the columns that were decoded, in the header's order.
    pub fn types(&self) -> IndexMap<String, Type> {
        types(&self.columns)
    }

    /// Every column that the study could name, decoded or not.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// A row on which a dataset's own variable is undefined is missing here.
    pub fn column(&self, name: &str) -> Option<&Arc<Column>> {
        Some(&self.columns.get(name)?.column)
    }

    /// As the source spells it, or else the row's number in its dataset.
    pub fn id(&self, row: usize) -> String {
        let block = self.block(row);
        let spelled = block.ids.as_ref().and_then(|ids| ids.text(row - block.start));
        spelled.unwrap_or_else(|| (row - block.start + 1).to_string())
    }

    /// The name of the row's dataset.
    pub fn dataset(&self, row: usize) -> &str {
        &self.block(row).name
    }

    /// A look at a value that the study may never use as it stands, so that it is missing where it is undefined. An
    /// expression from inside a dataset is evaluated there. Returns the positions in `rows`, which rise, that it covers.
    pub fn inspect(
        &self,
        study: &Study,
        dataset: Option<usize>,
        expression: &Expression,
        rows: &[u32],
    ) -> Option<(Range<usize>, Arc<Column>)> {
        let (columns, extent) = match dataset {
            Some(dataset) => (&self.datasets[dataset].private, self.extent(dataset)),
            None => (&self.columns, 0..self.rows),
        };
        let position = |limit| rows.partition_point(|&row| (row as usize) < limit);
        let covered = position(extent.start)..position(extent.end);
        let own: Vec<u32> = rows[covered.clone()].iter().map(|row| row - extent.start as u32).collect();
        let values =
            Evaluator::new(columns, extent.len(), study.variables_in(dataset)).on(&own).evaluate(expression).ok()?;
        Some((covered, values.column))
    }

    pub(super) fn extent(&self, dataset: usize) -> Range<usize> {
        self.datasets[dataset].start..self.datasets.get(dataset + 1).map_or(self.rows, |next| next.start)
    }

    pub(super) fn evaluator<'a>(&'a self, variables: &'a Variables) -> Evaluator<'a> {
        Evaluator::new(&self.columns, self.rows, variables)
    }

    /// Where a row came from, for messages.
    pub(super) fn place(&self, row: usize) -> String {
        let (start, file) = self.parts[self.parts.partition_point(|part| part.0 <= row) - 1];
        place(row - start, &self.files[file].name)
    }

    /// The count of these rows and the first one's place, for the end of a message, unless there are none.
    pub(super) fn in_rows(&self, mut rows: impl Iterator<Item = u32>) -> Option<String> {
        let first = self.place(rows.next()? as usize);
        Some(in_rows(1 + rows.count(), &first))
    }

    pub(super) fn block_position(&self, row: usize) -> usize {
        self.datasets.partition_point(|block| block.start <= row) - 1
    }

    fn block(&self, row: usize) -> &Block {
        &self.datasets[self.block_position(row)]
    }
}

pub(super) fn place(row: usize, file: &str) -> String {
    format!("data row {} of {file}", row + 1)
}
