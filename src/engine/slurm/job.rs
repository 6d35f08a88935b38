//! One job of an array: its files, when it is over, and what became of its tasks.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{client::Status, worker::Receipt};
use crate::engine::{Store, queue::Batch, values::Outcome};

const LOG_LINES: usize = 10;

pub(super) struct Attempt {
    pub batch: Batch,
    pub number: u32,
}

impl Attempt {
    pub fn first(batch: Batch) -> Self {
        Self { batch, number: 1 }
    }
}

pub(super) struct Files {
    pub order: PathBuf,
    /// The last thing that a worker writes.
    pub receipts: PathBuf,
    log: PathBuf,
}

impl Files {
    pub fn new(store: &Store, name: &str, index: usize) -> Self {
        let file = |extension| store.jobs().join(format!("{name}.{index}.{extension}"));
        Self { order: file("order"), receipts: file("receipts"), log: file("log") }
    }

    pub fn remove_all(&self) {
        self.remove_all_but_log();
        let _ = fs::remove_file(&self.log);
    }

    /// Whatever stays is left to `Store::collect`.
    fn remove_all_but_log(&self) {
        let _ = (fs::remove_file(&self.order), fs::remove_file(&self.receipts));
    }
}

pub(super) struct Job {
    pub array: u64,
    pub id: String,
    files: Files,
    load: Vec<Attempt>,
    last_state: Option<String>,
    listed: bool,
    ended: Option<Instant>,
}

/// A batch, the outcome of each of its tasks that has one, and its seconds.
type Crop = (Attempt, Vec<Option<Outcome>>, f64);

impl Job {
    pub fn new(array: u64, index: usize, files: Files, load: Vec<Attempt>) -> Self {
        Self { array, id: format!("{array}_{index}"), files, load, last_state: None, listed: false, ended: None }
    }

    /// Takes in the job's line from a poll. A job that may have succeeded is given `delay` for its files to show.
    pub fn is_over(&mut self, status: Option<&Status>, store: &Store, delay: Duration) -> bool {
        self.listed = status.is_some();
        if let Some(status) = status {
            self.last_state = Some(status.state.clone());
            if !status.is_final() {
                self.ended = None;
                return false;
            }
            if status.state != "COMPLETED" {
                return true;
            }
        }
        self.ended.get_or_insert_with(Instant::now).elapsed() >= delay || self.has_delivered(store)
    }

    fn has_delivered(&self, store: &Store) -> bool {
        let delivered = |(attempt, receipt): (&Attempt, &Receipt)| {
            attempt.batch.tasks.iter().all(|(_, key)| receipt.failures.contains_key(key) || store.file(*key).exists())
        };
        self.receipts().is_some_and(|receipts| self.load.iter().zip(&receipts).all(delivered))
    }

    fn receipts(&self) -> Option<Vec<Receipt>> {
        postcard::from_bytes(&fs::read(&self.files.receipts).ok()?).ok()
    }

    /// What the job left, even if it died midway, and words for its end.
    pub fn harvest(mut self, store: &Store) -> (Vec<Crop>, String) {
        let mut receipts = self.receipts().unwrap_or_default().into_iter();
        let crop = |attempt: Attempt| {
            let Receipt { seconds, mut failures } = receipts.next().unwrap_or_default();
            let outcome = |(_, key): &_| failures.remove(key).map(Err).or_else(|| store.find(*key).map(Ok));
            let outcomes = attempt.batch.tasks.iter().map(outcome).collect();
            (attempt, outcomes, seconds)
        };
        let crops: Vec<Crop> = self.load.drain(..).map(crop).collect();
        let epitaph = self.epitaph();
        if crops.iter().all(|(_, outcomes, _)| outcomes.iter().all(Option::is_some)) {
            self.files.remove_all();
        }
        (crops, epitaph)
    }

    fn epitaph(&self) -> String {
        let end = match (&self.last_state, self.listed) {
            (Some(state), true) => format!("ended as {state}"),
            (Some(state), false) => format!("is no longer listed, and was last seen as {state}"),
            (None, _) => "is no longer listed, and was never seen in the queue".to_owned(),
        };
        let advice = match self.last_state.as_deref() {
            Some("OUT_OF_MEMORY") => " (raise `memory` in the site's settings)",
            Some("TIMEOUT") => " (raise `time` or lower `job_seconds` in the site's settings)",
            Some("COMPLETED") => " without its results showing (raise `file_delay_seconds` in the site's settings)",
            _ => "",
        };
        let path = self.files.log.display();
        let log = match fs::read(&self.files.log) {
            Ok(log) if log.is_empty() => format!("its log, {path}, is empty"),
            Ok(log) => {
                let log = String::from_utf8_lossy(&log);
                let lines: Vec<_> = log.lines().collect();
                format!("its log, {path}, ends:\n  {}", lines[lines.len().saturating_sub(LOG_LINES)..].join("\n  "))
            }
            Err(_) => format!("it left no log at {path}"),
        };
        format!("Slurm job {} {end}{advice}; {log}", self.id)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.files.remove_all_but_log();
    }
}
