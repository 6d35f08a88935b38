//! `prespec diff`.

use std::path::{Path, PathBuf};

use super::fault::{Fault, Result};
use super::files::{locate, plan_beside, read_plan};
use super::study_file::StudyFile;
use super::terminal::say;
use crate::lang::Study;
use crate::review::{self, FrozenPlan};
use crate::words::printable;

/// Say in words how two studies differ in meaning
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec diff my_study                    against its frozen plan
  prespec diff protocol.study final.study
  prespec diff registered.frozen my_study")]
pub struct Arguments {
    /// A study or a frozen plan. A study alone is compared with its own frozen plan
    #[arg(default_value = ".")]
    before: PathBuf,
    /// The later study or frozen plan
    after: Option<PathBuf>,
    /// Exit with 1 if anything changed
    #[arg(long)]
    check: bool,
    /// Print both digests and the changes as JSON
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let (before, after) = match &arguments.after {
        Some(after) => (open(&arguments.before)?, open(after)?),
        None if is_frozen(&arguments.before) => {
            let plan = arguments.before.display();
            return Err(Fault::Usage(format!("name the study to compare the plan with: `prespec diff {plan} STUDY`")));
        }
        None => {
            let (study, path) = (open(&arguments.before)?, locate(&arguments.before)?);
            let unfrozen = || Fault::new(format!("{} has no frozen plan; name a second study", path.display()));
            (plan_beside(&path)?.ok_or_else(unfrozen)?, study)
        }
    };
    let changes = review::deviations(&before, &after);
    if arguments.json {
        let [before, after] = [&before, &after].map(review::digest);
        say(serde_json::json!({ "before": before, "after": after, "changes": changes }))
    } else if changes.is_empty() {
        say("No change of meaning.")
    } else {
        changes.iter().try_for_each(|change| say(printable(change)))
    }?;
    if arguments.check && !changes.is_empty() { Err(Fault::Told) } else { Ok(()) }
}

fn is_frozen(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == FrozenPlan::ENDING)
}

fn open(path: &Path) -> Result<Study> {
    if is_frozen(path) {
        return read_plan(path);
    }
    let file = StudyFile::open(path, &[], None)?;
    file.compile().map_err(|problems| file.stop(problems))
}
