//! `prespec new`.

mod starter;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use super::fault::{Fault, Result};
use super::files::is_study;
use super::profile;
use super::reading::Reading;
use super::terminal::say;
use crate::report::Manuscript;

const MANUSCRIPT: &str = "manuscript.yaml";
const EXAMPLE_STUDY: &str = include_str!("../../../experiments/demo/demo.study");
const EXAMPLE_FILES: [(&str, &str); 2] = [
    (MANUSCRIPT, include_str!("../../../experiments/demo/manuscript.yaml")),
    ("simulated_survey.csv", include_str!("../../../experiments/demo/simulated_survey.csv")),
];

/// Start a study from a data file, or with no file make a complete example. It never overwrites
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec new my_study --from patients.csv
  prespec new my_study --from trial.xlsx --with 'sheet = \"Baseline\"'
  prespec new example")]
pub struct Arguments {
    /// The folder for the study and its manuscript
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The data: a path or an https address. They stay where they are
    #[arg(long = "from", value_name = "DATA")]
    data: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

pub fn main(Arguments { folder, data, reading }: &Arguments) -> Result<()> {
    if folder.is_file() {
        let path = folder.display();
        return Err(Fault::new(format!(
            "{path} is a file; to start from data, write `prespec new my_study --from {path}`"
        )));
    }
    let sheet = data.as_ref().map(|data| reading.read(data)).transpose()?;
    fs::create_dir_all(folder).map_err(Fault::at("create", folder))?;
    let whole = folder.canonicalize()?;
    let name = whole.file_stem().map_or("study".into(), |name| name.to_string_lossy());
    let study = format!("{name}.study");
    let (path, run) = (folder.join(&study), format!("prespec run {}", for_shell(folder)));

    let Some((data, sheet)) = data.as_ref().zip(sheet) else {
        let example = EXAMPLE_STUDY.replace(", which experiments/simulate.rs makes", "");
        write_new(folder, &[&[(study.as_str(), example.as_str())], &EXAMPLE_FILES[..]].concat())?;
        return say(format!("Wrote the example {}, with simulated data.\nRun it: {run}", path.display()));
    };
    let location = if Path::new(data).exists() { relative(Path::new(data), &whole)? } else { data.clone() };
    let text = starter::study(&name, &reading.line(&location), &profile::profiles(&sheet), sheet.rows);
    write_new(folder, &[(&study, &text), (MANUSCRIPT, &Manuscript::skeleton())])?;
    say(format!("Wrote {} and its {MANUSCRIPT}.\nName the outcome in the study, and then: {run}", path.display()))
}

fn for_shell(folder: &Path) -> String {
    let path = folder.display().to_string();
    if path.contains(' ') { format!("\"{path}\"") } else { path }
}

/// Writes all of the files, or none if one is in the way.
fn write_new(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    let mut present = fs::read_dir(folder).map_err(Fault::at("read", folder))?.flatten().map(|entry| entry.path());
    let is_in_the_way = |path: &PathBuf| is_study(path) || files.iter().any(|(name, _)| path.ends_with(name));
    if let Some(path) = present.find(is_in_the_way) {
        return Err(Fault::new(format!(
            "{} already exists, so nothing was written; name a new folder",
            path.display()
        )));
    }
    files.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(Fault::at("write", &path))
    })
}

/// The way to a file from a canonical folder, with `/` between its parts so that it works on every system.
fn relative(file: &Path, folder: &Path) -> Result<String> {
    // The file's own name is kept even if it is a link, since its ending may tell its format.
    let absolute = std::path::absolute(file)?;
    let file = absolute.with_file_name("").canonicalize()?.join(file.file_name().unwrap_or_default());
    let shared: Vec<_> = file.components().zip(folder.components()).take_while(|(one, other)| one == other).collect();
    if !shared.iter().any(|(part, _)| matches!(part, Component::Normal(_))) {
        return Ok(absolute.display().to_string());
    }
    let up = folder.components().skip(shared.len()).map(|_| "..".into());
    let down = file.iter().skip(shared.len()).map(|part| part.to_string_lossy());
    Ok(up.chain(down).collect::<Vec<_>>().join("/"))
}
