//! The list of formats, and the choice among them.

mod arrays;
mod delimited;
mod fixed;
mod parquet;
mod precision;
mod sas;
mod spss;
mod stata;
mod workbook;
mod xport;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::{Cause, Error, Extent, Input, Options, Request, Result, Sheet, Wanted};
use crate::schema::Settings;

const FORMATS: &[Format] = &[
    delimited::FORMAT,
    fixed::FORMAT,
    workbook::FORMAT,
    parquet::FORMAT,
    stata::FORMAT,
    spss::FORMAT,
    sas::FORMAT,
    xport::FORMAT,
];

struct Format {
    /// The word for the option `format`.
    name: &'static str,
    /// What messages call a file of this format.
    noun: &'static str,
    extensions: &'static [&'static str],
    /// Whether a file that starts with these bytes has this format. Text has no such sign.
    signature: Option<fn(&[u8]) -> bool>,
    /// The options that apply, besides `format` and `missing`.
    options: &'static [&'static [&'static str]],
    read: fn(&mut Input, Request, Extent) -> Result<Sheet>,
}

pub const NAMES: [&str; FORMATS.len()] = {
    let mut names = [""; FORMATS.len()];
    let mut position = 0;
    while position < names.len() {
        names[position] = FORMATS[position].name;
        position += 1;
    }
    names
};

/// Reads the file that messages call `name`.
pub fn read(input: &mut Input, name: &str, settings: &Settings, wanted: &Wanted, extent: Extent) -> Result<Sheet> {
    let named = |mut sheet: Sheet| {
        sheet.problems.values_mut().for_each(|problem| problem.file = name.to_owned());
        sheet
    };
    let attempt = || {
        let format = choose(input.start(), name, settings)?;
        let applies = |option: &str| {
            matches!(option, "format" | "missing") || format.options.iter().any(|group| group.contains(&option))
        };
        if let Some(option) = settings.0.keys().find(|option| !applies(option)) {
            return Err(Cause::OptionUnused { option: option.clone(), format: format.noun }.into());
        }
        (format.read)(input, Request { options: &Options::new(settings)?, wanted }, extent)
    };
    attempt().map(named).map_err(|error| error.in_file(name))
}

fn by_name(name: &str) -> Option<&'static Format> {
    let name = name.to_ascii_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit('.').next()?;
    FORMATS.iter().find(|format| format.extensions.contains(&extension))
}

pub fn is_named_as_data(name: &str) -> bool {
    by_name(name).is_some()
}

fn choose(start: &[u8], name: &str, settings: &Settings) -> Result<&'static Format> {
    if start.is_empty() {
        return Err(Cause::Empty.into());
    }
    refuse_web_page(start)?;
    let has_spans = settings.get("widths").or(settings.get("positions")).is_some();
    let signed = FORMATS.iter().find(|format| format.signature.is_some_and(|signs| signs(start)));
    let format = (FORMATS.iter().find(|format| settings.optional_text("format") == Some(format.name)))
        .or(signed)
        .or(has_spans.then_some(&fixed::FORMAT))
        .or_else(|| by_name(name))
        .unwrap_or(&delimited::FORMAT);
    match format.signature {
        Some(signs) if !signs(start) => Err(Cause::OtherFormat(format.noun).into()),
        _ => Ok(format),
    }
}

/// Servers send error pages and sign-in forms under a data file's name.
pub fn refuse_web_page(start: &[u8]) -> Result<()> {
    let start = start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start).trim_ascii_start().to_ascii_lowercase();
    let tags = ["<!doctype", "<html", "<head>", "<body", "<?xml", "<!--", "<script", "<meta ", "<title>", "<h1"];
    if tags.iter().any(|tag| start.starts_with(tag.as_bytes())) { Err(Cause::WebPage.into()) } else { Ok(()) }
}

/// Runs a format's library, which may panic on a damaged file. That becomes an error, and prints nothing.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !GUARDED.get() {
                report(panic);
            }
        }));
    });
    let before = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(before);
    outcome.unwrap_or_else(|_| Err(Error::damaged("its parts do not fit together")))
}
