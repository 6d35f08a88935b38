//! What one column of a file holds.

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use crate::audit;
use crate::data::read::{Sheet, Wanted};
use crate::data::{Column, Levels};
use crate::lang::Literal;
use crate::report::number;
use crate::stats::describe::quantiles;
use crate::words::counted;

/// More different values than this are names, notes or measurements, and are not listed.
pub const MOST_LEVELS: usize = 20;
/// Numbers with no more different values than this are most likely codes, and are listed like levels.
const MOST_CODES: usize = 8;
const NO_ANSWER: [&str; 14] = [
    "?",
    "-",
    "--",
    "n/a",
    "n.a.",
    "na",
    "null",
    "missing",
    "unknown",
    "not known",
    "not recorded",
    "refused",
    "don't know",
    "no answer",
];

#[derive(Clone, Default, Serialize)]
pub struct Profile {
    pub name: String,
    /// `number`, `logical`, `category`, `text`, `date`, `empty` or `unreadable`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub label: Option<String>,
    pub missing: usize,
    pub distinct: usize,
    /// The least, the median and the greatest of numbers or dates.
    pub range: Option<[String; 3]>,
    /// Empty where there are many.
    pub levels: Vec<Level>,
    /// The cells, other than empty ones, that were read as missing, with their counts.
    pub taken_as_missing: IndexMap<String, usize>,
    /// Values that were read as they stand but may mean no answer, as a study writes them, with their counts.
    pub suspected: IndexMap<String, usize>,
    /// Why it cannot be read, and what to type about it.
    pub problem: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Level {
    /// As a study writes it.
    pub value: String,
    /// The number behind a value label.
    pub code: Option<f64>,
    pub rows: usize,
}

/// What to ask of a reader, so that one bad column does not hide the others.
pub fn everything() -> Wanted {
    Wanted { lenient: true, ..Wanted::default() }
}

/// In the file's order.
pub fn profiles(sheet: &Sheet) -> Vec<Profile> {
    sheet.header.par_iter().map(|name| Profile::new(name, sheet)).collect()
}

impl Profile {
    fn new(name: &String, sheet: &Sheet) -> Self {
        let named = Self { name: name.clone(), label: sheet.labels.get(name).cloned(), ..Self::default() };
        let Some(column) = sheet.columns.get(name) else {
            let problem = sheet.problems.get(name).map(|error| {
                let row = error.row.map(|row| format!("in row {row}, ")).unwrap_or_default();
                format!("{row}{}{}", error.cause, error.hint().map(|hint| format!("; {hint}")).unwrap_or_default())
            });
            return Self { kind: "unreadable", problem, ..named };
        };
        let missing = (0..sheet.rows).filter(|&row| column.is_missing(row)).count();
        let distinct = column.distinct();
        let (kind, most) = match column {
            _ if missing == sheet.rows => ("empty", 0),
            Column::Number(_) => ("number", MOST_CODES),
            Column::Logical(_) => ("logical", 2),
            Column::Category(_) => ("category", MOST_LEVELS),
            Column::Text(_) => ("text", MOST_LEVELS),
            Column::Date(_) => ("date", 0),
        };
        Self {
            kind,
            missing,
            distinct,
            range: range(column),
            levels: if (1..=most).contains(&distinct) { levels(column, &column.to_levels()) } else { Vec::new() },
            taken_as_missing: sheet.missing.get(name).cloned().unwrap_or_default(),
            suspected: suspected(column),
            ..named
        }
    }

    /// Its levels or its range, in a line.
    pub fn values(&self) -> String {
        let level = |Level { value, code, rows }: &Level| {
            format!("{}{value} ({rows})", code.map(|code| format!("{code}: ")).unwrap_or_default())
        };
        match (&self.levels[..], &self.range) {
            ([_, ..], _) => self.levels.iter().map(level).collect::<Vec<_>>().join(", "),
            (_, Some([least, median, greatest])) => format!("{least} to {greatest}, median {median}"),
            _ if self.distinct > 0 => counted(self.distinct, "different value"),
            _ => String::new(),
        }
    }

    /// The line of a dataset that declares the suspected codes, if there are any.
    pub fn missing_line(&self) -> Option<String> {
        let codes: Vec<&str> = self.suspected.keys().map(String::as_str).collect();
        (!codes.is_empty()).then(|| format!("missing [{}] in [{}]", codes.join(", "), crate::lang::written(&self.name)))
    }
}

fn range(column: &Column) -> Option<[String; 3]> {
    let (values, spell): (_, fn(f64) -> String) = match column {
        Column::Number(values) => {
            (values, |value| number::significant(value, if value.fract() == 0.0 { 15 } else { 6 }))
        }
        Column::Date(days) => (days, |day| Literal::Date(day.floor()).plain()),
        _ => return None,
    };
    let [median] = quantiles(values, &vec![1.0; values.len()], [0.5])?;
    let extreme = |pick: fn(f64, f64) -> f64| values.iter().copied().fold(median, pick);
    Some([extreme(f64::min), median, extreme(f64::max)].map(spell))
}

fn levels(column: &Column, levels: &Levels) -> Vec<Level> {
    let rows = levels.tally(0..levels.rows.len() as u32);
    let level = |(position, name): (usize, &String)| Level {
        value: if column.levels().is_some() { Literal::Text(name.clone()).to_string() } else { name.clone() },
        code: levels.codes.as_ref().map(|codes| codes[position]),
        rows: rows[position],
    };
    levels.names.iter().enumerate().map(level).filter(|level| level.rows > 0).collect()
}

fn suspected(column: &Column) -> IndexMap<String, usize> {
    match column {
        Column::Number(values) => {
            let codes = audit::sentinels(values.iter().copied().filter(|value| !value.is_nan()));
            let rows = |code: f64| values.iter().filter(|&&value| value == code).count();
            codes.into_iter().map(|code| (code.to_string(), rows(code))).collect()
        }
        Column::Category(all) | Column::Text(all) => {
            let is_suspect =
                |level: &Level| NO_ANSWER.iter().any(|words| level.value.trim_matches('"').eq_ignore_ascii_case(words));
            levels(column, all).into_iter().filter(is_suspect).map(|level| (level.value, level.rows)).collect()
        }
        _ => IndexMap::new(),
    }
}
