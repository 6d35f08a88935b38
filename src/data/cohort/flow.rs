//! The `cohort` lines, applied in order.

use super::{Flow, Members, Step};
use crate::data::Table;
use crate::data::evaluate::logicals;
use crate::kernels::every_row;
use crate::lang::{Diagnostic, Expression, Function, Node, Study};

/// The table's rows that every line keeps.
pub fn eligible(study: &Study, table: &Table, flow: &mut Flow) -> Result<Vec<u32>, Diagnostic> {
    let mut rows = every_row(table.rows);
    for (position, criterion) in study.cohort.iter().enumerate() {
        let condition = &criterion.condition;
        let holds = Members::new(study, table, &rows).condition(condition, |_| true)?;
        let stays = |holds: Option<bool>| (holds == Some(true)) == criterion.include;
        let (mut kept, mut removed) = (Vec::with_capacity(rows.len()), Vec::new());
        for (&row, &holds) in rows.iter().zip(&holds) {
            if stays(holds) { &mut kept } else { &mut removed }.push(row);
        }
        let unknown = holds.iter().filter(|holds| holds.is_none()).count();
        let incomplete = if asks_for_gaps(condition) {
            // A row left for a missing value, unless the rest of the condition would remove it anyway.
            let otherwise = table.evaluator(&study.variables).on(&removed).overlooking_gaps().evaluate(condition)?;
            logicals(&otherwise.column, condition)?.iter().filter(|&&holds| holds != Some(!criterion.include)).count()
        } else if criterion.include {
            unknown
        } else {
            0
        };
        flow.steps.push(Step {
            label: criterion.title(),
            removed: removed.len(),
            unknown,
            remaining: kept.len(),
            incomplete,
            criterion: Some(position),
            span: condition.span,
        });
        rows = kept;
    }
    Ok(rows)
}

/// Whether it may call `missing` or `complete`, as any variable may.
fn asks_for_gaps(expression: &Expression) -> bool {
    expression.walk().any(|inner| {
        matches!(
            inner.node,
            Node::Variable(_) | Node::Function { function: Function::Missing | Function::Complete, .. }
        )
    })
}

impl Flow {
    pub(super) fn check_not_empty(&self) -> Result<(), Diagnostic> {
        if self.source == 0 {
            return Err(Diagnostic::error(None, "the cohort is empty: the data have no rows"));
        }
        let Some(step) = self.steps.iter().find(|step| step.remaining == 0) else { return Ok(()) };
        let message = format!("the cohort is empty: this step removes all {} rows that reach it", step.removed);
        let hint = match step.unknown {
            0 => "check the rule against the column's codes and units, which `prespec describe` shows".to_owned(),
            unknown => format!("its condition is unknown in {unknown} of them, because of missing values"),
        };
        Err(Diagnostic::error(step.span, message).hint(hint))
    }
}
