//! Why a file could not be read, and what to type about it.

use std::fmt::{self, Display};
use std::io;

use crate::lang::{Diagnostic, Literal, Span};
use crate::schema::commas;
use crate::words::shorten;

pub type Result<T, Failure = Error> = std::result::Result<T, Failure>;

#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    pub file: String,
    /// As a spreadsheet numbers it, where the file is text or a workbook.
    pub row: Option<usize>,
    pub column: Option<String>,
    pub cause: Box<Cause>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("there is no such file")]
    NotFound,
    #[error("there is no such file here, but there is one in the folder above")]
    FolderAbove,
    #[error("this is not an ordinary file")]
    NotAFile,
    #[error("{0}")]
    Io(String),
    #[error("the file is damaged or cut short ({0})")]
    Damaged(String),
    #[error("this is not {0}")]
    OtherFormat(&'static str),
    #[error("this is no workbook, or it is damaged or locked by a password")]
    NoWorkbook,
    #[error("this is a web page, not data")]
    WebPage,
    #[error("this is neither text nor a known data format")]
    NotText,
    #[error("the file is past the limit of {0}")]
    PastLimit(&'static str),
    #[error("the file holds no rows of data")]
    Empty,
    #[error("the transport file holds more than one data set")]
    SeveralMembers,

    #[error("the option `{option}` does not apply to {format}")]
    OptionUnused { option: String, format: &'static str },
    #[error("the option `{option}` {fault}")]
    BadOption { option: &'static str, fault: String, example: &'static str },
    #[error("the workbook has several sheets with data: {}", quoted(.0))]
    SeveralSheets(Vec<String>),
    #[error("the workbook has no sheet {asked:?}, only {}", quoted(.sheets))]
    NoSheet { asked: String, sheets: Vec<String> },

    #[error("this row holds numbers where the columns' names should be")]
    NoHeader,
    #[error("two columns have this name")]
    RepeatedName,
    #[error("no column has exactly this name, and {0} differ from it only in letter case")]
    UnclearCase(String),
    #[error("the cell has a formula, but no result was saved with it")]
    UnsavedFormula,
    #[error("the row has {found} cells, but the table has {expected} columns")]
    Ragged { found: usize, expected: usize, last: bool },
    #[error("a quotation mark opens a cell and does not close it")]
    OpenQuote,
    #[error("{0:?} looks like a total or a note under the table")]
    Footer(String),
    #[error("this row looks like the totals or means of the rows above it")]
    Totals,

    #[error("{cell:?} is not a {kind}, but row {other_row} of this column holds one")]
    Stray { cell: String, kind: &'static str, other_row: usize, first: bool },
    #[error("{0:?} is a number with a unit, as is the rest of this column")]
    Unit(String),
    #[error("{0:?} could have a decimal mark or a thousands separator")]
    UnclearDecimal(String),
    #[error("{0:?} has another decimal mark than the file's other numbers")]
    OtherDecimal(String),
    #[error("{0:?} could have its day or its month first")]
    UnclearDate(String),
    #[error("{0:?} does not say its century")]
    UnclearCentury(String),
    #[error("{0:?} is no date in the calendar, read as the rest of this column is")]
    ImpossibleDate(String),
    #[error("the value is infinite")]
    Infinite,
    #[error("values of the type {0} cannot be read")]
    OtherType(String),

    #[error("only https addresses are downloaded")]
    Insecure,
    #[error("the download failed: {0}")]
    Download(String),
    #[error("the server does not say how long the file is, so a cut-off transfer would pass unseen")]
    UnknownLength,
    #[error("the file has not been downloaded yet")]
    NotDownloaded,
    #[error("PRESPEC_MIRROR is set, but {0} does not hold this file")]
    NotInMirror(String),
    #[error("its SHA-256 is {found}, but study.lock pins {pinned}")]
    Changed { pinned: String, found: String },
    #[error("the lock file cannot be read: {0}")]
    BadLock(String),
    #[error("the file is not among the data at hand")]
    Absent { downloadable: bool },
    #[error("its SHA-256 is {found}, but the author's results have {expected}")]
    Differs { expected: String, found: String },
    #[error("the author's results do not give one hash for a source of this name")]
    Unlisted,
}

fn quoted(names: &[String]) -> String {
    commas(names.iter().map(|name| format!("{name:?}")))
}

impl Error {
    /// What to type or do.
    pub fn hint(&self) -> Option<String> {
        let as_text = format!("`text = [{:?}]`", self.column.as_deref().unwrap_or_default());
        let row = self.row.unwrap_or(1);
        let end_above = format!("`last_row = {}`", row.saturating_sub(1));
        Some(match &*self.cause {
            Cause::NotFound => "check its spelling; in a study, a path starts at the study's own folder".into(),
            Cause::FolderAbove => format!("write {}", Literal::Text(format!("../{}", self.file))),
            Cause::NotAFile => "name one data file, and not its folder".into(),
            Cause::OtherFormat(_) => "if its name is misleading, add an option such as `format = delimited`".into(),
            Cause::NoWorkbook => "unpack a zip archive first, or save the workbook again with no password".into(),
            Cause::WebPage => "use the address of the file itself, or download it in a browser".into(),
            Cause::NotText => "unpack an archive first; for UTF-16 text add `encoding = \"utf-16le\"`".into(),
            Cause::SeveralMembers => "export each data set to a file of its own".into(),
            Cause::OptionUnused { option, .. } => format!("remove `{option}`"),
            Cause::BadOption { example, .. } => format!("write it like `{example}`"),
            Cause::SeveralSheets(sheets) | Cause::NoSheet { sheets, .. } => {
                format!("choose one, as in `sheet = {:?}`", sheets.first()?)
            }
            Cause::NoHeader => {
                format!("name the columns with `columns = [\"age\", …]`, or add `header = {row}` if these are names")
            }
            Cause::RepeatedName => "rename one, or name all the columns with `header = 1, columns = […]`".into(),
            Cause::UnclearCase(_) => "spell the name exactly as the file spells the one that you mean".into(),
            Cause::UnsavedFormula => "open the workbook in a spreadsheet program, and save it again".into(),
            Cause::Ragged { last: true, .. } => {
                format!("the file may be cut short; if the row is not part of the table, add {end_above}")
            }
            Cause::Ragged { .. } => {
                "put a cell that holds the delimiter in quotes, or set `delimiter`, `header` or `columns`".into()
            }
            Cause::OpenQuote => "close it, and write a quotation mark inside a quoted cell twice".into(),
            Cause::Footer(_) | Cause::Totals => {
                format!("end the table above it with {end_above}, or set `last_row` to keep it")
            }
            Cause::Stray { cell, first, other_row, .. } => {
                let start = format!("`first_row = {other_row}` if the data start there, ");
                let start = if *first { start.as_str() } else { "" };
                format!("add {start}`missing = [{cell:?}]` if it means missing, or {as_text} if the column is text")
            }
            Cause::Unit(_) => format!("remove the unit from the cells, or add {as_text} if they are categories"),
            Cause::UnclearDecimal(_) => "add `decimal = \".\"` or `decimal = \",\"`".into(),
            Cause::OtherDecimal(_) => format!("correct the cell, set `decimal`, or add {as_text}"),
            Cause::UnclearDate(_) => "add `dates = day_first` or `dates = month_first`".into(),
            Cause::UnclearCentury(_) => {
                format!("give the latest year that it can mean, as in `latest_year = 2025`, or add {as_text}")
            }
            Cause::ImpossibleDate(cell) => format!("correct the cell, set `dates`, or add `missing = [{cell:?}]`"),
            Cause::Infinite => "add `missing = [\"Inf\", \"-Inf\"]` if it means missing".into(),
            Cause::Insecure => "write `https://`, or download the file and give its path".into(),
            Cause::Download(_) | Cause::UnknownLength => {
                "download the file into a folder, and set PRESPEC_MIRROR to that folder".into()
            }
            Cause::NotDownloaded => "run `prespec check` once".into(),
            Cause::NotInMirror(_) => "put the file there, or unset PRESPEC_MIRROR".into(),
            Cause::Changed { .. } => "to accept the new data, delete this address from study.lock".into(),
            Cause::BadLock(_) => "restore it from version control, or delete it to pin the sources afresh".into(),
            Cause::Absent { downloadable: true } => "give its folder with `--data`, or add `--allow-download`".into(),
            Cause::Absent { .. } => "give its folder with `--data`".into(),
            _ => return None,
        })
    }

    pub fn diagnostic(&self, span: Option<Span>) -> Diagnostic {
        Diagnostic { hint: self.hint(), ..Diagnostic::error(span, self.to_string()) }
    }

    pub(super) fn in_file(self, file: &str) -> Self {
        Self { file: file.to_owned(), ..self }
    }

    pub(super) fn in_column(self, column: &str) -> Self {
        Self { column: Some(column.to_owned()), ..self }
    }

    /// What a format's library says about bytes that it cannot make sense of.
    pub(super) fn damaged(reason: impl Display) -> Self {
        Cause::Damaged(excerpt(&reason.to_string(), 200)).into()
    }
}

impl Cause {
    pub(super) fn at(self, row: usize) -> Error {
        Error { row: Some(row), ..self.into() }
    }
}

/// The start of a text from a file, safe to print.
pub(super) fn excerpt(text: &str, most: usize) -> String {
    shorten(text, most).replace(char::is_control, " ")
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.file)?;
        if let Some(row) = self.row {
            write!(out, ", row {row}")?;
        }
        if let Some(column) = &self.column {
            write!(out, ", column `{}`", excerpt(column, 80))?;
        }
        write!(out, ": {}", self.cause)
    }
}

impl std::error::Error for Error {}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { file: String::new(), row: None, column: None, cause: Box::new(cause) }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, NotFound, UnexpectedEof};
        match error.downcast::<Self>() {
            Ok(own) => own,
            Err(error) => match error.kind() {
                NotFound => Cause::NotFound.into(),
                InvalidData | InvalidInput | UnexpectedEof => Self::damaged(error),
                _ => Cause::Io(error.to_string()).into(),
            },
        }
    }
}
