//! What can go wrong with one task, and with a whole run.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

/// Why one task has no output. The other tasks go on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure(String);

impl Failure {
    pub fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Why a run, a worker or the upkeep of a store stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot write to the cache at {}: {cause}; free some space, or name another folder with `--cache`", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error(
        "cannot start `{command}`: {cause}; run on a machine that can submit Slurm jobs, or leave out `--executor`"
    )]
    NoSlurm { command: &'static str, cause: io::Error },
    #[error("`{command}` failed: {message}")]
    Slurm { command: &'static str, message: String },
    #[error(
        "this cluster has job arrays turned off (`MaxArraySize` is 0); run without `--executor` inside one large job"
    )]
    NoArrays,
    #[error("Slurm cannot write logs under {}, which has a backslash; name another folder with `--cache`", path.display())]
    Backslash { path: PathBuf },
    #[error("cannot start the worker's threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("this job comes from another version of prespec; do not replace the program while a run uses it")]
    OtherVersion,
    #[error("a worker takes a cache folder, a job's name and an index, and is started by `run --executor slurm`")]
    WorkerArguments,
    #[error("the run was interrupted")]
    Interrupted,
}

impl Error {
    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }

    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }
}
