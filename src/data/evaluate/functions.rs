//! The built-in functions.

use std::sync::Arc;

use super::operators::calculate;
use super::{Evaluated, Evaluator, Values, finite, logicals, numbers};
use crate::data::Column;
use crate::lang::{Across, Expression, Function, Operator};

impl Evaluator<'_> {
    pub(super) fn call(
        &mut self,
        whole: &Expression,
        function: Function,
        arguments: &[Expression],
        at_least: Option<usize>,
    ) -> Evaluated {
        if let Some(apply) = function.of_one() {
            return self.unary(whole, &arguments[0], apply);
        }
        match function {
            Function::Missing => self.gaps(arguments, true),
            Function::Complete => self.gaps(arguments, false),
            Function::FirstKnown => self.first_known(arguments),
            Function::Days => {
                let (from, to) = (self.evaluate(&arguments[0])?, self.evaluate(&arguments[1])?);
                let between =
                    calculate(whole, Operator::Subtract, [(&to.column, &arguments[1]), (&from.column, &arguments[0])])?;
                Ok(between.inherit(&from, |_| true).inherit(&to, |_| true))
            }
            Function::Category => {
                let values = self.evaluate(&arguments[0])?;
                let mut levels = values.column.to_levels();
                let code = |name: &String| name.parse().or_else(|_| name.parse::<bool>().map(f64::from)).ok();
                if values.column.levels().is_none() {
                    levels.codes = levels.names.iter().map(code).collect();
                }
                Ok(Values { column: Arc::new(Column::Category(levels)), ..values })
            }
            _ => self.across(whole, function, arguments, at_least.unwrap_or(arguments.len())),
        }
    }

    pub(super) fn unary(&mut self, whole: &Expression, operand: &Expression, apply: impl Fn(f64) -> f64) -> Evaluated {
        let values = self.evaluate(operand)?;
        let inputs = numbers(&values.column, operand)?;
        let results = inputs.iter().map(|&input| apply(input)).collect();
        Ok(finite(whole, results, |row| !inputs[row].is_nan()).inherit(&values, |_| true))
    }

    /// A summary of each row's known arguments, where there are at least `needed` of them.
    fn across(&mut self, whole: &Expression, function: Function, arguments: &[Expression], needed: usize) -> Evaluated {
        let mut so_far = vec![Across::default(); self.rows];
        let mut sources = Values::from(Column::blank(0));
        let mut dated = false;
        for argument in arguments {
            let values = self.evaluate(argument)?;
            if function == Function::Count {
                logicals(&values.column, argument)?;
            }
            dated |= matches!(*values.column, Column::Date(_));
            let inputs = numbers(&values.column, argument)?;
            so_far.iter_mut().zip(inputs.iter()).for_each(|(row, &input)| *row = row.with(function, input));
            sources = sources.inherit(&values, |_| true);
        }
        let results = so_far.iter().map(|row| row.result(function, needed).unwrap_or(f64::NAN)).collect();
        let values = finite(whole, results, |row| so_far[row].result(function, needed).is_some());
        let values = values.inherit(&sources, |_| true);
        Ok(if dated && matches!(function, Function::Min | Function::Max) { values.into_dates() } else { values })
    }

    /// Whether any argument is missing, or with `wanted` false whether none is.
    fn gaps(&mut self, arguments: &[Expression], wanted: bool) -> Evaluated {
        let mut gaps = vec![false; self.rows];
        let mut sources = Values::from(Column::blank(0));
        for argument in arguments.iter().take(if self.overlooks_gaps { 0 } else { arguments.len() }) {
            let values = self.evaluate(argument)?;
            gaps.iter_mut().enumerate().for_each(|(row, gap)| *gap |= values.column.is_missing(row));
            sources = sources.inherit(&values, |_| true);
        }
        let results = gaps.into_iter().map(|gap| Some(gap == wanted)).collect();
        Ok(Values::from(Column::Logical(results)).inherit(&sources, |_| true))
    }
}
