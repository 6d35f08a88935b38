//! `prespec fmt`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::fault::{Fault, Result};
use super::study_file::StudyFile;
use super::terminal::say;
use crate::lang::{self, Diagnostic};

/// Settle a study's spaces, indentation and blank lines. Its comments and its meaning stay
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec fmt my_study
  prespec fmt --check first.study second.study")]
pub struct Arguments {
    /// `.study` files, or folders with one each
    #[arg(default_value = ".", value_name = "STUDY")]
    studies: Vec<PathBuf>,
    /// Change nothing, and exit with 1 if a study would change
    #[arg(long)]
    check: bool,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let mut outcome = Ok(());
    for fault in arguments.studies.iter().filter_map(|study| tidy(study, arguments.check).err()) {
        fault.report();
        outcome = Err(Fault::Told);
    }
    outcome
}

fn tidy(study: &Path, check: bool) -> Result<()> {
    let file = StudyFile::open(study, &[], None)?;
    let text = formatted(&file.text).map_err(|problems| file.stop(problems))?;
    let path = file.path.display();
    if text == file.text {
        return Ok(());
    }
    if check {
        let line = 1 + text.lines().zip(file.text.lines()).take_while(|(new, old)| new == old).count();
        return Err(Fault::new(format!("{path} is not formatted, from line {line}; run `prespec fmt {path}`")));
    }
    replace(&file.path, &text).map_err(Fault::at("write", &file.path))?;
    say(format!("Formatted {path}"))
}

/// It keeps the line ends of Windows, which an editor there would only put back.
pub fn formatted(text: &str) -> std::result::Result<String, Vec<Diagnostic>> {
    lang::format(text).map(|tidy| if text.contains("\r\n") { tidy.replace('\n', "\r\n") } else { tidy })
}

/// In one step, so that a full disk cannot leave half a study. A link stays a link.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
