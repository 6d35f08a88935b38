//! `prespec verify`.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::fault::{Fault, Result};
use super::files::{is_study, read_policy, read_text};
use super::progress;
use super::terminal::{emit, tell};
use crate::review::{self, Bundle, CLAIMS, Claim, Owner, Recomputation, Recomputed, Review, Submission, Verdict};

/// Check a submitted study against its claims and, given the data, recompute it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec verify submission.zip --html review.html
  prespec verify submission.zip --data received --require reproduced

Verdicts: reproduced (recomputed from the data, and equal), consistent (nothing recomputed), differs (exit 1).")]
#[command(group = clap::ArgGroup::new("sources").args(["data", "allow_download"]).multiple(true))]
pub struct Arguments {
    /// A bundle, or a study that has been run
    submission: PathBuf,
    /// The manuscript's numbers [default: the submission's claims.yaml]
    #[arg(long, value_name = "FILE")]
    claims: Option<PathBuf>,
    /// A folder with the data, in which each source is found by its name and hash
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Download the sources that are addresses, where `--data` lacks them
    #[arg(long)]
    allow_download: bool,
    /// Refuse to recompute more fits than this
    #[arg(long, value_name = "N", default_value_t = 100_000, requires = "sources")]
    max_fits: usize,
    /// The least verdict that exits with 0
    #[arg(long, value_enum, default_value = "consistent")]
    require: Required,
    /// A journal's rules, as YAML. A breach exits with 1
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Write the review as one page
    #[arg(long, value_name = "FILE", value_parser = page)]
    html: Option<PathBuf>,
    /// Write the study's report as one page, with the built-in templates
    #[arg(long, value_name = "FILE", value_parser = page)]
    report: Option<PathBuf>,
    /// A study's output folder [default: NAME-results beside NAME.study]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Print the review as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Required {
    Consistent,
    Reproduced,
}

/// So that a slip of the hand overwrites no bundle or study.
fn page(text: &str) -> std::result::Result<PathBuf, &'static str> {
    text.ends_with(".html").then(|| text.into()).ok_or("name a file that ends in .html")
}

pub fn main(arguments: &Arguments) -> Result<()> {
    if arguments.html.is_some() && arguments.html == arguments.report {
        return Err(Fault::Usage("`--html` and `--report` write two pages; give them different names".to_owned()));
    }
    let policy = arguments.policy.as_deref().map(read_policy).transpose()?;
    let submission = Submission::new(open(arguments)?).map_err(Fault::at("use", &arguments.submission))?;
    let claims = claims(arguments, &submission.bundle)?;
    let has_data = arguments.data.is_some() || arguments.allow_download;
    let recomputed = has_data.then(|| recompute(arguments, &submission)).transpose()?;
    let review = Review::new(&submission, recomputed.as_ref(), &claims, policy.as_ref());

    if let Some(path) = &arguments.html {
        fs::write(path, review.html()).map_err(Fault::at("write", path))?;
    }
    emit(if arguments.json { serde_json::to_string_pretty(&review)? + "\n" } else { review.text() })?;
    if let Some(path) = &arguments.report {
        let results =
            if let Some(Recomputed::Results { results, .. }) = &recomputed { results } else { &submission.results };
        let files = submission.render(results, &IndexMap::new())?;
        let page = files.iter().find(|(name, _)| name == "report.html").expect("every report has a page");
        fs::write(path, &page.1).map_err(Fault::at("write", path))?;
    }
    if review.verdict == Verdict::Consistent && arguments.require == Required::Reproduced {
        return Err(Fault::new(
            "the verdict is `consistent`, and `reproduced` is required; give the data with `--data`",
        ));
    }
    if review.verdict == Verdict::Differs || review.policy.is_some_and(|policy| !policy.breaches.is_empty()) {
        return Err(Fault::Told);
    }
    Ok(())
}

fn open(arguments: &Arguments) -> Result<Bundle> {
    let path = &arguments.submission;
    if path.is_dir() || is_study(path) {
        return super::bundle::gather(path, arguments.results.as_deref(), Owner::Stranger);
    }
    if arguments.results.is_some() {
        return Err(Fault::Usage("a bundle holds its own results, so `--results` is for a study".to_owned()));
    }
    Bundle::open(path).map_err(Fault::at("use", path))
}

fn claims(arguments: &Arguments, bundle: &Bundle) -> Result<Vec<Claim>> {
    let (text, path) = match &arguments.claims {
        Some(path) => (Some(read_text(path)?), path.as_path()),
        None => (bundle.text(CLAIMS), Path::new(CLAIMS)),
    };
    text.map_or(Ok(Vec::new()), |text| review::parse_claims(&text).map_err(Fault::at("use", path)))
}

fn recompute(arguments: &Arguments, submission: &Submission) -> Result<Recomputed> {
    if let Some(data) = arguments.data.as_ref().filter(|data| !data.is_dir()) {
        return Err(Fault::new(format!("{} is no folder; `--data` names the folder with the data", data.display())));
    }
    // The cache holds participant rows, so it goes however the command ends.
    let scratch = tempfile::tempdir()?;
    let leftover = scratch.path().to_owned();
    ctrlc::set_handler(move || {
        let _ = fs::remove_dir_all(&leftover);
        tell("\ninterrupted");
        std::process::exit(130);
    })?;
    let recomputation = Recomputation {
        data: arguments.data.as_deref(),
        allow_download: arguments.allow_download,
        max_fits: arguments.max_fits,
        scratch: scratch.path(),
        observer: &progress::Display::new(),
    };
    Ok(recomputation.run(submission)?)
}
