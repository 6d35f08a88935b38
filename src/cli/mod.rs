//! Arguments, progress and exit codes. Results go to stdout, and everything else to stderr.

mod cache;
mod check;
mod fault;
mod outputs;
mod plan;
mod progress;
mod run;
mod study_file;
mod units;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use fault::Fault;

/// Write a prediction-model study as one file. prespec checks it, runs it and renders its TRIPOD+AI report.
#[derive(Parser)]
#[command(version, after_help = "\
Examples:
  prespec new my_study --from patients.csv    start a study from a data file
  prespec check my_study                      list its errors and findings
  prespec run my_study                        fit the models and write the report

Exit status: 0 fine, 1 the study, data or claims are at fault, 2 wrong usage.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    Check(check::Arguments),
    Plan(plan::Arguments),
    Cache(cache::Arguments),
    /// Does one Slurm job of a run.
    #[command(hide = true)]
    Worker { job: Vec<OsString> },
}

pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(arguments) => run::main(&arguments),
        Command::Check(arguments) => check::main(&arguments),
        Command::Plan(arguments) => plan::main(&arguments),
        Command::Cache(arguments) => cache::main(&arguments),
        Command::Worker { job } => crate::engine::work(crate::plan::kinds(), &job).map_err(Fault::from),
    };
    outcome.map_or_else(|fault| fault.report(), |()| ExitCode::SUCCESS)
}
