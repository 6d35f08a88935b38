//! `prespec run --watch`.
//!
//! It looks at the files in turn, since the network drives on which clinical data live send no word of a change.
//! notify's polling watcher refuses a file that does not exist yet, which is the very error that an author goes to mend.

use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use crate::cli::choice::Which;
use crate::cli::fault::Result;
use crate::cli::files::{locate, stamps};
use crate::cli::study_file::StudyFile;
use crate::cli::terminal::tell;
use crate::data::read::visible;

const PAUSE: Duration = Duration::from_millis(150);

pub fn repeat(which: &Which, run: impl Fn() -> Result<()>) -> Result<()> {
    let study = locate(&which.study)?;
    loop {
        let paths: Vec<_> = [study.clone()].into_iter().chain(which.open().iter().flat_map(inputs)).collect();
        // Taken first, so that a change during the run is not missed.
        let before = stamps(&paths);
        if let Err(fault) = run() {
            fault.report();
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
    let manuscript = study.manuscript.as_ref().map(|path| path.value.as_str());
    let named = study.locations().chain(manuscript).map(|path| file.beside(path));
    let folder = file.beside("templates");
    let templates = fs::read_dir(&folder).into_iter().flat_map(visible);
    named.chain(templates).chain([folder]).collect()
}
