//! Columns of the formats that declare their types: from stored values to a `Sheet`.

use std::collections::HashMap;

use encoding_rs::Encoding;

use super::cells::{Cells, Slot};
use super::encoding::DECODED;
use super::missing::{Codes, Tally};
use super::{Cause, Error, Request, Result, Sheet};
use crate::data::{Column, Levels};

/// SAS and Stata count days from 1960.
const DAYS_1960_TO_1970: f64 = 3653.0;

pub enum Values {
    Numbers(Vec<f64>),
    /// Numbers with their value labels.
    Labelled(Vec<f64>, Vec<(f64, String)>),
    /// Counts from 1960, with how many make a day.
    Since1960(Vec<f64>, f64),
    Texts(Cells, Option<&'static Encoding>),
    /// The digits of whole numbers that may be too long for a number to hold.
    Keys(Cells),
    Ready(Column),
    /// The name of a type that no column can hold.
    Other(String),
}

pub struct Variable {
    pub name: String,
    pub label: String,
    pub values: Values,
    /// The values that the file itself declares missing, which are gone from `values`.
    pub missing: Tally,
    /// The texts that the file declares missing, which are still in `values`.
    pub missing_texts: Vec<String>,
}

impl Variable {
    pub fn new(name: &str, label: &str, values: Values) -> Self {
        Self {
            name: name.to_owned(),
            label: label.trim().to_owned(),
            values,
            missing: Tally::new(),
            missing_texts: Vec::new(),
        }
    }
}

pub fn check_rows(found: usize, declared: usize) -> Result<()> {
    if found == declared {
        Ok(())
    } else {
        Err(Error::damaged(format!("it does not hold the {declared} rows that it claims")))
    }
}

pub fn sheet(names: &[String], rows: usize, variables: Vec<Variable>, request: Request) -> Result<Sheet> {
    let mut sheet = Sheet::new(names, rows);
    for Variable { name, label, values, mut missing, missing_texts } in variables {
        let column = column(values, &Codes::new(request.missing_codes(&name).chain(&missing_texts)), &mut missing);
        sheet.add(&name, column.map(|column| (column, missing)), request)?;
        sheet.labels.extend((!label.is_empty()).then_some((name, label)));
    }
    Ok(sheet)
}

fn column(values: Values, codes: &Codes, missing: &mut Tally) -> Result<Column> {
    let mut checked = |mut numbers: Vec<f64>| {
        for (row, number) in numbers.iter_mut().enumerate() {
            *number = codes.filter(*number, missing);
            if number.is_infinite() {
                return Err(Cause::Infinite.at(row + 1));
            }
        }
        Ok(numbers)
    };
    Ok(match values {
        Values::Numbers(numbers) => Column::Number(checked(numbers)?),
        Values::Labelled(numbers, labels) => {
            let numbers = checked(numbers)?;
            labelled(&numbers, labels).map_or(Column::Number(numbers), Column::Category)
        }
        Values::Since1960(counts, daily) => Column::Date(
            checked(counts)?.into_iter().map(|count| (count - DAYS_1960_TO_1970 * daily) / daily).collect(),
        ),
        Values::Texts(cells, encoding) => {
            Column::Text(cells.levels(&cells.texts(encoding), |text| !text.is_empty(), codes, missing))
        }
        Values::Keys(cells) => {
            let exact =
                |(digits, _): &(String, _)| digits.parse().ok().filter(|_| digits.len() <= f64::DIGITS as usize);
            let Some(keys) = cells.texts(DECODED).iter().map(exact).collect::<Option<Vec<f64>>>() else {
                return column(Values::Texts(cells, DECODED), codes, missing);
            };
            Column::Number(checked(
                cells.into_numbers(|slot| if let Slot::Text(key) = slot { keys[key] } else { f64::NAN }),
            )?)
        }
        Values::Ready(Column::Date(days)) => Column::Date(checked(days)?),
        Values::Ready(column) => column,
        Values::Other(kind) => return Err(Cause::OtherType(kind).into()),
    })
}

/// The labels that occur, in the order of their codes. `None` where a value has no label.
fn labelled(numbers: &[f64], mut labels: Vec<(f64, String)>) -> Option<Levels> {
    labels.retain(|(code, label)| code.is_finite() && !label.trim().is_empty());
    labels.sort_by(|a, b| a.0.total_cmp(&b.0));
    let find = |labels: &[(f64, String)], number: f64| {
        let position = labels.partition_point(|label| label.0 < number);
        (labels.get(position)?.0 == number).then_some(position)
    };
    let mut occurs = vec![false; labels.len()];
    for &number in numbers.iter().filter(|number| !number.is_nan()) {
        occurs[find(&labels, number)?] = true;
    }
    let labels: Vec<_> = labels.into_iter().zip(occurs).filter_map(|(label, occurs)| occurs.then_some(label)).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for (_, label) in &labels {
        *uses.entry(label.trim()).or_default() += 1;
    }
    // Two codes with one label stay two levels.
    let name = |(code, label): &(f64, String)| match label.trim() {
        label if uses[label] > 1 => format!("{label} ({code})"),
        label => label.to_owned(),
    };
    (!labels.is_empty()).then(|| Levels {
        names: labels.iter().map(name).collect(),
        codes: Some(labels.iter().map(|label| label.0).collect()),
        rows: numbers.iter().map(|&number| find(&labels, number).map_or(Levels::MISSING, |at| at as u32)).collect(),
    })
}
