//! The Slurm executor.

use std::{ffi::OsString, sync::Arc, time::Duration};

use super::{Error, Kind, Observer, schedule::Schedule, values::Values};

pub(super) const FORGOTTEN: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Site {}

pub(super) struct Cluster;

fn unbuilt() -> Error {
    Error::Slurm { command: "sbatch", message: "the Slurm executor is not built yet".to_owned() }
}

impl Cluster {
    pub fn new(_: &Site, _: &Arc<Values>, _: &dyn Observer) -> Self {
        Self
    }

    pub fn worthwhile_seconds(&self) -> f64 {
        0.0
    }

    pub fn advance(&mut self, _: &mut Schedule) -> Result<bool, Error> {
        Err(unbuilt())
    }
}

pub fn interrupt() {}

pub fn work(_: Vec<Kind>, _: &[OsString]) -> Result<(), Error> {
    Err(unbuilt())
}
