//! From a file's cells to one predictor's values. What the model has not learned from is refused, never guessed.

use indexmap::IndexSet;

use super::inputs::Way;
use crate::cli::reading::{unreadable, with_hint};
use crate::data::read::Sheet;
use crate::data::{Column, Levels, evaluate_sheet};
use crate::learn::Scale;
use crate::tasks::model_file::{Holds, Source};
use crate::words::list;

/// A column of free text must not fill the memory with its values.
const MOST_NAMED: usize = 1000;

pub struct Problem {
    pub message: String,
    /// The values at fault, which follow the message.
    pub values: IndexSet<String>,
    hint: Option<String>,
}

impl Problem {
    pub fn new(message: String, hint: Option<String>) -> Self {
        Self { message, values: IndexSet::new(), hint }
    }

    pub fn add(&mut self, values: impl IntoIterator<Item = String>) {
        self.values.extend(values.into_iter().take(MOST_NAMED.saturating_sub(self.values.len())));
    }

    pub fn words(&self) -> String {
        let values = if self.values.is_empty() { String::new() } else { format!(": {}", quoted(&self.values, "and")) };
        with_hint(&format!("{}{values}", self.message), self.hint.as_deref())
    }
}

fn quoted<'a>(values: impl IntoIterator<Item = &'a String>, conjunction: &str) -> String {
    let quote = |value: &String| format!("{:?}", &value[..value.floor_char_boundary(100)]);
    list(values.into_iter().map(quote).collect(), conjunction)
}

pub fn expected(scale: &Scale) -> String {
    match scale {
        Scale::Number => "a number".to_owned(),
        Scale::Logical => "true or false, yes or no, 1 or 0".to_owned(),
        Scale::Category(levels) => quoted(levels, "or"),
    }
}

/// The predictor `name` by one way, as positions or numbers on its scale.
pub fn read(way: &Way, name: &str, scale: &Scale, sheet: &Sheet, first_row: usize) -> Result<Vec<f64>, Problem> {
    let mut own = Sheet { rows: sheet.rows, ..Sheet::default() };
    for source in &way.columns {
        own.columns.insert(source.name.clone(), checked(source, scale, sheet)?.clone());
    }
    let columns = evaluate_sheet(own, [&way.expression], &Default::default(), first_row)
        .map_err(|problem| Problem::new(format!("`{name}` cannot be worked out: {}", problem.message), None))?;
    on_scale(&columns[0], name, scale)
}

/// A source column, if it is of the kind that the rule was written for.
fn checked<'a>(source: &Source, scale: &Scale, sheet: &'a Sheet) -> Result<&'a Column, Problem> {
    let name = &source.name;
    let column = sheet.columns.get(name).ok_or_else(|| {
        Problem::new(sheet.problems.get(name).map_or_else(|| format!("`{name}` cannot be read"), unreadable), None)
    })?;
    let known = match (&source.holds, scale) {
        (Holds::Text(known) | Holds::Labels(known), _) | (Holds::Predictor, Scale::Category(known)) => &known[..],
        _ => &[],
    };
    let mut taken_as_missing = sheet.missing.get(name).into_iter().flat_map(|cells| cells.keys());
    if let Some(cell) = taken_as_missing.find(|cell| known.contains(cell) && !source.missing.contains(cell)) {
        let message = format!("{cell:?} in `{name}` was read as missing, but in the study's data it was a level");
        return Err(Problem::new(message, Some(format!("add `--with 'keep = [{cell:?}]'`"))));
    }
    let wanted = match (&source.holds, column) {
        _ if column.is_blank() => return Ok(column),
        (Holds::Predictor, _) | (Holds::Dates, Column::Date(_)) | (Holds::Labels(_), Column::Number(_)) => {
            return Ok(column);
        }
        (Holds::Numbers, Column::Number(_) | Column::Logical(_) | Column::Category(_))
            if column.numbers().is_some() =>
        {
            return Ok(column);
        }
        (Holds::Text(_) | Holds::Labels(_), _) => {
            let hint = format!("the study's rule knows {}", quoted(known, "and"));
            let problem = Problem::new(format!("`{name}` has values that the study's rule does not know"), Some(hint));
            return spread(&column.to_levels(), problem, |level, _| known.contains(level).then_some(0.0))
                .map(|_| column);
        }
        (Holds::Numbers, _) => "numbers",
        (Holds::Dates, _) => "dates",
    };
    Err(Problem::new(format!("`{name}` holds {}, where the study's data held {wanted}", column.kind()), None))
}

fn on_scale(column: &Column, name: &str, scale: &Scale) -> Result<Vec<f64>, Problem> {
    let problem =
        |words: &str| Problem::new(format!("`{name}` {words}"), Some(format!("it takes {}", expected(scale))));
    // A file may spell a level that is a number in another way, or give it a label.
    let number = |level: &String, code: Option<f64>| level.parse::<f64>().ok().or(code);
    match (scale, column.numbers()) {
        _ if column.is_blank() => Ok(vec![f64::NAN; column.len()]),
        (Scale::Number, Some(numbers)) if !matches!(column, Column::Date(_)) => Ok(numbers.into_owned()),
        (Scale::Number, _) => spread(&column.to_levels(), problem("has values that are no numbers"), |level, _| {
            level.parse().ok().filter(|number: &f64| number.is_finite())
        }),
        (Scale::Logical, _) => spread(
            &column.to_levels(),
            problem("has values that are neither true nor false"),
            |level, code| match level.to_lowercase().as_str() {
                "true" | "yes" => Some(1.0),
                "false" | "no" => Some(0.0),
                _ => number(level, code).filter(|number| [0.0, 1.0].contains(number)),
            },
        ),
        (Scale::Category(known), _) => {
            spread(&column.to_levels(), problem("has levels that the model does not know"), |level, code| {
                let by_number = |number| known.iter().position(|other| other.parse() == Ok(number));
                let position =
                    known.iter().position(|other| other == level).or_else(|| by_number(number(level, code)?));
                position.map(|position| position as f64)
            })
        }
    }
}

/// Each row's value, from its level's name and code. The problem gets the levels that some row has and that have none.
fn spread(
    levels: &Levels,
    mut problem: Problem,
    value: impl Fn(&String, Option<f64>) -> Option<f64>,
) -> Result<Vec<f64>, Problem> {
    let code = |level: usize| levels.codes.as_ref().map(|codes| codes[level]);
    let values: Vec<_> =
        levels.names.iter().enumerate().map(|(level, name)| value(name, code(level)).unwrap_or(f64::NAN)).collect();
    let is_unknown = |level: &u32| values.get(*level as usize).is_some_and(|value| value.is_nan());
    let unknown: IndexSet<u32> = levels.rows.iter().copied().filter(is_unknown).collect();
    problem.add(unknown.into_iter().map(|level| levels.names[level as usize].clone()));
    if problem.values.is_empty() { Ok(levels.spread(&values, f64::NAN)) } else { Err(problem) }
}
