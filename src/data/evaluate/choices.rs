//! Expressions that choose among values or levels.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Cause, Evaluated, Evaluator, Fault, Values, logicals, numbers};
use crate::data::column::gather;
use crate::data::lookup::{UNLISTED, lookup};
use crate::data::{Column, Levels};
use crate::lang::{Diagnostic, Expression, Literal, Node, Operator, band_names};

/// A row's choice while it is still to be made.
const OPEN: u32 = Levels::MISSING - 1;

impl Evaluator<'_> {
    pub(super) fn case(&mut self, branches: &[(Expression, Expression)], otherwise: Option<&Expression>) -> Evaluated {
        let mut choices = vec![OPEN; self.rows];
        let mut conditions = Values::from(Column::blank(0));
        for ((condition, _), branch) in branches.iter().zip(0..) {
            let values = self.evaluate(condition)?;
            conditions = conditions.inherit(&values, |row| choices[row] == OPEN);
            for (choice, holds) in choices.iter_mut().zip(logicals(&values.column, condition)?.iter()) {
                if *choice == OPEN {
                    *choice = holds.map_or(Levels::MISSING, |holds| if holds { branch } else { OPEN });
                }
            }
        }
        let options: Vec<&Expression> = branches.iter().map(|(_, value)| value).chain(otherwise).collect();
        choices.iter_mut().filter(|choice| **choice == OPEN).for_each(|choice| *choice = branches.len() as u32);
        Ok(self.choose(&options, &choices)?.inherit(&conditions, |_| true))
    }

    pub(super) fn first_known(&mut self, arguments: &[Expression]) -> Evaluated {
        let mut choices = vec![OPEN; self.rows];
        let mut options = Vec::new();
        for (argument, position) in arguments.iter().zip(0..) {
            let values = self.evaluate(argument)?;
            for (row, choice) in choices.iter_mut().enumerate().filter(|(_, choice)| **choice == OPEN) {
                if !values.column.is_missing(row) || values.cause(row as u32).is_some() {
                    *choice = position;
                }
            }
            options.push((values, argument));
        }
        pick(options, &choices)
    }

    fn choose(&mut self, options: &[&Expression], choices: &[u32]) -> Evaluated {
        let mut evaluated = Vec::new();
        for &option in options {
            let values = match &option.node {
                Node::Literal(literal) => Column::constant(literal, 1).into(),
                _ => self.evaluate(option)?,
            };
            evaluated.push((values, option));
        }
        pick(evaluated, choices)
    }

    pub(super) fn levels(
        &mut self,
        whole: &Expression,
        operand: &Expression,
        listed: &[(Literal, String)],
    ) -> Evaluated {
        let values = self.evaluate(operand)?;
        let found = lookup(&values.column, &listed.iter().map(|(code, _)| code).collect::<Vec<_>>());
        let mut names = IndexSet::new();
        let level_of: Vec<u32> = listed.iter().map(|(_, name)| names.insert_full(name.clone()).0 as u32).collect();
        let (mut causes, mut faults) = (HashMap::new(), Vec::new());
        for row in (0..found.len()).filter(|&row| found[row] == UNLISTED) {
            let cause = causes.entry(values.column.text(row).unwrap_or_default()).or_insert_with_key(|code| {
                Arc::new(Cause {
                    span: whole.span,
                    problem: format!("`{operand}` has a code that `levels` does not list, such as `{code}`,"),
                    hint: "give the code a level, or declare it in the dataset with `missing […] in […]`".into(),
                })
            });
            faults.push(Fault { row: row as u32, cause: cause.clone() });
        }
        let rows = gather(&level_of, &found, Levels::MISSING);
        let column = Column::Category(Levels { names: names.into_iter().collect(), codes: None, rows });
        Ok(Values { column: Arc::new(column), faults }.inherit(&values, |_| true))
    }

    pub(super) fn bands(&mut self, operand: &Expression, cuts: &[f64]) -> Evaluated {
        let values = self.evaluate(operand)?;
        let band = |&value: &f64| {
            let reached = |&cut: &f64| Operator::AtMost.apply(cut, value) == 1.0;
            if value.is_nan() { Levels::MISSING } else { cuts.partition_point(reached) as u32 }
        };
        let rows = numbers(&values.column, operand)?.iter().map(band).collect();
        let column = Column::Category(Levels { names: band_names(cuts), codes: None, rows });
        Ok(Values::from(column).inherit(&values, |_| true))
    }
}

/// Each row's value from the option that it chose, or missing where there is no such option.
fn pick(options: Vec<(Values, &Expression)>, choices: &[u32]) -> Evaluated {
    let pieces = of_one_type(&options)?;
    let mut starts = Vec::new();
    pieces.iter().fold(0, |start, piece| {
        starts.push((start, u32::from(piece.column.len() > 1)));
        start + piece.column.len() as u32
    });
    let position = |(&choice, row): (&u32, u32)| {
        starts.get(choice as usize).map_or(Levels::MISSING, |(start, stride)| start + stride * row)
    };
    let all = Values::append(&pieces, Column::append).map_err(|(first, second)| {
        super::mistyped(options[second].1, &pieces[second].column, pieces[first].column.kind())
    })?;
    Ok(all.select(&choices.iter().zip(0..).map(position).collect::<Vec<_>>()))
}

/// Text makes a category. Logicals and codes are numbers, unless every option is of their kind.
fn of_one_type(options: &[(Values, &Expression)]) -> Result<Vec<Values>, Diagnostic> {
    let typed = || options.iter().filter(|(values, _)| !values.column.is_blank());
    let has = |kind: fn(&Column) -> bool| typed().any(|(values, _)| kind(&values.column));
    let numeric = has(|column| matches!(column, Column::Number(_)))
        || has(|column| matches!(column, Column::Logical(_))) && has(|column| column.levels().is_some());
    let convert = |(values, option): &(Values, &Expression)| {
        let column = match &*values.column {
            Column::Logical(_) | Column::Category(_) if numeric => {
                Column::Number(numbers(&values.column, option)?.into())
            }
            Column::Text(levels) => Column::Category(levels.clone()),
            _ => return Ok(values.clone()),
        };
        Ok(Values { column: Arc::new(column), faults: values.faults.clone() })
    };
    options.iter().map(convert).collect()
}
