//! `prespec run`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

use rayon::prelude::*;

use super::fault::{Fault, Result, say, tell};
use super::outputs::{Folder, Output};
use super::progress;
use super::study_file::{StudyFile, Which, default_output, read_text};
use super::units;
use crate::audit::Finding;
use crate::engine::{self, Run, Store, Summary};
use crate::lang::counted;
use crate::plan::{self, Plan, privacy};
use crate::report::{self, Manuscript};
use crate::results::Results;
use crate::review;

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
    pub which: Which,
    /// The output folder [default: NAME-results beside NAME.study]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<u16>>,
    /// The memory to stay within, such as 8G [default: what the machine has]
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    memory: Option<u64>,
    /// Run only this model, scenario or analysis. It may be given several times
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Compute nothing from the outcomes of test partitions
    #[arg(long)]
    blind: bool,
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
    if arguments.watch { super::watch::repeat(&arguments.which, || once(arguments)) } else { once(arguments) }
}

pub fn once(arguments: &Arguments) -> Result<()> {
    let (started, file) = (Instant::now(), arguments.which.open()?);
    let out = arguments.out.clone().unwrap_or_else(|| default_output(&file.path));
    let earlier = Folder::exists(&out).then(|| Folder::open(&out)).transpose()?;
    let stop = |problems| file.stop(problems);

    let study = file.compile().map_err(stop)?;
    let ((manuscript, note), templates) =
        (file.manuscript(&study).map_err(|problem| stop(vec![problem]))?, file.templates()?);
    let frozen = super::freeze::plan_beside(&file.path)?;
    let checked = file.check(&plan::only(&study, &arguments.only).map_err(stop)?, arguments.blind).map_err(stop)?;
    file.show(note.as_slice());
    show(&file, &checked.findings)?;
    let plan = Plan::new(&checked).map_err(stop)?;
    let folder = earlier.map_or_else(|| Folder::open(&out), Ok)?;

    let run = compute(arguments, &file, &plan)?;
    let outcome = failures(&run).and_then(|()| {
        let plan::Collected { mut results, findings } = plan.collect(&run)?;
        show(&file, &findings)?;
        results.study.only = arguments.only.clone();
        review::annotate(&mut results, &study, frozen.as_ref());
        privacy::suppress(&mut results);
        let (data, reports) = rayon::join(
            || data_files(&plan, &run, &results, &folder),
            || reports(&file, &results, &manuscript, &templates, &folder),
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

/// Shows the findings that are not waived, and stops if one is an error.
pub fn show(file: &StudyFile, findings: &[Finding]) -> Result<()> {
    file.show(
        &findings
            .iter()
            .filter(|finding| !finding.waived)
            .map(|finding| finding.diagnostic.clone())
            .collect::<Vec<_>>(),
    );
    if findings.iter().any(Finding::blocks) { Err(Fault::Told) } else { Ok(()) }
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

fn data_files(plan: &Plan, run: &Run, results: &Results, folder: &Folder) -> Result<Vec<Output>> {
    let models = results
        .models
        .iter()
        .flat_map(|(scenario, models)| models.iter().map(move |(name, model)| (scenario, name, model)));
    let exported: Vec<_> =
        models.filter_map(|(scenario, name, model)| Some((scenario, name, model.file.clone()?))).collect();
    let export = |(scenario, name, path): (&String, &String, String)| {
        // A model may be hundreds of megabytes, so an unchanged one is not even loaded.
        let origin = plan.export_origin(run, scenario, name)?;
        let bytes = if folder.has(&path, &origin) { None } else { Some(plan.export(run, scenario, name)?.to_bytes()) };
        Ok(Output { path, bytes, origin: Some(origin) })
    };
    let mut outputs = vec![
        Output::new("private/.gitignore", b"*\n".to_vec()),
        Output::new("private/predictions.csv", plan.predictions_csv(run)?),
    ];
    outputs.extend(exported.into_par_iter().map(export).collect::<Result<Vec<_>>>()?);
    Ok(outputs)
}

fn reports(
    file: &StudyFile,
    results: &Results,
    manuscript: &Manuscript,
    templates: &indexmap::IndexMap<String, String>,
    folder: &Folder,
) -> Result<Vec<Output>> {
    let input = report::Input {
        results,
        study_name: &file.name(),
        study_text: &file.text,
        study_sha256: &file.sha256,
        manuscript,
        templates,
    };
    let drawn = |png: &str, svg: &str| {
        let last_svg = folder.last(&format!("{}.svg", png.strip_suffix(".png")?))?;
        folder.last(png).filter(|_| last_svg == svg.as_bytes())
    };
    let rendered = report::render(&input, &drawn)?.into_iter().map(|(path, bytes)| Output::new(path, bytes));
    Ok([Output::new("results.json", results.to_json().into_bytes())].into_iter().chain(rendered.rev()).collect())
}
