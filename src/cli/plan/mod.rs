//! `prespec plan`.

mod picture;
mod stages;

use std::fs;
use std::path::PathBuf;

use indexmap::IndexMap;
use indicatif::HumanBytes;

use super::choice::{Part, Which};
use super::fault::{Fault, Result};
use super::terminal::say;
use super::units;
use crate::engine::{self, Manifest, Prospect, State, Store};
use crate::plan::Plan;
use crate::words::counted;

/// Say what a run would compute, why, and what it would take
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec plan my_study
  prespec plan my_study --set repeats=100
  prespec plan my_study --graph tasks.svg")]
pub struct Arguments {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    part: Part,
    /// List every task as JSON
    #[arg(long)]
    json: bool,
    /// Draw the stages of the run in this SVG file
    #[arg(long, value_name = "FILE", value_parser = svg_path)]
    graph: Option<PathBuf>,
}

/// The ending also keeps `--graph a.study` from replacing a study.
fn svg_path(path: &str) -> std::result::Result<PathBuf, &'static str> {
    let is_svg = path.to_lowercase().ends_with(".svg");
    is_svg.then(|| path.into()).ok_or("the picture is an SVG, so give it a name such as tasks.svg")
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let file = arguments.which.open()?;
    let stop = |problems| file.stop(problems);
    let checked = arguments.part.check(&file, &file.compile().map_err(stop)?)?;
    let errors: Vec<_> = checked.findings.iter().filter(|finding| finding.blocks()).cloned().collect();
    file.show_findings(&errors)?;
    let (plan, store) = (Plan::new(&checked).map_err(stop)?, Store::open(&file.cache)?);
    let prospects = engine::preview(&plan.graph, &store, Manifest::load(&store, &file.name()).as_ref());

    let cores = rayon::current_num_threads();
    let (seconds, bytes) =
        (engine::project(&prospects, cores), engine::peak_memory(&prospects, cores) + checked.bytes());
    let in_state = |state| prospects.iter().filter(move |prospect| prospect.state == state);
    let [cached, will_run, may_run] =
        [State::Cached, State::WillRun, State::MayRun].map(|state| in_state(state).count());
    let fits: usize =
        prospects.iter().filter(|prospect| prospect.state != State::Cached).map(|prospect| prospect.fits).sum();
    let summary = format!("{cached} cached, {will_run} will run, {may_run} may run; at most {}", counted(fits, "fit"));
    if let Some(path) = &arguments.graph {
        fs::write(path, picture::draw(&file.name(), &summary, &prospects)).map_err(Fault::at("write", path))?;
    }
    if arguments.json {
        return say(serde_json::json!({
            "cached": cached, "will_run": will_run, "may_run": may_run, "fits": fits,
            "cores": cores, "seconds": seconds, "bytes": bytes, "tasks": prospects,
        }));
    }
    list("will run", in_state(State::WillRun))?;
    list("may run", in_state(State::MayRun))?;
    say(summary)?;
    if cached < prospects.len() {
        let time = units::roughly(seconds);
        say(format!("roughly {time} on {}, and {} of memory", counted(cores, "core"), HumanBytes(bytes)))?;
    }
    Ok(())
}

/// One line for each kind of task and reason, as a study has thousands that differ only in their fold.
fn list<'a>(state: &str, prospects: impl Iterator<Item = &'a Prospect>) -> Result<()> {
    const REASONS: usize = 4;
    let mut groups: IndexMap<&str, IndexMap<&str, Vec<&Prospect>>> = IndexMap::new();
    prospects.for_each(|prospect| {
        groups.entry(prospect.kind).or_default().entry(&prospect.reason).or_default().push(prospect)
    });
    for (kind, reasons) in &groups {
        for (reason, tasks) in reasons.iter().take(REASONS) {
            let more = if tasks.len() > 1 { format!(" and {} like it", tasks.len() - 1) } else { String::new() };
            say(format!("{state:9} {}{more}: {reason}", tasks[0].label))?;
        }
        let rest: usize = reasons.values().skip(REASONS).map(Vec::len).sum();
        if rest > 0 {
            say(format!("{state:9} {} of the kind `{kind}`", counted(rest, "more task")))?;
        }
    }
    Ok(())
}
