//! The arguments that say which study is meant, and how much of it.

use std::path::PathBuf;

use super::fault::{Fault, Result};
use super::study_file::StudyFile;
use crate::analyses;
use crate::lang::Study;
use crate::plan::{self, Checked};

#[derive(clap::Args)]
pub struct Which {
    /// A `.study` file, or a folder with one
    #[arg(default_value = ".")]
    pub study: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// The cache folder [default: $PRESPEC_CACHE, or else .prespec beside the study]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Overrides {
    /// Override a `let` constant. The results record it
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
}

fn assignment(text: &str) -> std::result::Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
        .ok_or("write NAME=VALUE")
}

impl Which {
    pub fn open(&self) -> Result<StudyFile> {
        StudyFile::open(&self.study, &self.overrides.set, self.cache.as_deref())
    }
}

#[derive(clap::Args)]
pub struct Part {
    /// Take only this model, scenario or analysis. It may be given several times
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Compute nothing from the outcomes of test partitions
    #[arg(long)]
    blind: bool,
}

impl Part {
    /// This part of the study, with its data.
    pub fn check(&self, file: &StudyFile, study: &Study) -> Result<Checked> {
        if self.blind {
            self.allow_blind(study).map_err(Fault::Usage)?;
        }
        plan::only(study, &self.only)
            .and_then(|part| file.check(&part, self.blind))
            .map_err(|problems| file.stop(problems))
    }

    fn allow_blind(&self, study: &Study) -> std::result::Result<(), String> {
        if !study.is_tested() {
            return Err("`--blind` would hide nothing: this study has no test partition, so it is judged on all its \
                        rows; add one, as in `split { test later = year >= 2020 }`"
                .to_owned());
        }
        let needs_outcomes =
            |name: &&String| study.analyses.get(*name).is_some_and(|line| !analyses::find(&line.call.name).blind);
        self.only.iter().find(needs_outcomes).map_or(Ok(()), |name| {
            Err(format!("a blind run leaves out the analysis `{name}`; remove `--blind` or `--only {name}`"))
        })
    }
}
