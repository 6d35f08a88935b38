//! `prespec run`.

mod folder;
mod outputs;
mod watch;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

use super::choice::{Part, Which};
use super::fault::{Fault, Result};
use super::files::{default_output, plan_beside, read_text};
use super::study_file::StudyFile;
use super::terminal::{say, tell};
use super::{progress, units};
use crate::engine::{self, Run, Store, Summary};
use crate::plan::{Collected, Plan};
use crate::review;
use crate::words::counted;
use folder::Folder;

/// Check a study, compute what is stale, and write its results and report
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec run my_study
  prespec run my_study --set repeats=100 --jobs 8
  prespec run my_study --only forest --watch
  prespec run my_study --executor slurm --site cluster.yaml")]
pub struct Arguments {
    #[command(flatten)]
    which: Which,
    /// The output folder [default: NAME-results beside NAME.study]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<u16>>,
    /// The memory to stay within, such as 8G [default: what the machine has]
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    memory: Option<u64>,
    #[command(flatten)]
    part: Part,
    /// Run again whenever the study, its manuscript, its templates or its data change
    #[arg(long)]
    watch: bool,
    /// Where the tasks run
    #[arg(long, value_enum, default_value = "local")]
    executor: Executor,
    /// The cluster's settings for `--executor slurm`, as YAML [default: $PRESPEC_SITE]
    #[arg(long, value_name = "FILE")]
    site: Option<PathBuf>,
    /// Print the counts of tasks and fits as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Executor {
    Local,
    Slurm,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    if arguments.site.is_some() && arguments.executor == Executor::Local {
        return Err(Fault::Usage("`--site` describes a cluster; add `--executor slurm` to run on it".to_owned()));
    }
    let threads = arguments.jobs.map_or(0, |jobs| usize::from(jobs.get()));
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    // The store is safe to kill, so there is nothing to wind down but a cluster's jobs.
    ctrlc::set_handler(|| {
        engine::interrupt();
        tell("\ninterrupted; the finished tasks are kept");
        std::process::exit(130);
    })?;
    if arguments.watch { watch::repeat(&arguments.which, || once(arguments)) } else { once(arguments) }
}

fn once(arguments: &Arguments) -> Result<()> {
    let (started, file) = (Instant::now(), arguments.which.open()?);
    let out = arguments.out.clone().unwrap_or_else(|| default_output(&file.path));
    let earlier = Folder::exists(&out).then(|| Folder::open(&out)).transpose()?;
    let stop = |problems| file.stop(problems);

    let study = file.compile().map_err(stop)?;
    let ((manuscript, note), templates) =
        (file.manuscript(&study).map_err(|problem| stop(vec![problem]))?, file.templates()?);
    let frozen = plan_beside(&file.path)?;
    let checked = arguments.part.check(&file, &study)?;
    file.show(note.as_slice());
    file.show_findings(&checked.findings)?;
    let plan = Plan::new(&checked).map_err(stop)?;
    let folder = earlier.map_or_else(|| Folder::open(&out), Ok)?;

    let run = compute(arguments, &file, &plan)?;
    let outcome = failures(&run).and_then(|()| {
        let Collected { results, findings } =
            review::results(&plan, &run, &study, &arguments.part.only, frozen.as_ref())?;
        file.show_findings(&findings)?;
        let (data, reports) = rayon::join(
            || outputs::data_files(&plan, &run, &results, &folder),
            || outputs::reports(&file, &results, &manuscript, &templates, &folder),
        );
        folder.write(&data?.into_iter().chain(reports?).collect::<Vec<_>>())
    });

    let (Summary { computed, cached, failed, skipped, fits }, seconds) = (run.summary, started.elapsed().as_secs_f64());
    let report = outcome.is_ok().then(|| out.join("report.html").display().to_string());
    if arguments.json {
        let projected = [1, 10, 100, 1000].map(|cores| (cores.to_string(), engine::project(&run.batches, cores)));
        say(serde_json::json!({
            "computed": computed, "cached": cached, "failed": failed, "skipped": skipped, "fits": fits,
            "seconds": seconds, "projected_seconds": serde_json::Value::from_iter(projected), "report": report,
        }))?;
    } else if let Some(report) = report {
        tell(format!(
            "computed {} ({}) and reused {cached} in {seconds:.1} s",
            counted(computed, "task"),
            counted(fits, "fit")
        ));
        say(format!("The report is {report}"))?;
    }
    outcome
}

fn compute(arguments: &Arguments, file: &StudyFile, plan: &Plan) -> Result<Run> {
    let site = arguments.site.clone().or_else(|| std::env::var_os("PRESPEC_SITE").map(PathBuf::from));
    let executor = match (arguments.executor, &site) {
        (Executor::Local, _) => engine::Executor::Local,
        (Executor::Slurm, None) => engine::Executor::Slurm(Default::default()),
        (Executor::Slurm, Some(site)) => {
            engine::Executor::Slurm(serde_saphyr::from_str(&read_text(site)?).map_err(Fault::at("use", site))?)
        }
    };
    let store = Store::open(&file.cache)?;
    let run = engine::run(
        &plan.graph,
        &store,
        &engine::Options { memory: arguments.memory, executor },
        &progress::Display::new(),
    )?;
    run.manifest.save(&store, &file.name())?;
    Ok(run)
}

fn failures(run: &Run) -> Result<()> {
    const SHOWN: usize = 10;
    if run.failures.is_empty() {
        return Ok(());
    }
    run.failures.iter().take(SHOWN).for_each(|(label, message)| tell(format!("error: the {label} failed: {message}")));
    let (failed, skipped) = (counted(run.failures.len(), "task"), run.summary.skipped);
    Err(Fault::new(format!(
        "{failed} failed and {skipped} could not start, so no report was written; the finished tasks are kept"
    )))
}
