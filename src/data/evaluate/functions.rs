//! The built-in functions.

use std::sync::Arc;

use super::operators::calculate;
use super::{Evaluated, Evaluator, Values, finite, logicals, numbers};
use crate::data::{Column, dates};
use crate::lang::{Expression, Function};

impl Evaluator<'_> {
    pub(super) fn call(
        &mut self,
        whole: &Expression,
        function: Function,
        arguments: &[Expression],
        at_least: Option<usize>,
    ) -> Evaluated {
        let needed = at_least.unwrap_or(arguments.len());
        match function {
            Function::Min | Function::Max | Function::Sum | Function::Mean | Function::Count => {
                self.across(whole, function, arguments, needed)
            }
            Function::Missing => self.gaps(arguments, true),
            Function::Complete => self.gaps(arguments, false),
            Function::FirstKnown => self.first_known(arguments),
            Function::Ln => self.unary(whole, &arguments[0], libm::log),
            Function::Log10 => self.unary(whole, &arguments[0], libm::log10),
            Function::Exp => self.unary(whole, &arguments[0], libm::exp),
            Function::Sqrt => self.unary(whole, &arguments[0], f64::sqrt),
            Function::Abs => self.unary(whole, &arguments[0], f64::abs),
            Function::Floor => self.unary(whole, &arguments[0], f64::floor),
            Function::Expit => self.unary(whole, &arguments[0], |x| 1.0 / (1.0 + libm::exp(-x))),
            Function::Number => self.unary(whole, &arguments[0], |x| x),
            Function::Year => self.unary(whole, &arguments[0], |x| if x.is_nan() { x } else { dates::year(x) }),
            Function::Round => self.unary(whole, &arguments[0], |x| x.round() + 0.0),
            Function::Days => {
                let (from, to) = (self.evaluate(&arguments[0])?, self.evaluate(&arguments[1])?);
                let dates = [(&*from.column, &arguments[0]), (&*to.column, &arguments[1])];
                let between = calculate(whole, dates, |from, to| to - from)?;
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
        let extreme = matches!(function, Function::Min | Function::Max);
        let mut results = vec![if extreme { f64::NAN } else { 0.0 }; self.rows];
        let mut known = vec![0_u32; self.rows];
        let mut sources = Values::from(Column::blank(0));
        let mut dated = false;
        for argument in arguments {
            let values = self.evaluate(argument)?;
            if function == Function::Count {
                logicals(&values.column, argument)?;
            }
            dated |= matches!(*values.column, Column::Date(_));
            let inputs = numbers(&values.column, argument)?;
            for ((result, known), &input) in results.iter_mut().zip(&mut known).zip(inputs.iter()) {
                *known += u32::from(!input.is_nan());
                *result = match function {
                    _ if input.is_nan() => *result,
                    Function::Min => result.min(input + 0.0),
                    Function::Max => result.max(input + 0.0),
                    _ => *result + input,
                };
            }
            sources = sources.inherit(&values, |_| true);
        }
        let needed = if function == Function::Mean || extreme { needed.max(1) } else { needed } as u32;
        for (result, &known) in results.iter_mut().zip(&known) {
            if known < needed {
                *result = f64::NAN;
            } else if function == Function::Mean {
                *result /= f64::from(known);
            }
        }
        let values = finite(whole, results, |row| known[row] >= needed).inherit(&sources, |_| true);
        Ok(if dated && extreme { values.into_dates() } else { values })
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
