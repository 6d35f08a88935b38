//! Reading data files, and finding them by path, address or hash.

mod damage;
mod delimited;
mod formats;
mod large;
mod public;
mod sources;
pub mod xport;

use std::fs;
use std::path::PathBuf;

use prespec::data::Column;
use prespec::data::read::{self, Result, Sheet, Wanted};
use prespec::schema::{Settings, Value};

/// 2018-12-28, in days since 1970.
const DAY: &str = "day 17893";

/// Options written as JSON, without the outer braces.
fn options(json: &str) -> Settings {
    fn value(json: serde_json::Value) -> Value {
        match json {
            serde_json::Value::String(text) => Value::Text(text),
            serde_json::Value::Array(items) => Value::List(items.into_iter().map(value).collect()),
            serde_json::Value::Object(map) => Value::Map(map.into_iter().map(|(k, v)| (k, value(v))).collect()),
            number => Value::Number(number.as_f64().unwrap()),
        }
    }
    let Value::Map(entries) = value(serde_json::from_str(&format!("{{{json}}}")).unwrap()) else { unreachable!() };
    Settings(entries)
}

fn only(columns: &[&str]) -> Wanted {
    Wanted { columns: Some(columns.iter().map(ToString::to_string).collect()), ..Wanted::default() }
}

fn fixture(name: &str) -> PathBuf {
    crate::project::repository("tests/expected/reading").join(name)
}

/// Reads these bytes as a file of this name.
fn saved(name: &str, bytes: impl AsRef<[u8]>, json: &str, wanted: &Wanted) -> Result<Sheet> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    read::file(&folder.path().join(name), &options(json), wanted)
}

fn csv(bytes: impl AsRef<[u8]>, json: &str) -> Result<Sheet> {
    saved("a.csv", bytes, json, &Wanted::default())
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    std::io::copy(&mut flate2::read::GzEncoder::new(bytes, flate2::Compression::fast()), &mut packed).unwrap();
    packed
}

/// A column in a form that shows its type: `40 _`, `'a' _`, `Male=1 _`, `true _` or `day 17893 _`.
fn shown(sheet: &Sheet, name: &str) -> String {
    let number = |prefix: &'static str| move |x: &f64| (!x.is_nan()).then(|| format!("{prefix}{x}"));
    let cells: Vec<Option<String>> = match &sheet.columns[name] {
        Column::Number(numbers) => numbers.iter().map(number("")).collect(),
        Column::Date(days) => days.iter().map(number("day ")).collect(),
        Column::Logical(truths) => truths.iter().map(|truth| truth.map(|truth| truth.to_string())).collect(),
        Column::Text(levels) | Column::Category(levels) => {
            let level = |&row: &u32| match (levels.names.get(row as usize)?, &levels.codes) {
                (name, Some(codes)) => Some(format!("{name}={}", codes[row as usize])),
                (name, None) => Some(format!("'{name}'")),
            };
            levels.rows.iter().map(level).collect()
        }
    };
    assert_eq!(cells.len(), sheet.rows);
    cells.into_iter().map(|cell| cell.unwrap_or("_".into())).collect::<Vec<_>>().join(" ")
}

fn table(sheet: Result<Sheet>) -> String {
    let sheet = sheet.unwrap_or_else(|error| panic!("{error}"));
    sheet.columns.keys().map(|name| format!("{name}: {}", shown(&sheet, name))).collect::<Vec<_>>().join("; ")
}

/// Asserts that the message and its hint hold each of these parts.
#[track_caller]
fn refused<T>(outcome: Result<T>, parts: &[&str]) {
    let Err(error) = outcome else { panic!("read without the error {parts:?}") };
    let said = format!("{error}\n{}", error.hint().unwrap_or_default());
    assert!(parts.iter().all(|part| said.contains(part)), "{parts:?} is not in: {said}");
}
