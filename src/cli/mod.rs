//! Arguments, progress and exit codes. Results go to stdout, and everything else to stderr.

mod bundle;
mod cache;
mod calculator;
mod check;
mod choice;
mod completions;
mod describe;
mod diff;
mod explain;
mod fault;
mod files;
mod fmt;
mod freeze;
mod lsp;
mod new;
mod plan;
mod predict;
mod profile;
mod progress;
mod reading;
mod run;
mod schema;
mod study_file;
mod templates;
mod terminal;
mod units;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use fault::Fault;

/// Write a prediction-model study as one file. prespec checks it, runs it and renders its TRIPOD+AI report.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  prespec new my_study --from patients.csv    start a study from a data file
  prespec check my_study                      list its errors and findings
  prespec run my_study                        fit the models and write the report

Exit status: 0 fine, 1 the study, data or claims are at fault, 2 wrong usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    Check(check::Arguments),
    Plan(plan::Arguments),
    New(new::Arguments),
    Describe(describe::Arguments),
    Fmt(fmt::Arguments),
    Explain(explain::Arguments),
    Predict(predict::Arguments),
    Calculator(calculator::Arguments),
    Templates(templates::Arguments),
    Freeze(freeze::Arguments),
    Diff(diff::Arguments),
    Bundle(bundle::Arguments),
    Verify(verify::Arguments),
    Schema(schema::Arguments),
    Lsp(lsp::Arguments),
    Completions(completions::Arguments),
    Cache(cache::Arguments),
    /// Does one Slurm job of a run.
    #[command(hide = true)]
    Worker {
        job: Vec<OsString>,
    },
}

/// Every command and option, for shell completions and the manual.
pub fn interface() -> clap::Command {
    Arguments::command()
}

pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(arguments) => run::main(&arguments),
        Command::Check(arguments) => check::main(&arguments),
        Command::Plan(arguments) => plan::main(&arguments),
        Command::New(arguments) => new::main(&arguments),
        Command::Describe(arguments) => describe::main(&arguments),
        Command::Fmt(arguments) => fmt::main(&arguments),
        Command::Explain(arguments) => explain::main(&arguments),
        Command::Predict(arguments) => predict::main(&arguments),
        Command::Calculator(arguments) => calculator::main(&arguments),
        Command::Templates(arguments) => templates::main(&arguments),
        Command::Freeze(arguments) => freeze::main(&arguments),
        Command::Diff(arguments) => diff::main(&arguments),
        Command::Bundle(arguments) => bundle::main(&arguments),
        Command::Verify(arguments) => verify::main(&arguments),
        Command::Schema(arguments) => schema::main(&arguments),
        Command::Lsp(arguments) => lsp::main(&arguments),
        Command::Completions(arguments) => completions::main(&arguments),
        Command::Cache(arguments) => cache::main(&arguments),
        Command::Worker { job } => crate::engine::work(crate::plan::kinds(), &job).map_err(Fault::from),
    };
    outcome.map_or_else(|fault| fault.report(), |()| ExitCode::SUCCESS)
}
