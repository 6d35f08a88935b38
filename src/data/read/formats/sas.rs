//! SAS data sets (sas7bdat), plain or compressed.

use std::ops::ControlFlow;

use sas7bdat::{CellValue, Dataset, LogicalType, MojibakePolicy, StringDecodeOptions, TemporalDecodeOptions};

use super::{Format, precision};
use crate::data::read::cells::Cells;
use crate::data::read::encoding::DECODED;
use crate::data::read::typed::{self, Values, Variable};
use crate::data::read::{Error, Input, Request, Result, Sheet};
use crate::lang::dates::SECONDS_A_DAY;

pub const FORMAT: Format = Format {
    name: "sas7bdat",
    noun: "a SAS data set",
    extensions: &["sas7bdat"],
    signature: Some(|start| start.get(12..16) == Some(b"\xc2\xea\x81\x60")),
    options: &[],
    read: |input, request, _| super::guarded(|| read(input, request)),
};

fn read(input: &mut Input, request: Request) -> Result<Sheet> {
    let file = Dataset::from_bytes(input.whole()?).map_err(Error::damaged)?;
    let names: Vec<String> = file.columns().iter().map(|column| column.name.clone()).collect();
    let names = request.respelled(&names)?;
    let positions = request.positions(&names)?;
    let rows = file.metadata().row_count.saturating_sub(file.metadata().deleted_row_count) as usize;
    Sheet::check_size(rows, positions.len())?;
    if positions.is_empty() {
        return Ok(Sheet::new(&names, rows));
    }

    let projection = positions.iter().fold(file.projection(), |chosen, &position| chosen.column_idx(position));
    let projection = projection.build().map_err(Error::damaged)?;
    // Dates are taken as stored, since the library's own would lose fractions of a second.
    let stored = TemporalDecodeOptions::builder().decode_dates(false).decode_datetimes(false).decode_times(false);
    let unrepaired = StringDecodeOptions::builder().mojibake_fix(MojibakePolicy::Off);
    let scan = file.scan().with_projection(&projection).with_temporal_options(stored.build());
    let mut columns: Vec<Cells> = positions.iter().map(|_| Cells::default()).collect();
    let mut found = 0;
    let visit = scan.with_string_options(unrepaired.build()).visit_rows(|row| {
        found += 1;
        for (value, cells) in row.iter().zip(&mut columns) {
            match *value {
                CellValue::Str(text) => cells.push_text(text.as_bytes(), 0),
                CellValue::Bytes(text) => cells.push_text(text, 0),
                CellValue::Int32(number) => cells.push_number(number.into()),
                CellValue::Int64(number) => cells.push_number(number as f64),
                CellValue::Float64(number) => cells.push_number(number),
                CellValue::Date(date) => cells.push_number(date.days_since_sas_epoch.into()),
                CellValue::DateTime(moment) => cells.push_number(moment.seconds_since_sas_epoch as f64),
                CellValue::Time(time) => cells.push_number(time.seconds_since_midnight.into()),
                CellValue::Null => cells.push_number(f64::NAN),
            }
        }
        Ok(if found > rows { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    visit.map_err(Error::damaged)?;
    typed::check_rows(found, rows)?;

    let variables = positions.iter().zip(columns).map(|(&position, cells)| {
        let column = &file.columns()[position];
        let typed = |number| as_typed(number, column.physical_width);
        let numbers = |cells: Cells| cells.into_numbers(|slot| slot.number().map_or(f64::NAN, typed));
        let values = match column.logical_type {
            LogicalType::String | LogicalType::Bytes => Values::Texts(cells, DECODED),
            LogicalType::Date => Values::Since1960(numbers(cells), 1.0),
            LogicalType::DateTime => Values::Since1960(numbers(cells), SECONDS_A_DAY),
            LogicalType::Integer | LogicalType::Float | LogicalType::Time => Values::Numbers(numbers(cells)),
        };
        Variable::new(&names[position], column.label.as_deref().unwrap_or_default(), values)
    });
    typed::sheet(&names, rows, variables.collect(), request)
}

/// A column that is shorter than eight bytes keeps each number's first bytes.
fn as_typed(number: f64, width: u32) -> f64 {
    let (2..8, true) = (width, number.is_finite()) else { return number };
    let next = f64::from_bits(number.abs().to_bits() + (1 << (64 - 8 * width)));
    precision::untruncate(number, next - number.abs())
}
