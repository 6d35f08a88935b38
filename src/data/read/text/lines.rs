//! Reads a text file in blocks of whole rows, and parses the blocks in parallel.

use std::io::Read;
use std::mem;
use std::ops::RangeInclusive;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;

use super::{Cell, Layout, Mark, Row, SAMPLE_ROWS, Table};
use crate::data::read::encoding::DECODED;
use crate::data::read::{Cause, Extent, Input, Request, Result, Sheet};

const BLOCK: usize = 1 << 20;
const LONGEST_ROW: usize = 16 << 20;
/// Blocks parsed together. It is fixed so that batches do not depend on the number of threads.
const WAVE: usize = 16;

/// How a format divides text into rows and cells.
pub trait Splitter: Sync {
    /// Whether `1.234` is near one, when nothing in the file says otherwise.
    fn decimal_points_are_usual(&self) -> bool;
    /// The position of the last line end that ends a row.
    fn last_row_end(&self, bytes: &[u8]) -> Option<usize>;
    /// Adds the first row's cells, and gives its length without the line end. `None` for a broken quotation.
    fn split<'a>(&self, bytes: &'a [u8], cells: &mut Vec<Cell<'a>>) -> Option<usize>;
}

pub struct Lines<'a> {
    stream: Box<dyn Read + Send + 'a>,
    /// Known where the stream is transcoded.
    encoding: Option<&'static Encoding>,
    pending: Vec<u8>,
    /// Blocks that have been parsed, to be filled again: fresh memory costs as much as the parsing.
    spare: Vec<Vec<u8>>,
    length: Option<u64>,
    ended: bool,
}

/// Calls `each` with the rows, numbered from one, while it returns true. Gives the last row's number.
fn each_row<'a>(
    mut bytes: &'a [u8],
    splitter: &impl Splitter,
    mut each: impl FnMut(usize, &[Cell<'a>]) -> bool,
) -> Result<usize> {
    let (mut row, mut cells) = (0, Vec::new());
    while !bytes.is_empty() {
        row += 1;
        cells.clear();
        let length = splitter.split(bytes, &mut cells).ok_or_else(|| Cause::OpenQuote.at(row))?;
        bytes = match &bytes[length..] {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] | rest => rest,
        };
        if !each(row, &cells) {
            break;
        }
    }
    Ok(row)
}

/// The first rows that are not empty, as far as they can be split.
pub fn sample<'a>(bytes: &'a [u8], splitter: &impl Splitter) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    let _ = each_row(bytes, splitter, |number, cells| {
        rows.extend((!cells.iter().all(Cell::is_empty)).then(|| Row { number, cells: cells.to_vec() }));
        rows.len() < SAMPLE_ROWS
    });
    rows
}

impl<'a> Lines<'a> {
    pub fn new(input: &'a mut Input, request: Request) -> Result<Self> {
        let encoding = request.options.encoding.or(Encoding::for_bom(input.start()).map(|(encoding, _)| encoding));
        let length = input.length;
        let mut decoder = DecodeReaderBytesBuilder::new();
        let stream = decoder.encoding(request.options.encoding).utf8_passthru(true).strip_bom(true).build(input);
        let encoding = encoding.and(DECODED);
        let mut lines =
            Self { stream: Box::new(stream), encoding, pending: Vec::new(), spare: Vec::new(), length, ended: false };
        lines.read_more()?;
        let start = &lines.pending[..lines.pending.len().min(512)];
        let controls = start.iter().filter(|byte| matches!(byte, 0..=8)).count();
        if start.iter().take(8).any(|byte| matches!(byte, 0..=8)) || controls > 64 {
            return Err(Cause::NotText.into());
        }
        Ok(lines)
    }

    pub fn start(&self) -> &[u8] {
        &self.pending
    }

    fn read_more(&mut self) -> Result<()> {
        let count = BLOCK - self.pending.len() % BLOCK;
        self.pending.reserve_exact(count);
        self.ended = self.stream.by_ref().take(count as u64).read_to_end(&mut self.pending)? < count;
        // DOS programs end a file with this byte.
        self.pending.pop_if(|last| self.ended && *last == 0x1a);
        Ok(())
    }

    fn block(&mut self, splitter: &impl Splitter) -> Result<Option<Vec<u8>>> {
        while !self.ended {
            // The last byte is left out, as it may be half of a Windows line end.
            if self.pending.len() >= BLOCK
                && let Some(end) = splitter.last_row_end(&self.pending[..self.pending.len() - 1])
            {
                let end = end + if self.pending[end..].starts_with(b"\r\n") { 2 } else { 1 };
                let mut rest = self.spare.pop().unwrap_or_default();
                rest.clear();
                rest.extend(self.pending.drain(end..));
                return Ok(Some(mem::replace(&mut self.pending, rest)));
            }
            if self.pending.len() > LONGEST_ROW {
                return Err(Cause::PastLimit("16 MiB in one row; a quotation mark may be left open").into());
            }
            self.read_more()?;
        }
        Ok(Some(mem::take(&mut self.pending)).filter(|block| !block.is_empty()))
    }

    fn blocks(&mut self, splitter: &impl Splitter, count: usize) -> Result<Vec<Vec<u8>>> {
        std::iter::from_fn(|| self.block(splitter).transpose()).take(count).collect()
    }

    pub fn read(mut self, splitter: &impl Splitter, request: Request, mut extent: Extent) -> Result<Sheet> {
        let mut wave = self.blocks(splitter, 1)?;
        let start = wave.first().ok_or(Cause::Empty)?;
        each_row(start, splitter, |_, cells| cells.iter().all(Cell::is_empty))?;
        let usual_mark = splitter.decimal_points_are_usual().then_some(Mark::Point);
        let layout = Layout::new(&sample(start, splitter), usual_mark, self.encoding, request)?;
        let mut table = Table::new(&layout);
        let last_row = request.options.last_row.unwrap_or(usize::MAX);
        let mut passed = 0;
        while !wave.is_empty() && passed < last_row {
            // A block's rows are numbered only once those before it are counted, so near a limit blocks come singly.
            let singly = request.options.last_row.is_some() || passed < layout.first_row;
            let rows = layout.first_row.saturating_sub(passed)..=last_row - passed;
            let (next, parts) = rayon::join(
                || self.blocks(splitter, if singly { 1 } else { WAVE }),
                || wave.par_iter().map(|block| parse(block, splitter, &layout, &rows)).collect::<Vec<_>>(),
            );
            for part in parts {
                let (part, rows) = part.map_err(|error| Cause::OpenQuote.at(passed + error.row.unwrap_or(0)))?;
                table.append(part, passed)?;
                passed += rows;
            }
            // The first block shows about how many rows will come, which saves copying the columns as they grow.
            if let (Extent::Whole, Some(length)) = (&extent, self.length.take()) {
                table.reserve(table.rows * (length / BLOCK as u64) as usize * 11 / 10);
            }
            self.spare.append(&mut wave);
            wave = next?;
            if let Extent::Batches(hand_over) = &mut extent
                && !wave.is_empty()
                && let Some(sheet) = table.batch(request)?
                && !hand_over(sheet)
            {
                return Ok(Sheet::default());
            }
        }
        table.finish(request)
    }
}

/// A block's data rows, and the number of all its rows.
fn parse<'a>(
    block: &[u8],
    splitter: &impl Splitter,
    layout: &'a Layout,
    rows: &RangeInclusive<usize>,
) -> Result<(Table<'a>, usize)> {
    let mut table = Table::new(layout);
    let count = each_row(block, splitter, |row, cells| {
        if rows.contains(&row) {
            table.push(row, cells);
        }
        row < *rows.end()
    })?;
    Ok((table, count))
}
