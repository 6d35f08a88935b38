//! `prespec freeze`.

use std::fs;
use std::path::PathBuf;

use super::choice::Overrides;
use super::fault::{Fault, Result};
use super::files::plan_beside;
use super::study_file::StudyFile;
use super::terminal::{say, tell};
use crate::review::{self, FrozenPlan};

/// Print the digest of a study's meaning for a registry, and keep the plan beside the study
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec freeze my_study
  prespec freeze my_study --set repeats=100")]
pub struct Arguments {
    /// A `.study` file, or a folder with one
    #[arg(default_value = ".")]
    study: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Replace an earlier frozen plan
    #[arg(long, conflicts_with = "print")]
    replace: bool,
    /// Only print the digest, and write nothing
    #[arg(long)]
    print: bool,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let file = StudyFile::open(&arguments.study, &arguments.overrides.set, None)?;
    let study = file.compile().map_err(|problems| file.stop(problems))?;
    let (plan, path) = (FrozenPlan::new(&file.text, &study), FrozenPlan::path(&file.path));
    say(&plan.digest)?;
    if arguments.print {
        return Ok(());
    }
    // An earlier plan is the record that deviations are measured against, so it is never replaced unasked.
    match if arguments.replace { None } else { plan_beside(&file.path)? } {
        None => fs::write(&path, plan.to_json()).map_err(Fault::at("write", &path))?,
        Some(earlier) if review::digest(&earlier) == plan.digest => {}
        Some(_) => {
            let advice = "`prespec diff` lists the changes; `--replace` starts afresh";
            tell(format!("warning: {} holds another plan, and is kept. {advice}", path.display()));
            return Ok(());
        }
    }
    tell(format!("The plan is {}. A digest proves no date: lodge it with a registry.", path.display()));
    Ok(())
}
