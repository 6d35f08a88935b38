//! Values, with the rows on which they could not be computed.

use std::convert::Infallible;
use std::fmt::Display;
use std::sync::Arc;

use crate::data::Column;
use crate::lang::{Diagnostic, Span};

/// Why a value could not be computed.
#[derive(Debug)]
pub struct Cause {
    pub span: Span,
    /// A clause, such as "`ln(x)` is undefined".
    pub problem: String,
    pub hint: String,
}

impl Cause {
    pub fn undefined(span: Span, what: impl Display) -> Self {
        let hint = "say what such rows are with `if … then … else …`, where `unknown` is a missing value, \
                    or remove them in `cohort`";
        Self { span, problem: format!("`{what}` is undefined or infinite"), hint: hint.into() }
    }
}

#[derive(Debug, Clone)]
pub struct Fault {
    pub row: u32,
    pub cause: Arc<Cause>,
}

/// A fault travels with its row, and is an error only when it reaches something that the study uses.
#[derive(Debug, Clone)]
pub struct Values {
    pub column: Arc<Column>,
    /// In rising order of row, at most one for each.
    pub faults: Vec<Fault>,
}

impl From<Column> for Values {
    fn from(column: Column) -> Self {
        Self { column: Arc::new(column), faults: Vec::new() }
    }
}

impl Values {
    /// Results of arithmetic. One that is not finite, on a row whose inputs were all known, is a fault.
    pub fn finite(mut results: Vec<f64>, known: impl Fn(usize) -> bool, cause: impl Fn() -> Cause) -> Self {
        let (mut shared, mut faults) = (None, Vec::new());
        for (row, result) in results.iter_mut().enumerate().filter(|(_, result)| !result.is_finite()) {
            *result = f64::NAN;
            if known(row) {
                faults.push(Fault { row: row as u32, cause: shared.get_or_insert_with(|| Arc::new(cause())).clone() });
            }
        }
        Self { column: Arc::new(Column::Number(results)), faults }
    }

    pub fn select(&self, rows: &[u32]) -> Self {
        let fault = |(&old, row): (&u32, u32)| Some(Fault { row, cause: self.cause(old)?.clone() });
        let faults = if self.faults.is_empty() { Vec::new() } else { rows.iter().zip(0..).filter_map(fault).collect() };
        Self { column: Arc::new(self.column.select(rows)), faults }
    }

    /// The pieces end to end, their columns joined by `append`.
    pub fn append<Error>(
        pieces: &[Values],
        append: impl Fn(&[&Column]) -> Result<Column, Error>,
    ) -> Result<Self, Error> {
        if let [only] = pieces {
            return Ok(only.clone());
        }
        let column = append(&pieces.iter().map(|piece| &*piece.column).collect::<Vec<_>>())?;
        let (mut faults, mut start) = (Vec::new(), 0);
        for piece in pieces {
            faults.extend(piece.faults.iter().map(|fault| Fault { row: start + fault.row, ..fault.clone() }));
            start += piece.column.len() as u32;
        }
        Ok(Self { column: Arc::new(column), faults })
    }

    pub fn append_keys(pieces: &[Values]) -> Self {
        let Ok(values) = Self::append(pieces, |columns| Ok::<_, Infallible>(Column::append_keys(columns)));
        values
    }

    /// Numbers that count days, as dates.
    pub fn into_dates(self) -> Self {
        let column = match Arc::unwrap_or_clone(self.column) {
            Column::Number(days) => Column::Date(days),
            other => other,
        };
        Self { column: Arc::new(column), faults: self.faults }
    }

    pub fn cause(&self, row: u32) -> Option<&Arc<Cause>> {
        Some(&self.faults[self.faults.binary_search_by_key(&row, |fault| fault.row).ok()?].cause)
    }

    /// Takes over the faults of something that these values came from, on the rows where it mattered.
    pub fn inherit(mut self, source: &Values, mattered: impl Fn(usize) -> bool) -> Self {
        if !source.faults.is_empty() {
            self.faults.extend(source.faults.iter().filter(|fault| mattered(fault.row as usize)).cloned());
            self.faults.sort_by_key(|fault| fault.row);
            self.faults.dedup_by_key(|fault| fault.row);
        }
        self
    }

    /// The column, unless a row that matters has a fault. `place` says where a row came from.
    pub fn checked(
        self,
        matters: impl Fn(usize) -> bool,
        place: impl Fn(usize) -> String,
    ) -> Result<Arc<Column>, Diagnostic> {
        let mut faults = self.faults.iter().filter(|fault| matters(fault.row as usize));
        let Some(first) = faults.next() else { return Ok(self.column) };
        let count = 1 + faults.filter(|fault| fault.cause.span == first.cause.span).count();
        let message = format!("{} {}", first.cause.problem, in_rows(count, &place(first.row as usize)));
        Err(Diagnostic::error(first.cause.span, message).hint(&first.cause.hint))
    }
}

/// How every message about some rows ends.
pub fn in_rows(count: usize, first: &str) -> String {
    if count == 1 { format!("in {first}") } else { format!("in {count} rows, first in {first}") }
}
