//! `prespec run --watch`.
//!
//! It looks at the files in turn, since the network drives on which clinical data live send no word of a change.

use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use super::fault::{Fault, Result, tell};
use super::study_file::{StudyFile, Which, locate};

const PAUSE: Duration = Duration::from_millis(150);

pub fn repeat(which: &Which, run: impl Fn() -> Result<()>) -> Result<()> {
    let study = locate(&which.study)?;
    fs::metadata(&study).map_err(Fault::at("read", &study))?;
    loop {
        let paths: Vec<_> = [study.clone()].into_iter().chain(which.open().iter().flat_map(inputs)).collect();
        // Taken first, so that a change during the run is not missed.
        let before = stamps(&paths);
        match run() {
            Err(Fault::Unheard) => return Ok(()),
            Err(fault) => drop(fault.report()),
            Ok(()) => {}
        }
        tell("watching for changes; Ctrl-C stops\n");
        // A file that is still changing is only half saved.
        let mut last = before.clone();
        loop {
            sleep(PAUSE);
            let now = stamps(&paths);
            if now != before && now == last {
                break;
            }
            last = now;
        }
    }
}

fn inputs(file: &StudyFile) -> Vec<PathBuf> {
    let Ok(study) = file.compile() else { return Vec::new() };
    let named = study.saved_models().chain(&study.manuscript).map(|path| &path.value);
    let named = named.chain(study.sources().map(|source| &source.location)).map(|path| file.beside(path));
    let folder = file.beside("templates");
    let templates = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    named.chain(templates).chain([folder]).collect()
}

/// A file's time and size, unless it does not exist.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |path| fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len())));
    paths.iter().map(stamp).collect()
}
