//! Readers: one file in, the wanted columns out.

mod cells;
mod encoding;
mod error;
mod formats;
mod input;
mod missing;
mod names;
mod options;
mod sources;
mod text;
mod typed;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

pub use error::{Cause, Error, Result};
pub use formats::is_named_as_data;
pub use input::sha256;
pub use options::OPTIONS;
pub use sources::{LOCK_FILE, Progress, Record, Sources, file_name};

use super::Column;
use crate::schema::Settings;
use input::Input;
use options::Options;

/// Which columns to decode.
#[derive(Debug, Clone, Default)]
pub struct Wanted {
    /// `None` asks for all. A name that the file lacks is passed over.
    pub columns: Option<Vec<String>>,
    /// Every name that the caller has for a column, decoded or not. The file may have one in another letter case, and
    /// the sheet then spells it as it is here.
    pub spellings: Vec<String>,
    /// Keys, which keep their spelling: in a text file `042` is not `42`. A key is a number column
    /// where all its cells are plain whole numbers, and text otherwise.
    pub keys: Vec<String>,
    /// Cells that the study declares missing in a column, so that they do not decide its type.
    pub missing: IndexMap<String, Vec<String>>,
    /// Columns that are text whatever their cells look like, where the format has no types of its own.
    pub text: Vec<String>,
    /// Puts a column that cannot be read in `Sheet::problems`, and goes on with the others.
    pub lenient: bool,
}

/// What was read from one file.
#[derive(Debug, Clone, Default)]
pub struct Sheet {
    pub rows: usize,
    /// Every column's name, decoded or not.
    pub header: Vec<String>,
    /// The places, counted from one, of the columns that stand between others and have no name. They are not read.
    pub unnamed: Vec<usize>,
    pub columns: IndexMap<String, Column>,
    /// Variable labels, where the format has them.
    pub labels: IndexMap<String, String>,
    /// For each column, the cells that were taken as missing, with their counts. Empty cells are not listed.
    pub missing: IndexMap<String, IndexMap<String, usize>>,
    /// Titles and notes around the table that were passed over, each with its row in the file.
    pub passed_over: Vec<(usize, String)>,
    /// For each column, the numbers that were written with zeros before them, as `007` is, with the count of those.
    pub padded: IndexMap<String, Vec<(f64, usize)>>,
    /// The columns that a lenient reading left out.
    pub problems: IndexMap<String, Error>,
}

/// Reads a file on this computer.
pub fn file(path: &Path, settings: &Settings, wanted: &Wanted) -> Result<Sheet> {
    local(path, settings, wanted, Extent::Whole)
}

/// Hands over a file's rows in order: a text file a few megabytes at a time, any other at once.
/// Each batch is typed by its own cells, so name the text columns in `Wanted::text`.
pub fn batches<Failure: From<Error>>(
    path: &Path,
    settings: &Settings,
    wanted: &Wanted,
    mut each: impl FnMut(Sheet) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut failure = None;
    let mut hand_over = |sheet| {
        failure = each(sheet).err();
        failure.is_none()
    };
    let rest = local(path, settings, wanted, Extent::Batches(&mut hand_over))?;
    match failure {
        Some(failure) => Err(failure),
        None if rest.rows > 0 => each(rest),
        None => Ok(()),
    }
}

/// A whole small file as text: UTF-8, UTF-16 with a byte-order mark, or a Windows encoding.
pub fn text(bytes: &[u8]) -> String {
    encoding::likely_encoding(&[bytes]).decode(bytes).0.into_owned()
}

fn local(path: &Path, settings: &Settings, wanted: &Wanted, extent: Extent) -> Result<Sheet> {
    let name = path.display().to_string();
    let mut input = Input::open(path).map_err(|error| error.in_file(&name))?;
    formats::read(&mut input, &name, settings, wanted, extent)
}

/// How much of a file to read.
enum Extent<'a> {
    Whole,
    /// A reader may pass on its rows early, for as long as this returns true. It returns the rest.
    Batches(&'a mut dyn FnMut(Sheet) -> bool),
}

/// What a format's reader is asked for.
#[derive(Clone, Copy)]
struct Request<'a> {
    options: &'a Options,
    wanted: &'a Wanted,
}

impl Request<'_> {
    /// The positions of the wanted columns. A column with no name is never read.
    fn positions(&self, names: &[String]) -> Result<Vec<usize>> {
        let asked: Option<indexmap::IndexSet<&String>> = self.wanted.columns.as_ref().map(|all| all.iter().collect());
        let mut found = IndexMap::new();
        for (position, name) in names.iter().enumerate() {
            let wanted = asked.as_ref().is_none_or(|asked| asked.contains(name) || self.wanted.keys.contains(name));
            if wanted && !name.is_empty() && found.insert(name, position).is_some() {
                return Err(Error::from(Cause::RepeatedName).in_column(name));
            }
        }
        Ok(found.into_values().collect())
    }

    /// The cells that the study declares missing in this column.
    fn missing_codes(&self, column: &str) -> impl Iterator<Item = &String> {
        self.options.missing.iter().chain(self.wanted.missing.get(column).into_iter().flatten())
    }
}

impl Sheet {
    const MOST_ROWS: usize = 100_000_000;
    const MOST_VALUES: usize = 1_000_000_000;

    fn new(names: &[String], rows: usize) -> Self {
        let header: Vec<String> = names.iter().filter(|name| !name.is_empty()).cloned().collect();
        let last = names.iter().rposition(|name| !name.is_empty()).unwrap_or(0);
        let inner = (1..).zip(&names[..last]).skip_while(|(_, name)| name.is_empty());
        let unnamed = inner.filter_map(|(place, name)| name.is_empty().then_some(place)).collect();
        Self { rows, header, unnamed, ..Self::default() }
    }

    fn check_size(rows: usize, columns: usize) -> Result<()> {
        if rows > Self::MOST_ROWS {
            return Err(Cause::PastLimit("100 million rows").into());
        }
        if rows.saturating_mul(columns) > Self::MOST_VALUES {
            return Err(Cause::PastLimit("1,000 million values in the columns used").into());
        }
        Ok(())
    }

    fn add(&mut self, name: &str, decoded: Result<(Column, missing::Tally)>, request: Request) -> Result<()> {
        match decoded.map_err(|error| error.in_column(name)) {
            Ok((column, missing)) => {
                self.columns.insert(name.to_owned(), column);
                self.missing.extend((!missing.is_empty()).then(|| (name.to_owned(), missing)));
            }
            Err(error) if request.wanted.lenient => drop(self.problems.insert(name.to_owned(), error)),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// macOS leaves a hidden `._NAME` beside each file on a shared drive, and editors hide their lock files.
pub fn visible(folder: std::fs::ReadDir) -> impl Iterator<Item = PathBuf> {
    folder.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')).map(|entry| entry.path())
}
