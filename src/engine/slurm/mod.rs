//! The Slurm executor. It packs ready batches into job arrays and watches them; the cache is the only channel.

mod client;
mod job;
mod site;
mod worker;

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use client::Client;
pub use client::interrupt;
use job::{Attempt, Files, Job};
pub use site::Site;
pub use worker::work;

use super::{Error, Failure, Observer, schedule::Schedule, values::Values};

/// No job is taken to be waiting for a file of this age.
pub(super) const FORGOTTEN: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// So many polls in a row may fail, as when the controller restarts.
const FAILED_POLLS: u32 = 30;

pub(super) struct Cluster<'a> {
    site: &'a Site,
    values: &'a Arc<Values>,
    observer: &'a dyn Observer,
    client: Arc<Client>,
    backlog: VecDeque<Attempt>,
    jobs: Vec<Job>,
    /// The nodes that have been seen whole in the store.
    shared: HashSet<usize>,
    told: HashSet<String>,
    pause: Duration,
    last_poll: Instant,
    failed_polls: u32,
    /// Slurm refused an array since the last job ended.
    full: bool,
}

impl<'a> Cluster<'a> {
    pub fn new(site: &'a Site, values: &'a Arc<Values>, observer: &'a dyn Observer) -> Result<Self, Error> {
        Ok(Self {
            site,
            values,
            observer,
            client: Client::new(site, &values.store)?,
            backlog: VecDeque::new(),
            jobs: vec![],
            shared: HashSet::new(),
            told: HashSet::new(),
            pause: site.poll_seconds,
            last_poll: Instant::now(),
            failed_polls: 0,
            full: false,
        })
    }

    /// Submits what is ready and collects what has ended, waiting only if this machine has nothing to do.
    /// Says whether there was any work, here or there.
    pub fn advance(&mut self, schedule: &mut Schedule) -> Result<bool, Error> {
        self.backlog.extend(schedule.divide(self.site.local_seconds.as_secs_f64()).into_iter().map(Attempt::first));
        let had_backlog = !self.backlog.is_empty();
        self.submit(schedule)?;
        if self.jobs.is_empty() {
            return Ok(had_backlog || schedule.has_local_work());
        }
        if !schedule.has_local_work() {
            thread::sleep(self.pause.saturating_sub(self.last_poll.elapsed()));
        }
        if self.last_poll.elapsed() >= self.pause {
            self.poll(schedule)?;
        }
        Ok(true)
    }

    fn submit(&mut self, schedule: &mut Schedule) -> Result<(), Error> {
        if self.jobs.is_empty() {
            // Short jobs are noticed soon; the pause then doubles up to the site's.
            (self.pause, self.last_poll) = (self.site.poll_seconds / 8, Instant::now());
        }
        while !self.full && !self.backlog.is_empty() && self.jobs.len() < self.site.max_jobs.get() {
            let room = self.client.largest_array()?.min(self.site.max_jobs.get() - self.jobs.len());
            let mut loads = Vec::new();
            while loads.len() < room
                && let Some(load) = self.pack(schedule)?
            {
                loads.push(load);
            }
            if !loads.is_empty() {
                self.submit_array(loads)?;
            }
        }
        Ok(())
    }

    /// Takes one job's worth of batches from the backlog, with their inputs in the store.
    fn pack(&mut self, schedule: &mut Schedule) -> Result<Option<Vec<Attempt>>, Error> {
        let worth = self.site.job_seconds.as_secs_f64() * self.site.cores.get() as f64;
        let (mut load, mut seconds) = (Vec::new(), 0.0);
        while let Some(attempt) = self.backlog.pop_front() {
            if let Some(failure) = self.share_inputs(&attempt)? {
                schedule.computed(&attempt.batch, vec![Err(failure); attempt.batch.tasks.len()], 0.0);
                continue;
            }
            seconds += attempt.batch.seconds;
            // Retries stand at the front and go alone, so that the batch that kills a job takes no other with it.
            let closes = attempt.number > 1 || seconds >= worth;
            load.push(attempt);
            if closes {
                break;
            }
        }
        Ok((!load.is_empty()).then_some(load))
    }

    fn share_inputs(&mut self, attempt: &Attempt) -> Result<Option<Failure>, Error> {
        for &input in attempt.batch.tasks.iter().flat_map(|&(node, _)| &self.values.nodes[node].inputs) {
            if !self.shared.contains(&input) {
                if let Err(failure) = self.values.share(input)? {
                    return Ok(Some(failure));
                }
                self.shared.insert(input);
            }
        }
        Ok(None)
    }

    fn submit_array(&mut self, loads: Vec<Vec<Attempt>>) -> Result<(), Error> {
        let name = client::unique_name();
        let files = |index| Files::new(&self.values.store, &name, index);
        for (index, load) in loads.iter().enumerate() {
            worker::write_order(&files(index), load.iter().map(|attempt| &attempt.batch), self.values, self.site)?;
        }
        match self.client.submit(&name, loads.len()) {
            Ok(array) => {
                let count = loads.len();
                let job = |(index, load)| Job::new(array, index, files(index), load);
                self.jobs.extend(loads.into_iter().enumerate().map(job));
                self.observer.notice(&format!("submitted Slurm job {array}, an array of {count}"));
            }
            Err(error) => {
                (0..loads.len()).for_each(|index| files(index).remove_all());
                // With jobs of ours in the queue the settings are right, and the likely cause is a limit on jobs.
                if self.jobs.is_empty() || !matches!(error, Error::Slurm { .. }) {
                    return Err(error);
                }
                self.tell_once(format!("{error}; trying again when a job ends"));
                loads.into_iter().flatten().rev().for_each(|attempt| self.backlog.push_front(attempt));
                self.full = true;
            }
        }
        Ok(())
    }

    fn poll(&mut self, schedule: &mut Schedule) -> Result<(), Error> {
        let listing = self.client.list();
        (self.pause, self.last_poll) = (self.site.poll_seconds.min(self.pause.saturating_mul(2)), Instant::now());
        let listing = match listing {
            Err(error @ Error::Slurm { .. }) if self.failed_polls < FAILED_POLLS => {
                self.failed_polls += 1;
                self.tell_once(format!("{error}; trying again"));
                return Ok(());
            }
            listing => listing?,
        };
        self.failed_polls = 0;
        for mut job in std::mem::take(&mut self.jobs) {
            let status = listing.get(&job.id);
            if let Some(reason) = status.and_then(|status| status.obstacle()) {
                self.tell_once(format!("Slurm is holding back a job, for the reason `{reason}`"));
            }
            if job.is_over(status, &self.values.store, self.site.file_delay_seconds) {
                self.close(job, schedule);
            } else {
                self.jobs.push(job);
            }
        }
        self.client.keep_arrays(self.jobs.iter().map(|job| job.array));
        Ok(())
    }

    fn close(&mut self, job: Job, schedule: &mut Schedule) {
        self.full = false;
        let (results, epitaph) = job.harvest(&self.values.store);
        for (attempt, outcomes, seconds) in results {
            if outcomes.iter().any(Option::is_none) && attempt.number <= self.site.retries {
                self.tell_once(format!("{epitaph}\nits unfinished tasks will be tried again"));
                // The job may have died for want of an input that was collected meanwhile.
                self.shared.clear();
                self.backlog.push_front(Attempt { number: attempt.number + 1, ..attempt });
            } else {
                let lost = || Err(Failure::new(format!("on attempt {}, {epitaph}", attempt.number)));
                let outcomes = outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(lost)).collect();
                schedule.computed(&attempt.batch, outcomes, seconds);
            }
        }
    }

    fn tell_once(&mut self, message: String) {
        if !self.told.contains(&message) {
            self.observer.notice(&message);
            self.told.insert(message);
        }
    }
}
