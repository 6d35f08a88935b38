//! Stata data files, releases 102 to 119.

use std::collections::HashMap;
use std::io::Cursor;

use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::value::Value;
use dta::stata::dta::value_label_table::ValueLabelTable;
use dta::stata::dta::variable_type::VariableType;
use dta::stata::temporal::TemporalKind;

use super::Format;
use crate::data::read::cells::{self, Cells};
use crate::data::read::typed::{self, SECONDS_A_DAY, Values, Variable};
use crate::data::read::{Error, Input, Request, Result, Sheet};

pub const FORMAT: Format = Format {
    name: "stata",
    noun: "a Stata file",
    extensions: &["dta"],
    signature: Some(|start| start.starts_with(b"<stata_dta>") || matches!(start, [102..=115, 0..=2, 1, ..])),
    options: &[&["encoding"]],
    read: |input, request, _| super::guarded(|| read(input, request)),
};

#[derive(Default)]
struct Stored {
    numbers: Vec<f64>,
    texts: Cells,
    /// Long strings follow the rows, which hold only these references.
    references: Vec<(u32, u64)>,
}

fn read(input: &mut Input, request: Request) -> Result<Sheet> {
    let bytes = input.whole()?;
    let reader = request.options.encoding.map_or(DtaReader::new(), |encoding| DtaReader::new().encoding(encoding));
    let reader = reader.from_reader(Cursor::new(&bytes)).read_header().map_err(Error::damaged)?;
    // The library reserves memory for as many columns as the header claims.
    if !(1..bytes.len()).contains(&(reader.header().variable_count() as usize)) {
        return Err(Error::damaged("it claims an impossible number of columns"));
    }
    let mut reader = reader.read_schema().map_err(Error::damaged)?;
    reader.skip_to_end().map_err(Error::damaged)?;
    let mut reader = reader.into_record_reader().map_err(Error::damaged)?;
    let schema = reader.schema().clone();
    let names: Vec<String> = schema.variables().iter().map(|variable| variable.name().to_owned()).collect();
    let positions = request.positions(&names)?;

    let mut columns: Vec<Stored> = positions.iter().map(|_| Stored::default()).collect();
    let mut rows = 0;
    while let Some(record) = reader.read_lazy_record().map_err(Error::damaged)? {
        rows += 1;
        Sheet::check_size(rows, positions.len())?;
        for (&position, column) in positions.iter().zip(&mut columns) {
            let mut number = |number: Option<f64>| column.numbers.push(number.unwrap_or(f64::NAN));
            match record.value(position).map_err(Error::damaged)? {
                Value::Byte(value) => number(value.present().map(f64::from)),
                Value::Int(value) => number(value.present().map(f64::from)),
                Value::Long(value) => number(value.present().map(f64::from)),
                Value::Float(value) => number(value.present().map(f64::from)),
                Value::Double(value) => number(value.present()),
                Value::String(text) => column.texts.push_text(text.as_bytes(), 0),
                Value::LongStringRef(at) => column.references.push((at.variable(), at.observation())),
            }
        }
    }

    let mut reader = reader.into_long_string_reader().map_err(Error::damaged)?;
    let encoding = reader.encoding();
    let mut long_strings = HashMap::from([((0, 0), Vec::new())]);
    while let Some(text) = reader.read_long_string().map_err(Error::damaged)? {
        long_strings.insert((text.variable(), text.observation()), text.data().to_vec());
    }
    let mut labels = ValueLabelTable::new();
    let mut reader = reader.into_value_label_reader().map_err(Error::damaged)?;
    reader.read_remaining_into(&mut labels).map_err(Error::damaged)?;

    let variable = |(&position, mut stored): (&usize, Stored)| {
        let variable = &schema.variables()[position];
        for reference in &stored.references {
            stored.texts.push_text(long_strings.get(reference).ok_or_else(|| Error::damaged("a text is lost"))?, 0);
        }
        let values = match (variable.variable_type(), TemporalKind::from_format(&variable.format().replace("%-", "%")))
        {
            (VariableType::FixedString(_), _) => Values::Texts(stored.texts, cells::DECODED),
            (VariableType::LongString, _) => Values::Texts(stored.texts, Some(encoding)),
            (_, Some(TemporalKind::Date)) => Values::Since1960(stored.numbers, 1.0),
            (_, Some(TemporalKind::DateTime | TemporalKind::DateTimeLeap)) => {
                Values::Since1960(stored.numbers, SECONDS_A_DAY * 1000.0)
            }
            _ => {
                let entries = labels.get(variable.value_label_name()).into_iter().flat_map(|set| set.entries());
                let labels = entries.map(|entry| (f64::from(entry.value()), entry.label().to_owned()));
                Values::Labelled(stored.numbers, labels.collect())
            }
        };
        Ok(Variable::new(variable.name(), variable.label(), values))
    };
    typed::sheet(&names, rows, positions.iter().zip(columns).map(variable).collect::<Result<_>>()?, request)
}
