//! Excel and OpenDocument workbooks.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::ops::RangeInclusive;

use calamine::{Data, ExcelDateTime, Range, Reader, SheetType, SheetVisible, Sheets, XlsbError, XlsxError};

use super::Format;
use crate::data::read::encoding::DECODED;
use crate::data::read::input::{HELD_LIMIT, MOST_HELD};
use crate::data::read::text::{self, Cell, Layout, Row, SAMPLE_ROWS, Table};
use crate::data::read::{Cause, Error, Request, Result, Sheet};
use crate::lang::dates::SECONDS_A_DAY;

pub const FORMAT: Format = Format {
    name: "workbook",
    noun: "a workbook",
    extensions: &["xlsx", "xlsm", "xlsb", "xls", "ods"],
    signature: Some(|start| start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xd0\xcf\x11\xe0")),
    options: &[text::OPTIONS, &["sheet", "range"]],
    read: |input, request, _| super::guarded(|| read(&input.whole()?, request)),
};

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

fn read(bytes: &[u8], request: Request) -> Result<Sheet> {
    let options = request.options;
    check_archive(bytes)?;
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| Cause::NoWorkbook)?;
    let (name, mut grid) = choose_sheet(&mut book, options.sheet.as_deref())?;
    fill_merged(&mut book, &name, &mut grid)?;
    let (top, left) = grid.start().ok_or(Cause::Empty)?;
    let span = options.range.clone().unwrap_or(left as usize..left as usize + grid.width());
    let rows = || {
        let numbered = (top as usize + 1..=options.last_row.unwrap_or(usize::MAX)).zip(grid.rows());
        numbered.map(|(number, row)| {
            let data = span.clone().map(|column| row.get(column.wrapping_sub(left as usize)).unwrap_or(&Data::Empty));
            (number, data.map(content).collect::<Vec<_>>())
        })
    };

    let above = |row: &(usize, _)| options.header.or(options.columns.as_ref().and(options.first_row)) > Some(row.0);
    let filled = rows().filter(|(_, row)| !row.iter().all(|content| content.cell().is_empty()));
    let start: Vec<_> = filled.skip_while(above).take(SAMPLE_ROWS).collect();
    let sample = start.iter().map(|(number, row)| Row { number: *number, cells: as_cells(row) });
    let layout = Layout::new(&sample.collect::<Vec<_>>(), None, DECODED, request)?;
    let columns: Vec<_> = layout.wanted.iter().map(|&(at, _)| ((span.start + at) as u32, &layout.names[at])).collect();
    let last_row = options.last_row.unwrap_or(usize::MAX).min(top as usize + grid.height());
    check_formulas(&mut book, &name, &grid, layout.first_row..=last_row, &columns)?;
    let mut table = Table::new(&layout);
    for (number, row) in rows().filter(|(number, _)| *number >= layout.first_row) {
        table.push(number, &as_cells(&row));
    }
    table.finish(request)
}

/// Unpacks every part once, which tests its checksum and its true size.
fn check_archive(bytes: &[u8]) -> Result<()> {
    if !bytes.starts_with(b"PK") {
        return Ok(());
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > MOST_HELD.into()) {
        return Err(HELD_LIMIT.into());
    }
    let mut room = MOST_HELD;
    for position in 0..archive.len() {
        let part = archive.by_index(position).map_err(Error::damaged)?;
        room = room.checked_sub(io::copy(&mut part.take(room + 1), &mut io::sink())?).ok_or(HELD_LIMIT)?;
    }
    Ok(())
}

/// The sheet that is asked for, or else the only visible one that holds more than lines of notes.
fn choose_sheet(book: &mut Book, asked: Option<&str>) -> Result<(String, Range<Data>)> {
    if let Some(asked) = asked {
        let sheets = book.sheet_names();
        let name = sheets.iter().find(|name| *name == asked).or(sheets.iter().find(|name| name.trim() == asked));
        let name = name.cloned().ok_or_else(|| Cause::NoSheet { asked: asked.to_owned(), sheets })?;
        return Ok((name.clone(), grid(book, &name)?));
    }
    let (mut tables, mut chosen, mut notes) = (Vec::new(), None, Vec::new());
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let grid = grid(book, &sheet.name)?;
        if grid.width() > 1 || grid.used_cells().any(|(_, _, data)| !matches!(data, Data::String(_))) {
            tables.push(sheet.name.clone());
            chosen = Some((sheet.name, grid));
        } else if !grid.is_empty() {
            notes.push((sheet.name, grid));
        }
    }
    match chosen {
        Some(chosen) if tables.len() == 1 => Ok(chosen),
        Some(_) => Err(Cause::SeveralSheets(tables).into()),
        None if notes.len() > 1 => Err(Cause::SeveralSheets(notes.into_iter().map(|sheet| sheet.0).collect()).into()),
        None => notes.pop().ok_or(Cause::Empty.into()),
    }
}

fn grid(book: &mut Book, name: &str) -> Result<Range<Data>> {
    book.worksheet_range(name).map_err(|error| match error {
        calamine::Error::Xlsx(XlsxError::CellLimitExceeded { .. })
        | calamine::Error::Xlsb(XlsbError::CellLimitExceeded { .. }) => {
            Cause::PastLimit("100 million cells in a sheet; a stray cell may lie far from the table").into()
        }
        error => Error::damaged(error),
    })
}

/// A cell merged down a column is stored in its top row alone, but speaks for every row.
fn fill_merged(book: &mut Book, name: &str, grid: &mut Range<Data>) -> Result<()> {
    let merged = match book {
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(name).map_err(Error::damaged)?,
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).map_err(Error::damaged)?,
        _ => Vec::new(),
    };
    let bottom = grid.end().map_or(0, |end| end.0);
    for area in merged.iter().filter(|area| area.start.1 == area.end.1) {
        if let Some(value) = grid.get_value(area.start).cloned() {
            (area.start.0..=area.end.0.min(bottom)).for_each(|row| grid.set_value((row, area.start.1), value.clone()));
        }
    }
    Ok(())
}

/// A program that writes formulas often saves no result with them, and those cells would pass for missing values.
fn check_formulas(
    book: &mut Book,
    name: &str,
    grid: &Range<Data>,
    rows: RangeInclusive<usize>,
    columns: &[(u32, &String)],
) -> Result<()> {
    let Sheets::Xlsx(book) = book else { return Ok(()) };
    let cells = rows.flat_map(|row| columns.iter().map(move |&(column, name)| ((row as u32 - 1, column), name)));
    let mut empty = cells.filter(|(place, _)| matches!(grid.get_value(*place), Some(Data::Empty))).peekable();
    if empty.peek().is_none() {
        return Ok(());
    }
    let formulas = book.worksheet_formula(name).map_err(Error::damaged)?;
    let unsaved = empty.find(|(place, _)| formulas.get_value(*place).is_some_and(|formula| !formula.is_empty()));
    unsaved.map_or(Ok(()), |((row, _), name)| Err(Cause::UnsavedFormula.at(row as usize + 1).in_column(name)))
}

/// Dates and truth values are spelled out, so that they are judged together with those typed as text.
enum Content<'a> {
    Number(f64),
    Text(Cow<'a, str>),
}

impl Content<'_> {
    fn cell(&self) -> Cell<'_> {
        match self {
            Self::Number(number) => Cell::Number(*number),
            Self::Text(text) => Cell::Text(text.trim().as_bytes()),
        }
    }
}

fn as_cells<'a>(row: &'a [Content]) -> Vec<Cell<'a>> {
    row.iter().map(Content::cell).collect()
}

fn content(data: &Data) -> Content<'_> {
    Content::Text(match data {
        Data::Int(number) => return Content::Number(*number as f64),
        Data::Float(number) if number.is_finite() => return Content::Number(*number),
        Data::DateTime(moment) => return moment_content(moment),
        Data::String(text) | Data::DateTimeIso(text) => text.into(),
        Data::DurationIso(text) => match text.parse::<jiff::SignedDuration>() {
            Ok(duration) => return Content::Number(duration.as_secs_f64()),
            Err(_) => text.into(),
        },
        Data::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
        Data::Empty => "".into(),
        Data::Float(_) | Data::Error(_) => data.to_string().into(),
    })
}

fn moment_content(moment: &ExcelDateTime) -> Content<'static> {
    const LAST_DAY: f64 = 2_958_466.0;
    let serial = moment.as_f64();
    if moment.is_duration() || (0.0..1.0).contains(&serial) {
        return Content::Number((serial * SECONDS_A_DAY * 1000.0).round() / 1000.0);
    }
    Content::Text(match moment.to_ymd_hms_milli() {
        _ if !(1.0..LAST_DAY).contains(&serial) => format!("#DATE {serial}").into(),

        (year, month, day, 0, 0, 0, 0) => format!("{year}-{month:02}-{day:02}").into(),
        (year, month, day, hour, minute, second, milli) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}").into()
        }
    })
}
