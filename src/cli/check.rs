//! `prespec check`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::choice::Which;
use super::fault::{Fault, Result};
use super::files::{plan_beside, read_policy};
use super::study_file::StudyFile;
use super::terminal::say;
use crate::audit::{self, Finding};
use crate::lang::{Diagnostic, Level, Study};
use crate::plan::Plan;
use crate::review::{self, Policy};
use crate::words::{counted, printable};

/// List all of a study's errors and findings, without fitting anything
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec check my_study
  prespec check submission --no-data --policy journal.yaml
  prespec check my_study --format sarif > findings.sarif")]
pub struct Arguments {
    #[command(flatten)]
    which: Which,
    /// Check only what the study's text shows
    #[arg(long, conflicts_with = "cache")]
    no_data: bool,
    /// A journal's rules, as YAML
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let policy = arguments.policy.as_deref().map(read_policy).transpose()?.unwrap_or_default();
    let file = arguments.which.open()?;
    let (study, findings) = match file.compile() {
        Ok(study) => {
            let findings = examine(&file, &study, &policy, arguments.no_data);
            (Some(study), findings)
        }
        Err(problems) => (None, problems.into_iter().map(as_finding).collect()),
    };
    let passed = !findings.iter().any(Finding::blocks);
    match arguments.format {
        Format::Text => text(&file, study.as_ref(), &findings, arguments.no_data),
        Format::Sarif => say(format!("{:#}", review::sarif(&findings, study.as_ref(), &file.path, &file.text))),
        Format::Json => {
            let findings: Vec<Value> = findings.iter().map(|finding| as_json(finding, &file.text)).collect();
            let (digest, with_data) = (study.as_ref().map(review::digest), !arguments.no_data);
            let whole = json!({
                "format_version": 1, "study": file.name(), "digest": digest, "with_data": with_data,
                "passed": passed, "findings": findings,
            });
            say(format!("{whole:#}"))
        }
    }?;
    if passed { Ok(()) } else { Err(Fault::Told) }
}

fn as_finding(diagnostic: Diagnostic) -> Finding {
    Finding { diagnostic, waived: false, variant: None }
}

/// Goes on past each fault as far as it can, so that one check lists them all.
fn examine(file: &StudyFile, study: &Study, policy: &Policy, no_data: bool) -> Vec<Finding> {
    let (manuscript, note) = file.manuscript(study).unwrap_or_else(|problem| (Default::default(), Some(problem)));
    let plan = plan_beside(&file.path);
    let mut problems = Vec::from_iter(note);
    problems.extend(policy.unmet(study, &manuscript, matches!(plan, Ok(Some(_)))));
    problems.extend(plan.err().map(|fault| Diagnostic::error(None, fault.into_message())));
    let mut findings = match (!no_data).then(|| file.check(study, false)) {
        Some(Ok(checked)) => {
            // What an error stops cannot be planned.
            if !checked.findings.iter().any(Finding::blocks) {
                problems.extend(Plan::new(&checked).err().into_iter().flatten());
            }
            checked.findings
        }
        unread => {
            problems.extend(unread.and_then(|unread| unread.err()).into_iter().flatten());
            audit::of_study(study)
        }
    };
    findings.iter_mut().for_each(|finding| policy.apply(finding));
    findings.extend(problems.into_iter().map(as_finding));
    findings
}

fn text(file: &StudyFile, study: Option<&Study>, findings: &[Finding], no_data: bool) -> Result<()> {
    let open = audit::unwaived(findings);
    file.show(&open);
    let Some(study) = study else { return Ok(()) };
    for waiver in &study.waivers {
        say(printable(&format!("Waived: {}, because \"{}\"", waiver.finding.value, waiver.reason)))?;
    }
    let of = |level| open.iter().filter(|diagnostic| diagnostic.level == level).count();
    let errors = if of(Level::Error) == 0 { "No errors".to_owned() } else { counted(of(Level::Error), "error") };
    let others = [(Level::Warning, "warning"), (Level::Note, "note")].into_iter().filter(|(level, _)| of(*level) > 0);
    let others: String = others.map(|(level, noun)| format!(" {}.", counted(of(level), noun))).collect();
    say(format!("{errors}.{others}{}", if no_data { " The data were not checked." } else { "" }))
}

fn as_json(Finding { diagnostic, waived, variant }: &Finding, text: &str) -> Value {
    let (line, column) = diagnostic.span.map(|span| span.line_and_column(text)).unzip();
    let related = diagnostic.related.iter().map(|(span, words)| {
        let (line, column) = span.line_and_column(text);
        json!({ "message": words, "line": line, "column": column })
    });
    json!({
        "name": diagnostic.name, "level": diagnostic.level.word(), "message": diagnostic.message, "hint": diagnostic.hint,
        "waived": waived, "variant": variant, "line": line, "column": column, "related": Vec::from_iter(related),
    })
}
