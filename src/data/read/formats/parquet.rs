//! Apache Parquet.

use arrow::datatypes::DataType;
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::{Format, arrays};
use crate::data::read::cells::Cells;
use crate::data::read::input::{MOST_STREAMED, STREAM_LIMIT};
use crate::data::read::typed::{self, Values, Variable};
use crate::data::read::{Error, Input, Request, Result, Sheet};

pub const FORMAT: Format = Format {
    name: "parquet",
    noun: "a Parquet file",
    extensions: &["parquet", "pq"],
    signature: Some(|start| matches!(start, [b'P', b'A', b'R', b'1', 0 | 0x10..0x20, ..])),
    options: &[],
    read: |input, request, _| super::guarded(|| read(input, request)),
};

fn read(input: &mut Input, request: Request) -> Result<Sheet> {
    let file = ParquetRecordBatchReaderBuilder::try_new(Bytes::from(input.whole()?)).map_err(Error::damaged)?;
    let fields = file.schema().fields().clone();
    // pandas stores its row numbers under this name.
    let name = |name: &String| if name.starts_with("__index_level_") { String::new() } else { name.clone() };
    let names: Vec<String> = fields.iter().map(|field| name(field.name())).collect();
    let names = request.respelled(&names)?;
    let positions = request.positions(&names)?;
    let rows = usize::try_from(file.metadata().file_metadata().num_rows()).map_err(Error::damaged)?;
    Sheet::check_size(rows, positions.len())?;

    let mask = ProjectionMask::roots(file.parquet_schema(), positions.iter().copied());
    let chunks = file.metadata().row_groups().iter().flat_map(|group| group.columns().iter().enumerate());
    let sizes = chunks.filter(|(leaf, _)| mask.leaf_included(*leaf)).map(|(_, chunk)| chunk.uncompressed_size() as u64);
    if sizes.fold(0, u64::saturating_add) > MOST_STREAMED {
        return Err(STREAM_LIMIT.into());
    }
    let variable = |&position: &usize| {
        let field = &fields[position];
        // A whole number of 64 bits may lose digits as a number, and two keys would then be one.
        let is_key = request.wanted.keys.contains(&names[position]);
        let long = matches!(field.data_type(), DataType::Int64 | DataType::UInt64 | DataType::Decimal128(_, 0));
        let values = match is_key && long {
            true => Values::Keys(Cells::default()),
            false => arrays::values(field.data_type()),
        };
        Variable::new(&names[position], field.metadata().get("label").map_or("", String::as_str), values)
    };
    let mut variables: Vec<Variable> = positions.iter().map(variable).collect();
    if !variables.is_empty() {
        let mut found = 0;
        for batch in file.with_projection(mask).with_batch_size(8192).build().map_err(Error::damaged)? {
            let batch = batch.map_err(Error::damaged)?;
            found += batch.num_rows();
            if found > rows {
                break;
            }
            for (variable, array) in variables.iter_mut().zip(batch.columns()) {
                arrays::append(&mut variable.values, array)?;
            }
        }
        typed::check_rows(found, rows)?;
    }
    typed::sheet(&names, rows, variables, request)
}
