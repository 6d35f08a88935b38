//! The settings of a cluster. They belong to the site and never to a study, and none of them reaches a key.

use std::{num::NonZero, path::PathBuf, time::Duration};

use serde::{Deserialize, Deserializer, de::Error};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Site {
    pub partition: Option<String>,
    pub account: Option<String>,
    /// Each job's time limit, as `sbatch --time` takes it.
    pub time: Option<String>,
    /// Each job's memory, as `sbatch --mem` takes it.
    pub memory: Option<String>,
    /// Each job's cores.
    pub cores: NonZero<usize>,
    /// The most jobs that are queued or running at once.
    pub max_jobs: NonZero<usize>,
    /// How often the tasks of a lost job are submitted again.
    pub retries: u32,
    #[serde(deserialize_with = "pause")]
    pub poll_seconds: Duration,
    /// A job is filled until it has this much estimated work for each core.
    #[serde(deserialize_with = "seconds")]
    pub job_seconds: Duration,
    /// Of the tasks that are ready, the smallest run on this machine, up to this much estimated work.
    #[serde(deserialize_with = "seconds")]
    pub local_seconds: Duration,
    /// How late the shared file system may show a new file.
    #[serde(deserialize_with = "seconds")]
    pub file_delay_seconds: Duration,
    /// The folder of Slurm's commands, in place of the `PATH`. No file can set it, as it chooses what is executed.
    #[serde(skip)]
    pub commands: Option<PathBuf>,
}

impl Default for Site {
    fn default() -> Self {
        Self {
            partition: None,
            account: None,
            time: None,
            memory: None,
            cores: NonZero::<usize>::MIN,
            max_jobs: const { NonZero::new(100).unwrap() },
            retries: 2,
            poll_seconds: Duration::from_secs(10),
            job_seconds: Duration::from_secs(120),
            local_seconds: Duration::from_secs(10),
            file_delay_seconds: Duration::from_secs(60),
            commands: None,
        }
    }
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    Duration::try_from_secs_f64(f64::deserialize(deserializer)?)
        .map_err(|_| D::Error::custom("expected a number of seconds, 0 or more"))
}

fn pause<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    Some(seconds(deserializer)?)
        .filter(|&pause| pause >= Duration::from_millis(100))
        .ok_or_else(|| D::Error::custom("polling more often than every 0.1 seconds would flood Slurm's controller"))
}
