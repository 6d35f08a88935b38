//! The options of `read`.

use std::ops::Range;

use encoding_rs::Encoding;

use super::text::{DateOrder, Mark};
use super::{Cause, Error, Result, formats};
use crate::schema::{Kind, Setting, Settings, Value};

const TEXTS: Kind = Kind::List(&Kind::Text);
const ROW: Kind = Kind::Whole(1, u32::MAX);
const PLACES: Kind = Kind::List(&Kind::Whole(1, 1_000_000));
const CODE: Kind = Kind::Either(&[Kind::Text, Kind::Within(f64::MIN, f64::MAX)]);

pub const OPTIONS: &[Setting] = &[
    Setting::optional(
        "format",
        Kind::Word(&formats::NAMES),
        "the file's format, where its content and name do not tell",
    ),
    Setting::optional("columns", TEXTS, "the columns' names, for a file with no header row"),
    Setting::optional("widths", PLACES, "each column's width in a fixed-width file"),
    Setting::optional("positions", Kind::Map(&PLACES), "each column's first and last position in a fixed-width file"),
    Setting::optional("missing", Kind::List(&CODE), "further cells that mean missing, in any column"),
    Setting::optional("keep", TEXTS, "cells such as \"NA\" that are levels of a text column, and not missing"),
    Setting::optional("text", TEXTS, "the columns that are text, whatever their cells look like"),
    Setting::optional("delimiter", Kind::Text, "the character between cells"),
    Setting::optional("decimal", Kind::Text, "the decimal mark, \".\" or \",\""),
    Setting::optional("dates", Kind::Word(&["day_first", "month_first"]), "the order of a date such as 01/02/2024"),
    Setting::optional("latest_year", Kind::Whole(1900, 2200), "the latest year that a two-digit year can mean"),
    Setting::optional("encoding", Kind::Text, "the text's encoding, such as \"windows-1252\""),
    Setting::optional("header", ROW, "the row that holds the columns' names"),
    Setting::optional("first_row", ROW, "the first row of data"),
    Setting::optional("last_row", ROW, "the last row of data"),
    Setting::optional("sheet", Kind::Text, "the name of the workbook's sheet"),
    Setting::optional("range", Kind::Text, "the cells that hold the table and its header, such as \"A5:F15\""),
];

pub struct Options {
    pub columns: Option<Vec<String>>,
    /// Where each of `columns` lies in a fixed-width line.
    pub spans: Vec<Range<usize>>,
    pub missing: Vec<String>,
    pub keep: Vec<String>,
    pub text: Vec<String>,
    pub delimiter: Option<u8>,
    pub decimal: Option<Mark>,
    pub dates: Option<DateOrder>,
    pub latest_year: Option<i16>,
    pub encoding: Option<&'static Encoding>,
    pub header: Option<usize>,
    pub first_row: Option<usize>,
    pub last_row: Option<usize>,
    pub sheet: Option<String>,
    /// The columns of `range`, counted from zero. Its rows are in the three options above.
    pub range: Option<Range<usize>>,
}

pub fn bad(option: &'static str, fault: impl Into<String>, example: &'static str) -> Error {
    Cause::BadOption { option, fault: fault.into(), example }.into()
}

impl Options {
    pub fn new(settings: &Settings) -> Result<Self> {
        let texts = |name| -> Vec<String> {
            let spelled = |value: &Value| value.text().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
            settings.list(name).iter().map(spelled).collect()
        };
        let row = |name| settings.optional_number(name).map(|row| row as usize);
        let mut options = Self {
            columns: settings.get("columns").map(|_| texts("columns")),
            spans: Vec::new(),
            missing: texts("missing"),
            keep: texts("keep"),
            text: texts("text"),
            delimiter: settings.optional_text("delimiter").map(delimiter).transpose()?,
            decimal: settings.optional_text("decimal").map(decimal).transpose()?,
            dates: (settings.optional_text("dates"))
                .map(|order| if order == "day_first" { DateOrder::DayFirst } else { DateOrder::MonthFirst }),
            latest_year: settings.optional_number("latest_year").map(|year| year as i16),
            encoding: settings.optional_text("encoding").map(encoding).transpose()?,
            header: row("header"),
            first_row: row("first_row"),
            last_row: row("last_row"),
            sheet: settings.optional_text("sheet").map(str::to_owned),
            range: None,
        };
        options.set_spans(settings)?;
        if let Some(range) = settings.optional_text("range") {
            options.set_range(range)?;
        }
        let rows = [options.header.map(|row| row + 1), options.first_row, options.last_row];
        if !rows.iter().flatten().is_sorted() {
            let example = "header = 1, first_row = 3, last_row = 90";
            return Err(bad("first_row", "must lie below `header`, and not below `last_row`", example));
        }
        Ok(options)
    }

    fn set_spans(&mut self, settings: &Settings) -> Result<()> {
        const POSITIONS: &str = "positions = { id: [1, 6], died: 16 }";
        let places =
            |list: &[Value]| list.iter().filter_map(Value::number).map(|place| place as usize).collect::<Vec<_>>();
        let mut start = 0;
        for width in places(settings.list("widths")) {
            self.spans.push(start..start + width);
            start += width;
        }
        if let Some(Value::Map(positions)) = settings.get("positions") {
            if self.columns.is_some() || start > 0 {
                return Err(bad("positions", "takes the place of `columns` and `widths`", POSITIONS));
            }
            self.columns = Some(positions.keys().cloned().collect());
            for (name, ends) in positions {
                self.spans.push(match places(ends.items())[..] {
                    [only @ (1..)] => only - 1..only,
                    [first @ (1..), last] if first <= last => first - 1..last,
                    _ => return Err(bad("positions", format!("needs a first and last place for `{name}`"), POSITIONS)),
                });
            }
        } else if start > 0 && self.columns.as_ref().map(Vec::len) != Some(self.spans.len()) {
            let example = "columns = [\"id\", \"died\"], widths = [6, 1]";
            return Err(bad("widths", "needs one name in `columns` for each width", example));
        }
        Ok(())
    }

    fn set_range(&mut self, range: &str) -> Result<()> {
        let fault = |fault| bad("range", fault, "range = \"A5:F15\"");
        let corners = range.split_once(':').and_then(|(first, last)| corner(first).zip(corner(last)));
        let ((left, top), (right, bottom)) = corners
            .filter(|((left, top), (right, bottom))| left <= right && top <= bottom)
            .ok_or_else(|| fault("needs a top left and a bottom right cell"))?;
        if self.header.or(self.first_row).or(self.last_row).is_some() {
            return Err(fault("takes the place of `header`, `first_row` and `last_row`"));
        }
        *(if self.columns.is_some() { &mut self.first_row } else { &mut self.header }) = Some(top);
        self.last_row = Some(bottom);
        self.range = Some(left - 1..right);
        Ok(())
    }
}

/// The column and row of a cell such as `F15`, each counted from one.
fn corner(cell: &str) -> Option<(usize, usize)> {
    let cell = cell.trim().replace('$', "").to_ascii_uppercase();
    let (letters, digits) = cell.split_at(cell.find(|letter: char| !letter.is_ascii_uppercase())?);
    let row = digits.parse::<u32>().ok().filter(|&row| row > 0 && (1..=3).contains(&letters.len()))?;
    Some((letters.bytes().fold(0, |column, letter| column * 26 + usize::from(letter - b'A') + 1), row as usize))
}

fn delimiter(text: &str) -> Result<u8> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err(bad("delimiter", "must be one character, or \"tab\"", "delimiter = \";\"")),
    }
}

fn decimal(text: &str) -> Result<Mark> {
    match text {
        "." => Ok(Mark::Point),
        "," => Ok(Mark::Comma),
        _ => Err(bad("decimal", "must be \".\" or \",\"", "decimal = \",\"")),
    }
}

fn encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| bad("encoding", format!("knows no {label:?}"), "encoding = \"windows-1252\""))
}
