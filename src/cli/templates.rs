//! `prespec templates`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use super::fault::{Fault, Result};
use super::files::locate;
use super::terminal::{emit, say};
use crate::report::{Manuscript, TEMPLATES};

/// Write the report's templates beside a study, for editing
#[derive(clap::Args)]
#[command(after_help = "\
A file in `templates/` beside the study replaces the built-in template of its name.

Examples:
  prespec templates my_study --only methods.md
  prespec templates --manuscript > my_study/manuscript.yaml")]
pub struct Arguments {
    /// A `.study` file, or a folder with one
    #[arg(default_value = ".")]
    study: PathBuf,
    /// Write only this template. It may be given several times
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(TEMPLATES.iter().map(|(name, _)| name)))]
    only: Vec<String>,
    /// Print a manuscript file with every key and no prose, instead
    #[arg(long, conflicts_with_all = ["study", "only"])]
    manuscript: bool,
}

pub fn main(Arguments { study, only, manuscript }: &Arguments) -> Result<()> {
    if *manuscript {
        return emit(Manuscript::skeleton());
    }
    let folder = locate(study)?.with_file_name("templates");
    fs::create_dir_all(&folder).map_err(Fault::at("create", &folder))?;
    let mut chosen = TEMPLATES.iter().filter(|(name, _)| only.is_empty() || only.iter().any(|one| one == name));
    chosen.try_for_each(|(name, text)| write(&folder.join(name), text))
}

/// A file that is there already may hold the author's edits.
fn write(path: &Path, text: &str) -> Result<()> {
    if fs::symlink_metadata(path).is_ok() {
        return say(format!("kept {}; delete it to get the built-in one", path.display()));
    }
    fs::write(path, text).map_err(Fault::at("write", path))?;
    say(format!("wrote {}", path.display()))
}
