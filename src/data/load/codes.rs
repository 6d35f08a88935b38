//! Codes that are read as one number. `007` and `7` are the same amount, but may be two hospitals, and no file says.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::files::{Input, Inputs};
use crate::data::Column;
use crate::data::column::{INEXACT, spell};
use crate::data::errors::Errors;
use crate::lang::{Diagnostic, Expression, Function, Node, Reducer, Span, SplitRule, Study, Summary, written};
use crate::schema::Value;

/// The dataset whose names an expression uses, or `None` for the study's.
type Scope = Option<usize>;
/// Columns whose values meet in one grouping, each with its dataset.
type Pool<'a> = BTreeSet<(usize, &'a str)>;

/// Refuses a number column that makes levels or groups, where two of its codes may have become one.
pub fn check(study: &Study, inputs: &Inputs) -> Result<(), Errors> {
    let mut pools = IndexMap::new();
    for study in study.with_variants() {
        for (starts, span) in groupings(study) {
            pools.entry(origins(study, starts)).or_insert(span);
        }
    }
    let mut told = HashSet::new();
    let errors = pools.iter().filter_map(|(pool, &span)| check_pool(pool, inputs, span).err());
    let errors: Errors = errors.filter(|error| told.insert(error.message.clone())).collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// Each use of values as levels or groups, as the expressions that give them.
fn groupings(study: &Study) -> Vec<(Vec<(&Expression, Scope)>, Span)> {
    let drawn_by = study.splits.iter().flat_map(|split| match &split.rule {
        SplitRule::Random { by, .. } => by.as_slice(),
        SplitRule::When(_) => &[],
    });
    let analysed_by = study.analyses.values().flat_map(|analysis| analysis.call.settings.list("by"));
    let keys = drawn_by.map(String::as_str).chain(analysed_by.filter_map(Value::text));
    let groups = keys.filter_map(|key| study.columns.get(key)).chain(&study.survey.strata).chain(&study.survey.cluster);
    let mut found: Vec<_> = groups.map(|group| (vec![(group, None)], group.span)).collect();

    let mut expressions: Vec<_> = study.expressions().map(|expression| (expression, None)).collect();
    // The categories that datasets make under one name are appended, and so meet.
    let mut appended: IndexMap<&String, (Vec<_>, Span)> = IndexMap::new();
    for (position, dataset) in study.datasets.iter().enumerate() {
        for (name, variable) in &dataset.variables {
            let own = (&variable.expression, Some(position));
            if let Node::Function { function: Function::Category, .. } = own.0.node {
                appended.entry(name).or_insert((Vec::new(), own.0.span)).0.push(own);
            }
            expressions.push(own);
        }
        expressions.extend(dataset.summaries().flat_map(Summary::expressions).map(|own| (own, Some(position))));
    }
    found.extend(appended.into_values());
    for (expression, scope) in expressions {
        let makes_levels = |part: &&Expression| {
            matches!(part.node, Node::Levels(..) | Node::Function { function: Function::Category, .. })
        };
        found.extend(expression.walk().filter(makes_levels).map(|part| (vec![(part.children()[0], scope)], part.span)));
    }
    found
}

/// The columns whose values these expressions hand on unchanged. Any calculation, `number` too, makes amounts of them.
fn origins<'a>(study: &'a Study, mut pending: Vec<(&'a Expression, Scope)>) -> Pool<'a> {
    let (mut pool, mut followed) = (Pool::new(), HashSet::new());
    while let Some((expression, scope)) = pending.pop() {
        match &expression.node {
            Node::Variable(name) if followed.insert((scope, name)) => {
                pending.push((&study.variables_in(scope)[name].expression, scope));
            }
            Node::Column(name) => {
                for dataset in scope.map_or(0..study.datasets.len(), |own| own..own + 1) {
                    if let (None, Some(own)) = (scope, study.variables_in(Some(dataset)).get(name)) {
                        pending.push((&own.expression, Some(dataset)));
                    } else if pool.insert((dataset, name)) {
                        let summaries = study.datasets[dataset].summaries().filter(|summary| summary.name == *name);
                        let choices = summaries.filter(|summary| {
                            matches!(summary.reducer, Reducer::First | Reducer::Last | Reducer::Min | Reducer::Max)
                        });
                        pending.extend(choices.flat_map(|summary| &summary.value).map(|value| (value, Some(dataset))));
                    }
                }
            }
            Node::Case { branches, otherwise } => {
                let values = branches.iter().map(|(_, value)| value).chain(otherwise.as_deref());
                pending.extend(values.map(|value| (value, scope)));
            }
            Node::Applied { .. } | Node::Function { function: Function::FirstKnown | Function::Category, .. } => {
                pending.extend(expression.children().into_iter().map(|child| (child, scope)));
            }
            _ => {}
        }
    }
    pool
}

/// A file's column of numbers.
#[derive(Clone, Copy)]
struct Codes<'a> {
    input: &'a Input,
    name: &'a str,
    numbers: &'a [f64],
}

impl Codes<'_> {
    /// Each row's number with the count of the zeros before it, in no order.
    fn spellings(&self) -> impl Iterator<Item = (f64, usize)> {
        let mut zeros: HashMap<u64, Vec<usize>> = HashMap::new();
        for &(number, count) in self.input.sheet.padded.get(self.name).into_iter().flatten() {
            zeros.entry(number.to_bits()).or_default().push(count);
        }
        let known = self.numbers.iter().filter(|number| !number.is_nan());
        known.map(move |&number| (number, zeros.get_mut(&number.to_bits()).and_then(Vec::pop).unwrap_or(0)))
    }

    fn hint(&self) -> String {
        let Input { sheet, written: header, .. } = self.input;
        let in_file = sheet.header.iter().position(|name| name == self.name).map_or(self.name, |place| &header[place]);
        format!(
            "to keep the codes apart, read the column as text, with `{{ text = [{in_file:?}] }}` after each text file \
             or workbook that has it; if they are plain numbers, write `number({0})` for `{0}`",
            written(self.name)
        )
    }
}

fn check_pool(pool: &Pool, inputs: &Inputs, span: Span) -> Result<(), Diagnostic> {
    let files =
        pool.iter().flat_map(|&(dataset, name)| inputs[dataset].iter().flatten().map(move |input| (input, name)));
    let columns = files.filter_map(|(input, name)| match input.sheet.columns.get(name)? {
        Column::Number(numbers) => Some(Codes { input, name, numbers }),
        _ => None,
    });
    let is_padded = columns.clone().any(|codes| codes.input.sheet.padded.contains_key(codes.name));
    let mut seen = HashMap::new();
    for codes in columns {
        let (name, file) = (codes.name, &codes.input.record.name);
        if codes.numbers.iter().any(|number| number.abs() >= INEXACT) {
            let message = format!("`{name}` in {file} is used as a code, but has more digits than a number can keep");
            return Err(Diagnostic::error(span, message).hint(codes.hint()));
        }
        for (number, zeros) in is_padded.then(|| codes.spellings()).into_iter().flatten() {
            let (first_zeros, first_file) = *seen.entry(number.to_bits()).or_insert((zeros, file));
            if first_zeros != zeros {
                let [first, second] = [first_zeros, zeros].map(|zeros| "0".repeat(zeros) + &spell(number));
                let elsewhere = if first_file == file { String::new() } else { format!(" in {first_file}") };
                let message = format!(
                    "`{name}` is used as a code, and holds {first}{elsewhere} and {second} in {file}, \
                     which differ only in leading zeros"
                );
                return Err(Diagnostic::error(span, message).hint(codes.hint()));
            }
        }
    }
    Ok(())
}
