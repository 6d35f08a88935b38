//! Reading a data file that is named outside any study.

use std::path::Path;

use super::fault::{Fault, Result};
use super::{profile, progress};
use crate::data::read::{self, Sheet, Sources};
use crate::lang::Literal;
use crate::plan::rules;
use crate::schema::Settings;

/// It goes with an argument named `data`.
#[derive(clap::Args)]
pub struct Reading {
    /// Options for reading the data, as they stand in the braces of a study's `read` line. It may be given several times
    #[arg(long = "with", value_name = "OPTIONS", requires = "data")]
    options: Vec<String>,
}

impl Reading {
    pub fn settings(&self) -> Result<Settings> {
        rules::read_options(&self.options.join("\n")).map_err(|problem| {
            Fault::Usage(format!("in `--with`: {}", with_hint(&problem.message, problem.hint.as_deref())))
        })
    }

    pub fn read(&self, location: &str) -> Result<Sheet> {
        // A download is not kept, as there is no study to pin it for.
        let (settings, cache) = (self.settings()?, tempfile::tempdir()?);
        let sources = Sources::local(Path::new(""), cache.path())?.with_progress(progress::downloads());
        let read = sources.read(location, &settings, &profile::everything());
        read.map(|(sheet, _)| sheet).map_err(|error| Fault::new(unreadable(&error)))
    }

    /// The line of a dataset that reads the file in the same way.
    pub fn line(&self, location: &str) -> String {
        let options =
            if self.options.is_empty() { String::new() } else { format!(" {{\n{}\n}}", self.options.join("\n")) };
        format!("read {}{options}", Literal::Text(location.to_owned()))
    }
}

pub fn with_hint(message: &str, hint: Option<&str>) -> String {
    hint.map_or_else(|| message.to_owned(), |hint| format!("{message}\n  hint: {hint}"))
}

/// A reader's hints speak of the options of `read`.
pub fn unreadable(error: &read::Error) -> String {
    let hint =
        error.hint().map(|hint| if hint.contains(" = ") { hint + "; give options with `--with '…'`" } else { hint });
    with_hint(&error.to_string(), hint.as_deref())
}
