//! Arrow arrays, which the Parquet and SPSS libraries give, as columns.

use arrow::array::{Array, AsArray};
use arrow::compute::{CastOptions, cast_with_options};
use arrow::datatypes::{DataType, Float32Type, Float64Type, Int64Type, TimeUnit};

use super::precision;
use crate::data::Column;
use crate::data::read::cells::Cells;
use crate::data::read::encoding::DECODED;
use crate::data::read::typed::Values;
use crate::data::read::{Error, Result};
use crate::lang::dates::SECONDS_A_DAY;

/// An empty column for values of this type.
pub fn values(kind: &DataType) -> Values {
    use DataType as Type;
    match kind {
        Type::Dictionary(_, kind) => values(kind),
        Type::Boolean => Values::Ready(Column::Logical(Vec::new())),
        Type::Date32 | Type::Date64 | Type::Timestamp(..) => Values::Ready(Column::Date(Vec::new())),
        Type::Null | Type::Time32(_) | Type::Time64(_) | Type::Duration(_) => Values::Numbers(Vec::new()),
        kind if kind.is_numeric() => Values::Numbers(Vec::new()),
        Type::Utf8 | Type::LargeUtf8 | Type::Utf8View | Type::Binary | Type::LargeBinary | Type::BinaryView => {
            Values::Texts(Cells::default(), DECODED)
        }
        other => Values::Other(other.to_string()),
    }
}

pub fn append(values: &mut Values, array: &dyn Array) -> Result<()> {
    match values {
        Values::Numbers(all) | Values::Ready(Column::Date(all)) => all.extend(numbers(array)?),
        Values::Ready(Column::Logical(all)) => all.extend(cast(array, &DataType::Boolean)?.as_boolean()),
        Values::Texts(cells, _) | Values::Keys(cells) => {
            for text in cast(array, &DataType::LargeUtf8)?.as_string::<i64>() {
                cells.push_text(text.unwrap_or_default().as_bytes(), 0);
            }
        }
        _ => {}
    }
    Ok(())
}

/// A value that does not fit is an error, where Arrow would make it missing.
fn cast(array: &dyn Array, kind: &DataType) -> Result<arrow::array::ArrayRef> {
    cast_with_options(array, kind, &CastOptions { safe: false, ..CastOptions::default() }).map_err(Error::damaged)
}

/// Numbers as they are, dates in days, and times and durations in seconds.
fn numbers(array: &dyn Array) -> Result<Vec<f64>> {
    let a_second = |unit: &TimeUnit| match unit {
        TimeUnit::Second => 1.0,
        TimeUnit::Millisecond => 1e3,
        TimeUnit::Microsecond => 1e6,
        TimeUnit::Nanosecond => 1e9,
    };
    let divisor = match array.data_type() {
        DataType::Dictionary(_, kind) => return numbers(&cast(array, kind)?),
        DataType::Date32 => 1.0,
        DataType::Date64 => SECONDS_A_DAY * 1e3,
        DataType::Timestamp(unit, _) => SECONDS_A_DAY * a_second(unit),
        DataType::Time32(unit) | DataType::Time64(unit) | DataType::Duration(unit) => a_second(unit),
        DataType::Float32 => {
            return Ok(array
                .as_primitive::<Float32Type>()
                .iter()
                .map(|x| x.map_or(f64::NAN, precision::widen))
                .collect());
        }
        _ => {
            let numbers = cast(array, &DataType::Float64)?;
            return Ok(numbers.as_primitive::<Float64Type>().iter().map(|x| x.unwrap_or(f64::NAN)).collect());
        }
    };
    let counts = match array.data_type() {
        DataType::Time32(_) => cast(&cast(array, &DataType::Int32)?, &DataType::Int64)?,
        _ => cast(array, &DataType::Int64)?,
    };
    Ok(counts
        .as_primitive::<Int64Type>()
        .iter()
        .map(|count| count.map_or(f64::NAN, |count| count as f64 / divisor))
        .collect())
}
