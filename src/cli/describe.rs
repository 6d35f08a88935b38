//! `prespec describe`.

use super::fault::{Fault, Result};
use super::profile::{self, Profile};
use super::reading::{Reading, with_hint};
use super::terminal::{align, say};
use crate::data::read::Sheet;
use crate::lang::{self, Diagnostic};
use crate::report::number;
use crate::words::{counted, printable};

/// List a data file's columns: type, missing share, range or levels, label, and suspected missing codes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec describe patients.csv
  prespec describe trial.dta age sex
  prespec describe trial.xlsx --with 'sheet = \"Baseline\", missing = [-9]'")]
pub struct Arguments {
    /// A path or an https address
    data: String,
    /// Describe only these columns
    columns: Vec<String>,
    #[command(flatten)]
    reading: Reading,
    /// Print the same as JSON
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let sheet = arguments.reading.read(&arguments.data)?;
    if let Some(unknown) = arguments.columns.iter().find(|name| !sheet.header.contains(name)) {
        let error = Diagnostic::error(None, format!("{} has no column `{unknown}`", arguments.data));
        let error = error.hint("give one file, and then none or some of its columns");
        let error = error.suggest(unknown, sheet.header.iter().map(String::as_str));
        return Err(Fault::new(with_hint(&error.message, error.hint.as_deref())));
    }
    let mut profiles = profile::profiles(&sheet);
    profiles.retain(|profile| arguments.columns.is_empty() || arguments.columns.contains(&profile.name));
    if arguments.json {
        return say(
            serde_json::json!({ "rows": sheet.rows, "passed_over": sheet.passed_over, "unnamed": sheet.unnamed, "columns": profiles }),
        );
    }
    say(format!("{}: {}, {}\n", arguments.data, counted(sheet.rows, "row"), counted(sheet.header.len(), "column")))?;
    let mut lines = table(&profiles, sheet.rows);
    lines.extend(remarks(&profiles, &sheet));
    lines.iter().try_for_each(|line| say(printable(line.trim_end())))
}

fn table(profiles: &[Profile], rows: usize) -> Vec<String> {
    let has_labels = profiles.iter().any(|profile| profile.label.is_some());
    let head = ["column", if has_labels { "label" } else { "" }, "type", "missing", "values"].map(str::to_owned);
    let row = |profile: &Profile| {
        let share = || number::percent(profile.missing as f64 / rows as f64, 1);
        let missing = match profile.missing {
            _ if profile.problem.is_some() => String::new(),
            0 => "0".to_owned(),
            missing => format!("{missing} ({})", share()),
        };
        let (name, label) = (lang::written(&profile.name).into_owned(), profile.label.clone().unwrap_or_default());
        [name, label, profile.kind.to_owned(), missing, profile.values()]
    };
    align(&[head].into_iter().chain(profiles.iter().map(row)).collect::<Vec<_>>())
}

fn remarks(profiles: &[Profile], sheet: &Sheet) -> Vec<String> {
    let about = |words: &dyn Fn(&Profile) -> Option<String>| {
        let line = |profile: &Profile| Some(format!("{}: {}", lang::written(&profile.name), words(profile)?));
        profiles.iter().filter_map(line).collect::<Vec<_>>()
    };
    let tally = |cells: &indexmap::IndexMap<String, usize>| {
        let cells: Vec<_> = cells.iter().map(|(cell, rows)| format!("{cell} in {}", counted(*rows, "row"))).collect();
        (!cells.is_empty()).then(|| cells.join(", "))
    };
    let suspected = |profile: &Profile| Some(format!("{}  # {}", profile.missing_line()?, tally(&profile.suspected)?));
    let has_text = profiles.iter().any(|profile| profile.kind != "number" && !profile.taken_as_missing.is_empty());
    let is_one_padded_column = matches!(&sheet.header[..], [only] if only.contains("  "));
    let positions = "--with 'positions = { id: [1, 6], died: 16 }'";
    let sections = [
        (
            "This looks like fixed-width text with no header. Give each column's first and last character, as in:",
            is_one_padded_column.then(|| positions.to_owned()).into_iter().collect(),
        ),
        (
            "Not read, as they have no name:",
            sheet.unnamed.iter().map(|place| format!("column {place}, counted from the left")).collect(),
        ),
        (
            "Passed over, as no part of the table:",
            sheet.passed_over.iter().map(|(row, text)| format!("row {row}: {text}")).collect(),
        ),
        (
            if has_text {
                "Read as missing. Where NA is a real level of a text column, add the option `keep = [\"NA\"]`:"
            } else {
                "Read as missing:"
            },
            about(&|profile| tally(&profile.taken_as_missing)),
        ),
        (
            "These values may stand for no answer. If the codebook agrees, copy the line into your dataset:",
            profiles.iter().filter_map(suspected).collect(),
        ),
        (
            "These columns need an option, in `--with '…'` here and in `read \"FILE\" { … }` in a study:",
            about(&|profile| profile.problem.clone()),
        ),
    ];
    let section = |(title, lines): (&str, Vec<String>)| {
        [String::new(), title.to_owned()].into_iter().chain(lines.into_iter().map(|line| format!("  {line}")))
    };
    sections.into_iter().filter(|(_, lines)| !lines.is_empty()).flat_map(section).collect()
}
