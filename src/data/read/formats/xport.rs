//! SAS transport files, versions 5 and 8: headers in records of 80 bytes, then the rows end to end.

use std::io::Read;
use std::ops::Range;

use super::{Format, precision};
use crate::data::read::cells::Cells;
use crate::data::read::encoding::decode;
use crate::data::read::typed::{self, Values, Variable};
use crate::data::read::{Cause, Error, Input, Request, Result, Sheet, input};
use crate::lang::dates::SECONDS_A_DAY;

pub const FORMAT: Format = Format {
    name: "xport",
    noun: "a SAS transport file",
    extensions: &["xpt", "xport", "xpt5", "xpt8"],
    signature: Some(|start| kind(start).is_some_and(|kind| kind.starts_with(b"LIB"))),
    options: &[&["encoding"]],
    read: |input, request, _| read(input, request),
};

const RECORD: usize = 80;
const MOST_ROW_BYTES: usize = 16 << 20;

struct Field {
    name: Vec<u8>,
    label: Vec<u8>,
    format: Vec<u8>,
    is_number: bool,
    span: Range<usize>,
}

fn read(input: &mut Input, request: Request) -> Result<Sheet> {
    let (fields, declared_rows) = headers(input)?;
    let encoding = request.options.encoding;
    let texts: Vec<&[u8]> =
        fields.iter().map(|field| &field.name[..]).chain(fields.iter().map(|field| &field.label[..])).collect();
    let texts = decode(&texts, encoding);
    let (names, labels) = texts.split_at(fields.len());
    let names = &request.respelled(names)?;
    let positions = request.positions(names)?;
    let mut columns: Vec<(Vec<f64>, Cells)> = positions.iter().map(|_| Default::default()).collect();
    let width = fields.iter().map(|field| field.span.len()).sum();
    let mut rows = 0;
    each_block(input, width, |block| {
        rows += block.len() / width;
        Sheet::check_size(rows, positions.len())?;
        for (&position, (numbers, texts)) in positions.iter().zip(&mut columns) {
            let cells = block.chunks_exact(width).map(|row| &row[fields[position].span.clone()]);
            if fields[position].is_number {
                numbers.extend(cells.map(number));
            } else {
                cells.for_each(|cell| texts.push_text(cell.trim_ascii_end(), 0));
            }
        }
        Ok(())
    })?;
    // Blank rows at the very end cannot be told from padding, so only a larger shortfall is damage.
    if declared_rows.is_some_and(|declared| declared.saturating_sub(rows).saturating_mul(width) >= RECORD) {
        return Err(Error::damaged("it has fewer rows than its header says"));
    }
    let variables = positions.iter().zip(columns).map(|(&position, (numbers, texts))| {
        let values = match counts_a_day(&fields[position].format) {
            _ if !fields[position].is_number => Values::Texts(texts, encoding),
            Some(daily) => Values::Since1960(numbers, daily),
            None => Values::Numbers(numbers),
        };
        Variable::new(&names[position], &labels[position], values)
    });
    typed::sheet(names, rows, variables.collect(), request)
}

/// The word that names a header record.
fn kind(record: &[u8]) -> Option<&[u8]> {
    Some(record.strip_prefix(b"HEADER RECORD*******")?.get(..8)?.trim_ascii_end())
}

fn take(input: &mut Input, count: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(count as u64).read_to_end(&mut bytes)?;
    if bytes.len() == count { Ok(bytes) } else { Err(Error::damaged("it ends inside its headers")) }
}

fn digits(bytes: &[u8]) -> Option<usize> {
    str::from_utf8(bytes).ok()?.split_whitespace().next()?.parse().ok()
}

fn short(bytes: &[u8], at: usize) -> usize {
    usize::from(u16::from_be_bytes([bytes[at], bytes[at + 1]]))
}

/// The fields, and the number of rows where the file states it.
fn headers(input: &mut Input) -> Result<(Vec<Field>, Option<usize>)> {
    let broken = || Error::damaged("its headers are out of order");
    let start = take(input, 8 * RECORD)?;
    let (member, list) = (&start[3 * RECORD..], &start[7 * RECORD..]);
    let long_names = match (kind(member), kind(list)) {
        (Some(b"MEMBER"), Some(b"NAMESTR")) => false,
        (Some(b"MEMBV8"), Some(b"NAMSTV8")) => true,
        _ => return Err(broken()),
    };
    let size = digits(&member[74..78]).filter(|size| matches!(size, 136 | 140)).ok_or_else(broken)?;
    let count = digits(&list[48..58]).filter(|count| (1..1_000_000).contains(count)).ok_or_else(broken)?;
    let mut fields = Vec::new();
    let mut width = 0;
    for entry in take(input, (count * size).next_multiple_of(RECORD))?.chunks_exact(size).take(count) {
        let (is_number, length) = match (short(entry, 0), short(entry, 4)) {
            (1, length @ 2..=8) => (true, length),
            (2, length @ 1..) if width < MOST_ROW_BYTES => (false, length),
            _ => return Err(Error::damaged("a column has an impossible type or length")),
        };
        let has_long_name = long_names && !matches!(entry[88], 0 | b' ');
        let name = if has_long_name { &entry[88..120] } else { &entry[8..16] };
        let (label, format) = (entry[16..56].to_vec(), entry[56..64].to_vec());
        fields.push(Field { name: name.to_vec(), label, format, is_number, span: width..width + length });
        width += length;
    }
    let mut next = take(input, RECORD)?;
    if let Some(version @ (b"LABELV8" | b"LABELV9")) = kind(&next) {
        long_labels(input, &mut fields, digits(&next[48..]).ok_or_else(broken)?, version == b"LABELV9")?;
        next = take(input, RECORD)?;
    }
    match kind(&next) {
        Some(b"OBS") => Ok((fields, None)),
        Some(b"OBSV8") => Ok((fields, digits(&next[48..63]))),
        _ => Err(broken()),
    }
}

/// Each entry is a field's number, the lengths of its texts, and then the texts.
fn long_labels(input: &mut Input, fields: &mut [Field], count: usize, with_formats: bool) -> Result<()> {
    let parts = if with_formats { 4 } else { 2 };
    let mut used = 0;
    for _ in 0..count {
        let lengths = take(input, 2 + 2 * parts)?;
        let mut texts = (1..=parts).map(|part| take(input, short(&lengths, 2 * part))).collect::<Result<Vec<_>>>()?;
        used += lengths.len() + texts.iter().map(Vec::len).sum::<usize>();
        let field = fields.get_mut(short(&lengths, 0).wrapping_sub(1));
        let field = field.ok_or_else(|| Error::damaged("a label belongs to no column"))?;
        field.label = std::mem::take(&mut texts[1]);
        if let Some(format) = texts.get(2).filter(|format| !format.is_empty()) {
            field.format = format.clone();
        }
    }
    take(input, used.next_multiple_of(RECORD) - used).map(drop)
}

/// Passes on the rows, whole and without the blanks that fill the last record.
fn each_block(input: &mut Input, width: usize, mut each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut buffer = vec![0; (128 << 10) + width + 2 * RECORD];
    let (mut held, mut total) = (0, 0);
    loop {
        let room = (buffer.len() - held) / RECORD * RECORD;
        let count = input::fill(input, &mut buffer[held..held + room])?;
        let mut records = buffer[held..held + count].chunks_exact(RECORD);
        if records.any(|record| record[0] == b'H' && kind(record).is_some_and(|kind| kind.starts_with(b"MEMB"))) {
            return Err(Cause::SeveralMembers.into());
        }
        held += count;
        total += count;
        // Padding is shorter than a record, so a row that starts before the last 79 bytes is real.
        let mut end = held.saturating_sub(RECORD - 1);
        if count < room {
            end = end.max(buffer[..held].iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1));
            let rows = end.next_multiple_of(width);
            if total % RECORD != 0 || rows > held {
                return Err(Error::damaged("it ends inside a row"));
            }
            return each(&buffer[..rows]);
        }
        end -= end % width;
        each(&buffer[..end])?;
        buffer.copy_within(end..held, 0);
        held -= end;
    }
}

/// An IBM hexadecimal number, whose last bytes may be left off.
#[inline]
fn number(cell: &[u8]) -> f64 {
    let bits = match cell.try_into() {
        Ok(bytes) => u64::from_be_bytes(bytes),
        Err(_) => cell.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)) << (64 - 8 * cell.len()),
    };
    let fraction = bits << 8;
    if fraction == 0 {
        return if matches!(cell[0], b'.' | b'_' | b'A'..=b'Z') { f64::NAN } else { 0.0 };
    }
    // The value is 0.fraction × 16^(exponent − 64). Bits past the 53rd are dropped, as SAS drops them.
    let shift = fraction.leading_zeros();
    let exponent = 4 * (bits >> 56 & 0x7f) + 1023 - 257 - u64::from(shift);
    let number = f64::from_bits(bits & 1 << 63 | exponent << 52 | fraction << shift << 1 >> 12);
    if cell.len() == 8 {
        return number;
    }
    let last_place = exponent + u64::from(shift) + 9 - 8 * cell.len() as u64;
    precision::untruncate(number, f64::from_bits(last_place << 52))
}

/// How many of a date format's units make a day. A time of day stays a number of seconds.
fn counts_a_day(format: &[u8]) -> Option<f64> {
    const MOMENTS: &str = "DATETIME DATEAMPM DTDATE DTMONYY DTWKDATX DTYEAR DTYYQC MDYAMPM NLDATM EURDFDT \
        E8601DT E8601DN E8601DX E8601DZ E8601LX B8601DT B8601DN B8601DX B8601DZ IS8601DT IS8601DN IS8601DZ";
    const DAYS: &str = "DATE DDMMYY MMDDYY YYMM MMYY MONYY YYMON YYQ WEEKDAT WORDDAT JULIAN NLDATE EURDFD \
        E8601DA B8601DA IS8601DA";
    let format = format.to_ascii_uppercase();
    let among = |names: &str| names.split(' ').any(|name| format.starts_with(name.as_bytes()));
    if among(MOMENTS) { Some(SECONDS_A_DAY) } else { among(DAYS).then_some(1.0) }
}
