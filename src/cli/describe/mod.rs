//! `prespec describe`.

pub mod profile;

use std::path::Path;

use super::fault::{self, Fault, Result, say, tell};
use crate::data::read::{Sheet, Sources};
use crate::lang::{self, Diagnostic, Literal, Study, counted};
use crate::report::number;
use crate::schema::Settings;
use profile::Profile;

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

/// How to read a data file that is named outside any study.
#[derive(clap::Args)]
pub struct Reading {
    /// Options for reading the data, as they stand in the braces of a study's `read` line
    #[arg(long = "with", value_name = "OPTIONS")]
    pub options: Option<String>,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let sheet = arguments.reading.read(&arguments.data)?;
    if let Some(unknown) = arguments.columns.iter().find(|name| !sheet.header.contains(name)) {
        let error = Diagnostic::error(None, format!("{} has no column `{unknown}`", arguments.data));
        return Err(stop(&[error.suggest(unknown, sheet.header.iter().map(String::as_str))], ""));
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

impl Reading {
    pub fn read(&self, location: &str) -> Result<Sheet> {
        // A download is not kept, as there is no study to pin it for.
        let (settings, cache) = (self.settings()?, tempfile::tempdir()?);
        let sources = Sources::local(Path::new(""), cache.path())?.with_progress(super::progress::downloads());
        let (sheet, _) = sources.read(location, &settings, &profile::everything()).map_err(|error| {
            let place = "\noptions for reading go in `--with '…'` here, and in `read \"FILE\" { … }` in a study";
            let hint = error.hint().map(|hint| if hint.contains(" = ") { hint + place } else { hint });
            stop(&[Diagnostic { hint, ..Diagnostic::error(None, error.to_string()) }], "")
        })?;
        Ok(sheet)
    }

    fn settings(&self) -> Result<Settings> {
        let text = format!("dataset data {{ read \"file\" {{\n{}\n}} }}", self.options.as_deref().unwrap_or_default());
        let study = datasets_alone(&text).map_err(|problems| stop(&problems, &text))?;
        Ok(study.datasets[0].parts[0].read.options.clone())
    }

    /// The line of a dataset that reads the file in the same way.
    pub fn line(&self, location: &str) -> String {
        let options = self.options.as_ref().map(|options| format!(" {{\n{options}\n}}"));
        format!("read {}{}", Literal::Text(location.to_owned()), options.unwrap_or_default())
    }
}

/// The least study around these `dataset` and `let` declarations.
pub fn datasets_alone(text: &str) -> std::result::Result<Study, Vec<Diagnostic>> {
    let text = format!("{text}\noutcome _outcome {{ positive = _value == 1 }}\nmodel _model = score(_score)");
    lang::compile(&text, &crate::plan::registry(), &[])
}

fn stop(problems: &[Diagnostic], text: &str) -> Fault {
    tell(lang::render(problems, "--with", text, fault::has_colour()));
    Fault::Told
}

/// Text from a file as one line, with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Lines of cells, with each column as wide as its widest cell. The last column is left ragged.
pub fn align<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> Vec<String> {
    const WIDEST: usize = 44;
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST);
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    let line = |row: &[String; COLUMNS]| {
        let cells = row.iter().zip(widths).filter(|(_, width)| *width > 0);
        cells.map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>()
    };
    rows.iter().map(line).collect()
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
