//! `prespec bundle`.

use std::fs;
use std::path::{Path, PathBuf};

use super::fault::{Fault, Result};
use super::files::{default_output, locate, read_text};
use super::terminal::{say, tell};
use crate::data::read;
use crate::review::{self, Bundle, CLAIMS, Owner, Submission};

/// Pack a study and its finished run into one archive for a journal, with no private rows
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec bundle my_study --to submission.zip")]
pub struct Arguments {
    /// A `.study` file, or a folder with one
    #[arg(default_value = ".")]
    study: PathBuf,
    /// The archive to write
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// The run's output folder [default: NAME-results beside NAME.study]
    #[arg(long, alias = "out", value_name = "DIR")]
    results: Option<PathBuf>,
    /// The manuscript's numbers [default: claims.yaml beside the study]
    #[arg(long, value_name = "FILE")]
    claims: Option<PathBuf>,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let to = &arguments.to;
    if to.exists() && Bundle::open(to).is_err() {
        return Err(Fault::new(format!("{} exists and is no bundle, so it will not be overwritten", to.display())));
    }
    let mut bundle = gather(&arguments.study, arguments.results.as_deref(), Owner::User)?;
    if let Some(path) = &arguments.claims {
        bundle.files.insert(CLAIMS.to_owned(), read_text(path)?.into_bytes());
    }
    let submission = Submission::new(bundle).map_err(Fault::at("bundle", &arguments.study))?;
    match submission.bundle.text(CLAIMS) {
        None => tell(format!("note: there is no {CLAIMS}, so a journal can check none of the manuscript's numbers")),
        Some(text) => {
            let path = arguments.claims.as_deref().unwrap_or(Path::new(CLAIMS));
            let claims = review::parse_claims(&text).map_err(Fault::at("use", path))?;
            for claim in claims.iter().map(|claim| claim.check(&submission.stored)).filter(|claim| !claim.matches) {
                tell(format!("warning: {:?} claims {}, and the results have {}", claim.says, claim.value, claim.found));
            }
        }
    }
    let archive = submission.pack().map_err(Fault::at("bundle", &arguments.study))?.to_zip()?;
    fs::write(to, &archive).map_err(Fault::at("write", to))?;
    say(format!("The bundle is {}, with SHA-256 {}", to.display(), read::sha256(&archive)))
}

pub fn gather(study: &Path, results: Option<&Path>, owner: Owner) -> Result<Bundle> {
    let path = locate(study)?;
    let outputs = results.map_or_else(|| default_output(&path), Path::to_owned);
    Bundle::gather(&path, &outputs, owner).map_err(Fault::at("use", &path))
}
