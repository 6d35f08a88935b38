//! Writing to the two streams. Neither changes what a command does, or its exit status, by being closed.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use console::{Alignment, measure_text_width, pad_str};

use super::fault::{Fault, Result};

/// Writes a result to stdout as it is. A reader that has had enough, as `head` does, is no fault.
pub fn emit(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Fault::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line of results to stdout.
pub fn say(line: impl Display) -> Result<()> {
    emit(format!("{line}\n"))
}

/// Writes a line of progress or diagnostics to stderr.
pub fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Lines of cells in columns. One long cell must not push every line aside, and tabwriter has no greatest width.
pub fn align<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> Vec<String> {
    const WIDEST: usize = 44;
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0).min(WIDEST);
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    let line = |row: &[String; COLUMNS]| {
        let cells = row.iter().zip(widths).filter(|(_, width)| *width > 0);
        cells.map(|(cell, width)| format!("{}  ", pad_str(cell, width, Alignment::Left, None))).collect::<String>()
    };
    rows.iter().map(line).collect()
}
