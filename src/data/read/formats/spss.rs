//! SPSS system files, plain or compressed.

use std::io::Cursor;

use ambers::{MissingSpec, Value};

use super::{Format, arrays};
use crate::data::Column;
use crate::data::read::missing::{self, Tally};
use crate::data::read::typed::{self, Values, Variable};
use crate::data::read::{Error, Input, Request, Result, Sheet};
use crate::lang::dates::SECONDS_A_DAY;

pub const FORMAT: Format = Format {
    name: "spss",
    noun: "an SPSS system file",
    extensions: &["sav", "zsav"],
    signature: Some(|start| start.starts_with(b"$FL2") || start.starts_with(b"$FL3")),
    options: &[],
    read: |input, request, _| super::guarded(|| read(input, request)),
};

/// SPSS counts seconds from 14 October 1582.
const DAYS_1582_TO_1970: f64 = 141_428.0;

fn read(input: &mut Input, request: Request) -> Result<Sheet> {
    let mut file = ambers::scan_sav_from_reader(Cursor::new(input.whole()?), 8192).map_err(Error::damaged)?;
    let about = file.metadata().clone();
    let names = &request.respelled(&about.variable_names)?;
    let positions = request.positions(names)?;
    let wanted: Vec<&str> = positions.iter().map(|&position| &*about.variable_names[position]).collect();
    file.select(&wanted).map_err(Error::damaged)?;
    let mut columns: Vec<Values> =
        file.schema().fields().iter().map(|field| arrays::values(field.data_type())).collect();
    let mut rows = 0;
    while !wanted.is_empty()
        && let Some(batch) = file.next_batch().map_err(Error::damaged)?
    {
        rows += batch.num_rows();
        Sheet::check_size(rows, wanted.len())?;
        for (values, array) in columns.iter_mut().zip(batch.columns()) {
            arrays::append(values, array)?;
        }
    }
    match about.number_rows.and_then(|declared| usize::try_from(declared).ok()) {
        Some(declared) if wanted.is_empty() => rows = declared,
        Some(declared) => typed::check_rows(rows, declared)?,
        None => {}
    }

    let variable = |(&position, mut values): (&usize, Values)| {
        let name = about.variable_names[position].as_str();
        let declared = about.variable_missing_values.get(name).map_or(&[][..], Vec::as_slice);
        let mut missing = Tally::new();
        match &mut values {
            Values::Numbers(numbers) => blank(numbers, declared, |number| number, &mut missing),
            Values::Ready(Column::Date(days)) => {
                blank(days, declared, |day| (day + DAYS_1582_TO_1970) * SECONDS_A_DAY, &mut missing);
            }
            _ => {}
        }
        let labels = about.variable_value_labels.get(name).into_iter().flatten();
        let labels = labels.filter_map(|(value, label)| match value {
            Value::Numeric(code) => Some((*code, label.clone())),
            Value::String(_) => None,
        });
        let values = match values {
            Values::Numbers(numbers) => Values::Labelled(numbers, labels.collect()),
            other => other,
        };
        let missing_texts = declared.iter().filter_map(|spec| match spec {
            MissingSpec::StringValue(text) => Some(text.trim().to_owned()),
            _ => None,
        });
        let label = about.variable_labels.get(name).map_or("", String::as_str);
        Variable { missing, missing_texts: missing_texts.collect(), ..Variable::new(&names[position], label, values) }
    };
    typed::sheet(names, rows, positions.iter().zip(columns).map(variable).collect(), request)
}

/// Removes the user-missing values. `stored` gives a value as the file holds it.
fn blank(values: &mut [f64], declared: &[MissingSpec], stored: impl Fn(f64) -> f64, missing: &mut Tally) {
    for value in values {
        let number = stored(*value);
        let covers = |spec: &MissingSpec| match *spec {
            MissingSpec::Value(code) => code == number,
            MissingSpec::Range { lo, hi } => (lo..=hi).contains(&number),
            MissingSpec::StringValue(_) => false,
        };
        if declared.iter().any(covers) {
            missing::count(missing, &number.to_string());
            *value = f64::NAN;
        }
    }
}
