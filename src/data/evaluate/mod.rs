//! Expressions, evaluated a column at a time.

mod choices;
mod functions;
mod operators;
mod values;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

pub(super) use values::{Cause, Fault, Values, in_rows};

use super::Column;
use super::read::Sheet;
use crate::lang::{Diagnostic, Expression, Node, Type, Variable, as_truth};

pub(super) type Columns = IndexMap<String, Values>;
pub(super) type Variables = IndexMap<String, Variable>;
type Evaluated = Result<Values, Diagnostic>;

/// Evaluates expressions over the columns of one file, as for rows that a finished model is to score.
/// `first_row` is the number that messages give to the sheet's first row.
pub fn evaluate_sheet<'a>(
    sheet: Sheet,
    expressions: impl IntoIterator<Item = &'a Expression>,
    variables: &Variables,
    first_row: usize,
) -> Result<Vec<Arc<Column>>, Diagnostic> {
    let columns = sheet.columns.into_iter().map(|(name, column)| (name, column.into())).collect();
    let mut evaluator = Evaluator::new(&columns, sheet.rows, variables);
    let place = |row| format!("row {}", first_row + row);
    expressions.into_iter().map(|expression| evaluator.evaluate(expression)?.checked(|_| true, place)).collect()
}

pub(super) struct Evaluator<'a> {
    columns: &'a Columns,
    variables: &'a Variables,
    rows: usize,
    /// The rows of `columns` to work on, where that is not all of them.
    selection: Option<&'a [u32]>,
    /// `missing` is always false and `complete` always true, to tell what they alone decide.
    overlooks_gaps: bool,
    selected: HashMap<&'a str, Values>,
    computed: HashMap<&'a str, Values>,
}

impl<'a> Evaluator<'a> {
    pub fn new(columns: &'a Columns, rows: usize, variables: &'a Variables) -> Self {
        let (selected, computed) = Default::default();
        Self { columns, variables, rows, selection: None, overlooks_gaps: false, selected, computed }
    }

    /// Works on these rows alone, which rise.
    pub fn on(self, rows: &'a [u32]) -> Self {
        Self { selection: (rows.len() < self.rows).then_some(rows), rows: rows.len(), ..self }
    }

    pub fn overlooking_gaps(self) -> Self {
        Self { overlooks_gaps: true, ..self }
    }

    pub fn evaluate(&mut self, expression: &Expression) -> Evaluated {
        match &expression.node {
            Node::Literal(literal) => Ok(Column::constant(literal, self.rows).into()),
            Node::Column(name) => self.column(name).ok_or_else(|| unknown(expression, name)),
            Node::Variable(name) => self.variable(name).unwrap_or_else(|| Err(unknown(expression, name))),
            Node::Not(operand) => self.not(operand),
            Node::Negate(operand) => self.unary(expression, operand, |value| 0.0 - value),
            Node::Binary(operator, left, right) => self.binary(expression, *operator, left, right),
            Node::In(operand, literals) => self.is_in(operand, literals),
            Node::Case { branches, otherwise } => self.case(branches, otherwise.as_deref()),
            Node::Function { function, arguments, at_least } => self.call(expression, *function, arguments, *at_least),
            Node::Levels(operand, levels) => self.levels(expression, operand, levels),
            Node::Bands(operand, cuts) => self.bands(operand, cuts),
            Node::Applied { body, .. } => self.evaluate(body),
        }
    }

    fn column(&mut self, name: &str) -> Option<Values> {
        let (name, values) = self.columns.get_key_value(name)?;
        Some(match self.selection {
            Some(rows) => self.selected.entry(name).or_insert_with(|| values.select(rows)).clone(),
            None => values.clone(),
        })
    }

    pub fn variable(&mut self, name: &str) -> Option<Evaluated> {
        let variables = self.variables;
        let mut pending = vec![variables.get_index_of(name)?];
        // A long chain of variables is followed here and not by recursion, which would overflow the stack.
        while let Some(&position) = pending.last() {
            let (name, variable) = variables.get_index(position)?;
            let waiting = pending.len();
            if !self.computed.contains_key(name.as_str()) {
                self.uncomputed(&variable.expression, position, &mut pending);
                if pending.len() > waiting {
                    continue;
                }
                match self.evaluate(&variable.expression) {
                    Ok(values) => self.computed.insert(name, values),
                    error => return Some(error),
                };
            }
            pending.pop();
        }
        self.computed.get(name).cloned().map(Ok)
    }

    fn uncomputed(&self, expression: &Expression, before: usize, found: &mut Vec<usize>) {
        found.extend(expression.walk().filter_map(|inner| match &inner.node {
            Node::Variable(name) if !self.computed.contains_key(name.as_str()) => {
                self.variables.get_index_of(name).filter(|&position| position < before)
            }
            _ => None,
        }));
    }
}

fn unknown(expression: &Expression, name: &str) -> Diagnostic {
    Diagnostic::error(expression.span, format!("the data have no column `{name}`"))
}

/// The checker rules this out for a study's own data, but not for new rows that a model is to score.
fn mistyped(expression: &Expression, column: &Column, wanted: &str) -> Diagnostic {
    Diagnostic::error(expression.span, format!("`{expression}` holds {}, where {wanted} are needed", column.kind()))
}

pub(super) fn numbers<'c>(column: &'c Column, of: &Expression) -> Result<Cow<'c, [f64]>, Diagnostic> {
    column.numbers().ok_or_else(|| mistyped(of, column, "numbers"))
}

pub(super) fn logicals<'c>(column: &'c Column, of: &Expression) -> Result<Cow<'c, [Option<bool>]>, Diagnostic> {
    if let Column::Logical(values) = column {
        return Ok(Cow::Borrowed(values));
    }
    let binary = |values: &Cow<[f64]>| values.iter().all(|&value| value.is_nan() || value == 0.0 || value == 1.0);
    let values = column.numbers().filter(binary).ok_or_else(|| mistyped(of, column, "logical values"))?;
    Ok(values.iter().copied().map(as_truth).collect())
}

fn finite(expression: &Expression, results: Vec<f64>, known: impl Fn(usize) -> bool) -> Values {
    Values::finite(results, known, || Cause::undefined(expression.span, expression))
}

pub(super) fn types(columns: &Columns) -> IndexMap<String, Type> {
    columns.iter().map(|(name, values)| (name.clone(), values.column.type_of())).collect()
}
