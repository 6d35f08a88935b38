//! `prespec check`.

use super::fault::{Result, say};
use super::run::show;
use super::study_file::Which;
use crate::audit;
use crate::plan::Plan;

/// List all of a study's errors and findings, without fitting anything
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    which: Which,
    /// Check only what the study's text shows
    #[arg(long)]
    no_data: bool,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let file = arguments.which.open()?;
    let stop = |problems| file.stop(problems);
    let study = file.compile().map_err(stop)?;
    if arguments.no_data {
        show(&file, &audit::of_study(&study))?;
    } else {
        let checked = file.check(&study, false).map_err(stop)?;
        show(&file, &checked.findings)?;
        Plan::new(&checked).map_err(stop)?;
    }
    say("No errors.")
}
