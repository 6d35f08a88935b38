//! A long table, reduced to one value for each row that it is joined to.

use std::ops::Range;
use std::sync::Arc;

use super::files::Input;
use super::keys::Matches;
use super::part::Frame;
use super::{Errors, all, used};
use crate::data::evaluate::{Cause, Columns, Evaluator, Fault, Values, Variables, logicals, numbers, types};
use crate::data::{Column, Levels};
use crate::lang::{
    self, Across, Diagnostic, Expression, Function, Located, Operator, Reducer, Summary, as_number, as_truth,
};

/// Every row meets each long row with its key. This many such pairs are in memory at a time.
const BATCH: usize = 1 << 20;
const MAX_PAIRS: usize = 1_000_000_000;

pub fn summarise(
    frame: &Frame,
    key: &Located<String>,
    matches: &Matches,
    input: Input,
    summaries: &[Summary],
) -> Result<Vec<Values>, Errors> {
    let pairs: usize = (0..frame.rows).map(|row| matches.of(row).len()).sum();
    if pairs > MAX_PAIRS {
        let message = format!("matching on `{}` makes {pairs} pairs of rows, and the limit is {MAX_PAIRS}", key.value);
        return Err(vec![
            Diagnostic::error(key.span, message).hint("match on a key that fewer rows share, such as the patient"),
        ]);
    }
    let (mut long, mut joined) = (Columns::new(), Columns::new());
    let mut sheet = input.sheet;
    for name in used::by_summaries(summaries).into_keys() {
        if let Some(column) = sheet.columns.swap_remove(&name) {
            long.insert(name, column.into());
        } else if let Some(values) = frame.get(&name).map_err(|error| vec![error])? {
            joined.insert(name, values);
        }
    }
    let types = types(&long).into_iter().chain(types(&joined)).collect();
    let header = [&sheet.header[..], &frame.header].concat();
    all(summaries.iter().map(|summary| lang::type_of_summary(summary, &types, &header)))?;

    let mut pieces = vec![Vec::new(); summaries.len()];
    let (no_variables, mut next) = (Variables::new(), 0);
    loop {
        let (mut left, mut right, mut groups) = (Vec::new(), Vec::new(), Vec::new());
        while next < frame.rows && right.len() < BATCH {
            right.extend(matches.of(next));
            groups.push(left.len()..right.len());
            left.resize(right.len(), next as u32);
            next += 1;
        }
        let select = |columns: &Columns, rows: &[u32]| -> Columns {
            columns.iter().map(|(name, values)| (name.clone(), values.select(rows))).collect()
        };
        let columns = select(&long, &right).into_iter().chain(select(&joined, &left)).collect();
        let mut evaluator = Evaluator::new(&columns, right.len(), &no_variables);
        for (summary, pieces) in summaries.iter().zip(&mut pieces) {
            pieces.push(reduce(summary, &mut evaluator, &groups).map_err(|error| vec![error])?);
        }
        if next == frame.rows {
            break;
        }
    }
    // A row with no key may have long rows that nothing can find, so even its count is unknown.
    let keys = &frame.key(key).map_err(|error| vec![error])?.column;
    let keyed: Vec<u32> =
        (0..frame.rows).map(|row| if keys.is_missing(row) { Levels::MISSING } else { row as u32 }).collect();
    Ok(pieces.iter().map(|pieces| Values::append_keys(pieces).select(&keyed)).collect())
}

/// One value for each group of pairs. A pair counts where `when` is true and `by` is known.
fn reduce(summary: &Summary, evaluator: &mut Evaluator, groups: &[Range<usize>]) -> Result<Values, Diagnostic> {
    let mut evaluate = |expression| {
        Option::map(expression, |expression: &Expression| Ok((evaluator.evaluate(expression)?, expression.clone())))
            .transpose()
    };
    let when: Option<(Values, Expression)> = evaluate(summary.when.as_ref())?;
    let by = evaluate(summary.by.as_ref())?;
    let value = evaluate(summary.value.as_ref())?;
    let holds = when.as_ref().map(|(values, expression)| logicals(&values.column, expression)).transpose()?;
    let wanted = |pair: usize| holds.as_ref().is_none_or(|holds| holds[pair] == Some(true));
    let order = by.as_ref().map(|(values, _)| values.column.groups().0);
    let counts = |&pair: &usize| wanted(pair) && order.as_ref().is_none_or(|order| order[pair] != Levels::MISSING);
    let members = groups.iter().map(|group| group.clone().filter(counts));

    let column = match &value {
        None => Column::Number(members.map(|pairs| pairs.count() as f64).collect()),
        Some((values, expression)) => {
            let column = &*values.column;
            let known = members.clone().map(|pairs| pairs.filter(|&pair| !column.is_missing(pair)));
            let extreme = |order: Option<&Vec<u32>>, last: bool| {
                let key = |&pair: &usize| order.map(|order| order[pair]);
                let chosen =
                    known.clone().map(|pairs| if last { pairs.max_by_key(key) } else { pairs.min_by_key(key) });
                column.select(&chosen.map(|pair| pair.map_or(Levels::MISSING, |pair| pair as u32)).collect::<Vec<_>>())
            };
            match summary.reducer {
                Reducer::First | Reducer::Last => extreme(order.as_ref(), summary.reducer == Reducer::Last),
                Reducer::Min | Reducer::Max => extreme(Some(&column.groups().0), summary.reducer == Reducer::Max),
                Reducer::Count => {
                    let is_false =
                        |pair: usize| matches!(column, Column::Logical(values) if values[pair] == Some(false));
                    Column::Number(known.map(|pairs| pairs.filter(|&pair| !is_false(pair)).count() as f64).collect())
                }
                Reducer::Sum | Reducer::Mean => {
                    let inputs = numbers(column, expression)?;
                    let function = if summary.reducer == Reducer::Sum { Function::Sum } else { Function::Mean };
                    let add = |total: Across, pair: usize| total.with(function, inputs[pair]);
                    let results = known.map(|pairs| pairs.fold(Across::default(), add).result(function, 1));
                    Column::Number(results.map(|result| result.unwrap_or(f64::NAN)).collect())
                }
                Reducer::Any => {
                    let inputs = logicals(column, expression)?;
                    let or = |any: f64, pair: usize| Operator::Or.apply(any, as_number(inputs[pair]));
                    Column::Logical(members.map(|pairs| as_truth(pairs.fold(0.0, or))).collect())
                }
            }
        }
    };

    let cause = |source: &Option<(Values, Expression)>, pair: usize| source.as_ref()?.0.cause(pair as u32).cloned();
    let fault_of =
        |pair| cause(&when, pair).or_else(|| cause(&by, pair).or_else(|| cause(&value, pair)).filter(|_| wanted(pair)));
    let faults =
        groups.iter().zip(0..).filter_map(|(group, row)| Some(Fault { row, cause: group.clone().find_map(fault_of)? }));
    let faults = Values { column: Arc::new(Column::blank(0)), faults: faults.collect() };
    Ok(without_overflow(column, summary).inherit(&faults, |_| true))
}

fn without_overflow(column: Column, summary: &Summary) -> Values {
    let Column::Number(totals) = column else { return column.into() };
    let infinite: Vec<bool> = totals.iter().map(|total| total.is_infinite()).collect();
    Values::finite(totals, |row| infinite[row], || Cause::undefined(summary.span, &summary.name))
}
