//! Finding and reading the files that commands name.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use super::fault::{Fault, Result};
use crate::data::read;
use crate::lang::Study;
use crate::review::{FrozenPlan, Policy};
use crate::tasks::ModelFile;

/// No study or manuscript is nearly this long, so a longer file was named by mistake.
const LONGEST_TEXT: u64 = 64 << 20;

pub fn is_study(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "study")
}

/// The file itself, or the only study in the folder.
pub fn locate(path: &Path) -> Result<PathBuf> {
    if !fs::metadata(path).map_err(Fault::at("read", path))?.is_dir() {
        let name = path.display().to_string();
        if crate::data::read::is_named_as_data(&name) {
            let hint = format!("to start one from it, write `prespec new my_study --from {name}`");
            return Err(Fault::new(format!("{name} holds data, and is no study; {hint}")));
        }
        return Ok(path.to_owned());
    }
    let entries = read::visible(fs::read_dir(path).map_err(Fault::at("read", path))?);
    let mut studies: Vec<PathBuf> = entries.filter(|path| is_study(path)).collect();
    studies.sort();
    match &studies[..] {
        [only] => Ok(only.strip_prefix(".").unwrap_or(only).to_owned()),
        [] => Err(Fault::new(format!(
            "{} holds no `.study` file; start one with `prespec new FOLDER --from DATA`",
            path.display()
        ))),
        several => {
            let names: Vec<String> = several.iter().map(|path| path.display().to_string()).collect();
            Err(Fault::new(format!("{} holds several studies; name one of {}", path.display(), names.join(", "))))
        }
    }
}

/// The cache of every study, where the environment names one.
pub fn shared_cache() -> Option<PathBuf> {
    env::var_os("PRESPEC_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub fn default_cache(study: &Path) -> PathBuf {
    shared_cache().unwrap_or_else(|| study.with_file_name(".prespec"))
}

pub fn default_output(study: &Path) -> PathBuf {
    study.with_file_name(format!("{}-results", study.file_stem().unwrap_or_default().to_string_lossy()))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    // A pipe or a device has no length to ask for, and may never end.
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(LONGEST_TEXT + 1).read_to_end(&mut bytes));
    if read.map_err(Fault::at("read", path))? as u64 > LONGEST_TEXT {
        return Err(Fault::new(format!(
            "{} is larger than {} MB, so it is no study or manuscript",
            path.display(),
            LONGEST_TEXT >> 20
        )));
    }
    Ok(bytes)
}

/// A file that a person typed, in whichever encoding their editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(read::text(&read_bytes(path)?))
}

/// The frozen plan of a study, if it has one.
pub fn plan_beside(study_file: &Path) -> Result<Option<Study>> {
    let path = FrozenPlan::path(study_file);
    path.exists().then(|| read_plan(&path)).transpose()
}

pub fn read_plan(path: &Path) -> Result<Study> {
    FrozenPlan::read(&read_text(path)?).map_err(Fault::at("use", path))
}

pub fn read_policy(path: &Path) -> Result<Policy> {
    Policy::parse(&read_text(path)?).map_err(Fault::at("use", path))
}

pub fn open_model(path: &Path) -> Result<ModelFile> {
    // A device or a pipe might never end.
    if !fs::metadata(path).map_err(Fault::at("read", path))?.is_file() {
        return Err(Fault::new(format!("{} is not a file; name one `.model` file", path.display())));
    }
    ModelFile::from_bytes(&fs::read(path).map_err(Fault::at("read", path))?).map_err(Fault::at("use", path))
}

/// A file's time and size, unless it does not exist.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |path| fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len())));
    paths.iter().map(stamp).collect()
}
