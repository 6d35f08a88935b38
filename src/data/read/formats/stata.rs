//! Stata data files, releases 102 to 119.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, BufRead, Read};

use dta::stata::dta::byte_order::ByteOrder;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::release::Release;
use dta::stata::dta::value::Value;
use dta::stata::dta::value_label_table::ValueLabelTable;
use dta::stata::dta::variable_type::VariableType;
use dta::stata::temporal::TemporalKind;

use super::{Format, precision};
use crate::data::read::cells::Cells;
use crate::data::read::encoding::DECODED;
use crate::data::read::typed::{self, Values, Variable};
use crate::data::read::{Error, Input, Request, Result, Sheet};
use crate::lang::dates::SECONDS_A_DAY;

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

/// The bytes that the library has yet to read. It reserves memory for any length that a file claims,
/// so each claim is looked at first.
#[derive(Clone, Copy)]
struct Unread<'a>(&'a Cell<&'a [u8]>);

impl Unread<'_> {
    /// Checks the length that stands `offset` bytes after these tags, unless a closing tag comes first.
    fn check_length(self, tags: &[&str], offset: usize, order: ByteOrder) -> Result<()> {
        let rest = tags.iter().fold(self.0.get(), |rest, tag| rest.strip_prefix(tag.as_bytes()).unwrap_or(rest));
        let ended = rest.starts_with(b"</");
        let number = if order == ByteOrder::BigEndian { u32::from_be_bytes } else { u32::from_le_bytes };
        match rest.get(offset..).and_then(<[u8]>::first_chunk) {
            Some(&length) if !ended && number(length) as usize > rest.len() => {
                Err(Error::damaged("a part runs past its end"))
            }
            _ => Ok(()),
        }
    }
}

impl Read for Unread<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.get().read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Unread<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(self.0.get())
    }

    fn consume(&mut self, count: usize) {
        self.0.update(|rest| &rest[count..]);
    }
}

fn read(input: &mut Input, request: Request) -> Result<Sheet> {
    let bytes = input.whole()?;
    let unread = Unread(&Cell::new(&bytes[..]));
    let reader = request.options.encoding.map_or(DtaReader::new(), |encoding| DtaReader::new().encoding(encoding));
    let reader = reader.from_reader(unread).read_header().map_err(Error::damaged)?;
    let (release, order) = (reader.header().release(), reader.header().byte_order());
    if !(1..bytes.len()).contains(&(reader.header().variable_count() as usize)) {
        return Err(Error::damaged("it claims an impossible number of columns"));
    }
    let mut reader = reader.read_schema().map_err(Error::damaged)?;
    loop {
        if release >= Release::V110 {
            unread.check_length(&["<characteristics>", "<ch>"], usize::from(release < Release::V117), order)?;
        }
        if reader.read_characteristic().map_err(Error::damaged)?.is_none() {
            break;
        }
    }
    let mut reader = reader.into_record_reader().map_err(Error::damaged)?;
    let schema = reader.schema().clone();
    let names: Vec<String> = schema.variables().iter().map(|variable| variable.name().to_owned()).collect();
    let names = request.respelled(&names)?;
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
                Value::Float(value) => number(value.present().map(precision::widen)),
                Value::Double(value) => number(value.present()),
                Value::String(text) => column.texts.push_text(text.as_bytes(), 0),
                Value::LongStringRef(at) => column.references.push((at.variable(), at.observation())),
            }
        }
    }

    let mut reader = reader.into_long_string_reader().map_err(Error::damaged)?;

    let mut long_strings = HashMap::from([((0, 0), Vec::new())]);
    while release >= Release::V117
        && let () = unread.check_length(&["<strls>", "GSO"], if release == Release::V117 { 9 } else { 13 }, order)?
        && let Some(text) = reader.read_long_string().map_err(Error::damaged)?
    {
        long_strings.insert((text.variable(), text.observation()), text.data().to_vec());
    }
    let mut labels = ValueLabelTable::new();
    let mut reader = reader.into_value_label_reader().map_err(Error::damaged)?;
    loop {
        if release >= Release::V108 {
            unread.check_length(&["<value_labels>", "<lbl>"], 0, order)?;
        }
        let Some(set) = reader.read_value_label_set().map_err(Error::damaged)? else { break };
        labels.insert(set);
    }

    let variable = |(&position, mut stored): (&usize, Stored)| {
        let variable = &schema.variables()[position];
        for reference in &stored.references {
            stored.texts.push_text(long_strings.get(reference).ok_or_else(|| Error::damaged("a text is lost"))?, 0);
        }
        let values = match (variable.variable_type(), TemporalKind::from_format(&variable.format().replace("%-", "%")))
        {
            (VariableType::FixedString(_), _) => Values::Texts(stored.texts, DECODED),
            (VariableType::LongString, _) => Values::Texts(stored.texts, request.options.encoding),
            _ if variable.format().starts_with("%tcHH") => Values::Numbers(
                stored.numbers.iter().map(|milliseconds| (milliseconds / 1000.0).rem_euclid(SECONDS_A_DAY)).collect(),
            ),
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
        Ok(Variable::new(&names[position], variable.label(), values))
    };
    typed::sheet(&names, rows, positions.iter().zip(columns).map(variable).collect::<Result<_>>()?, request)
}
