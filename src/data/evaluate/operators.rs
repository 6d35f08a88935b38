//! Arithmetic, comparisons and three-valued logic.

use std::borrow::Cow;

use super::{Evaluated, Evaluator, Values, finite, logicals, mistyped, numbers};
use crate::data::append::common_ranks;
use crate::data::lookup::{UNLISTED, lookup};
use crate::data::{Column, Levels};
use crate::lang::{Diagnostic, Expression, Literal, Node, Operator, as_number, as_truth, dates};

impl Evaluator<'_> {
    pub(super) fn not(&mut self, operand: &Expression) -> Evaluated {
        let values = self.evaluate(operand)?;
        let negated = logicals(&values.column, operand)?.iter().map(|value| value.map(|value| !value)).collect();
        Ok(Values::from(Column::Logical(negated)).inherit(&values, |_| true))
    }

    pub(super) fn is_in(&mut self, operand: &Expression, literals: &[Literal]) -> Evaluated {
        let values = self.evaluate(operand)?;
        let unlisted = (!literals.contains(&Literal::Missing)).then_some(false);
        let found = lookup(&values.column, &literals.iter().collect::<Vec<_>>()).into_iter().map(|found| match found {
            Levels::MISSING => None,
            UNLISTED => unlisted,
            _ => Some(true),
        });
        Ok(Values::from(Column::Logical(found.collect())).inherit(&values, |_| true))
    }

    pub(super) fn binary(
        &mut self,
        whole: &Expression,
        operator: Operator,
        left: &Expression,
        right: &Expression,
    ) -> Evaluated {
        let (a, b) = (self.operand(left, right)?, self.operand(right, left)?);
        let result: Values = match operator {
            Operator::Or | Operator::And => return connect(operator, [(&a, left), (&b, right)]),
            _ if operator.compares() => {
                let [x, y] = comparable([&a.column, &b.column], [left, right])?;
                Column::Logical(pairwise(&x, &y, |x, y| as_truth(operator.apply(x, y)))).into()
            }
            _ => calculate(whole, operator, [(&a.column, left), (&b.column, right)])?,
        };
        Ok(result.inherit(&a, |_| true).inherit(&b, |_| true))
    }

    /// A literal beside a column is held once, and stands for every row.
    fn operand(&mut self, operand: &Expression, other: &Expression) -> Evaluated {
        match (&operand.node, &other.node) {
            (Node::Literal(literal), other) if !matches!(other, Node::Literal(_)) => {
                Ok(Column::constant(literal, 1).into())
            }
            _ => self.evaluate(operand),
        }
    }
}

fn pairwise<T: Copy, Result>(left: &[T], right: &[T], combine: impl Fn(T, T) -> Result) -> Vec<Result> {
    match (left, right) {
        (&[only], _) => right.iter().map(|&value| combine(only, value)).collect(),
        (_, &[only]) => left.iter().map(|&value| combine(value, only)).collect(),
        _ => left.iter().zip(right).map(|(&a, &b)| combine(a, b)).collect(),
    }
}

fn at<T: Copy>(values: &[T], row: usize) -> T {
    values[row.min(values.len() - 1)]
}

/// `or`, which one true side decides, or `and`, which one false side does. The other side's faults do not matter then.
fn connect(operator: Operator, [(a, left), (b, right)]: [(&Values, &Expression); 2]) -> Evaluated {
    let (x, y) = (logicals(&a.column, left)?, logicals(&b.column, right)?);
    let results = pairwise(&x, &y, |x, y| as_truth(operator.apply(as_number(x), as_number(y))));
    let decisive = Some(operator == Operator::Or);
    let open =
        |side: &Values, values: &[Option<bool>], row| at(values, row) != decisive || side.cause(row as u32).is_some();
    Ok(Values::from(Column::Logical(results)).inherit(a, |row| open(b, &y, row)).inherit(b, |row| open(a, &x, row)))
}

pub(super) fn calculate(whole: &Expression, operator: Operator, [a, b]: [(&Column, &Expression); 2]) -> Evaluated {
    let (x, y) = (numbers(a.0, a.1)?, numbers(b.0, b.1)?);
    let results = pairwise(&x, &y, |x, y| operator.apply(x, y));
    Ok(finite(whole, results, |row| !at(&x, row).is_nan() && !at(&y, row).is_nan()))
}

/// Both sides as numbers that compare as the values do. Levels compare by name.
fn comparable<'c>([a, b]: [&'c Column; 2], [left, right]: [&Expression; 2]) -> Result<[Cow<'c, [f64]>; 2], Diagnostic> {
    Ok(match (a, b) {
        _ if a.is_blank() || b.is_blank() => [vec![f64::NAN; a.len()].into(), vec![f64::NAN; b.len()].into()],
        _ if a.levels().and(b.levels()).is_some() => common_ranks(a, b),
        (Column::Date(_), _) | (_, Column::Date(_)) => [days(a, left)?, days(b, right)?],
        _ => [numbers(a, left)?, numbers(b, right)?],
    })
}

/// Dates, which may be written as ISO text.
fn days<'c>(column: &'c Column, of: &Expression) -> Result<Cow<'c, [f64]>, Diagnostic> {
    let Some(levels) = column.levels() else { return numbers(column, of) };
    let parsed: Option<Vec<f64>> = levels.names.iter().map(|name| dates::parse(name)).collect();
    Ok(levels.spread(&parsed.ok_or_else(|| mistyped(of, column, "dates"))?, f64::NAN).into())
}
