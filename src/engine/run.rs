//! Carries out a schedule. There is no coordinating thread: whichever thread finishes a step starts the next ones.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Instant,
};

use serde::de::DeserializeOwned;
use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{
    Error, Failure, Graph, Manifest, Ref, Site, Store,
    schedule::{Limits, Schedule, Step},
    slurm::Cluster,
    task::fetch,
    values::Values,
};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The bytes that constants, running tasks and their inputs may take together on this machine.
    pub memory: Option<u64>,
    pub executor: Executor,
}

#[derive(Clone, Debug, Default)]
pub enum Executor {
    #[default]
    Local,
    Slurm(Site),
}

/// Hears how a run is going. It is called often and from any thread, so it must be quick. `()` ignores everything.
pub trait Observer: Sync {
    fn progress(&self, _progress: &Progress) {}
    fn notice(&self, _message: &str) {}
}

impl Observer for () {}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    pub tasks: usize,
    /// Tasks that have ended in any way.
    pub finished: usize,
    pub computed: usize,
    /// The estimated work of this run. It falls as tasks turn out to be cached or skipped.
    pub seconds: f64,
    /// The part of `seconds` that is done.
    pub finished_seconds: f64,
}

/// Each task is counted once: as computed, cached, failed, or skipped because of another's failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub computed: usize,
    pub cached: usize,
    pub failed: usize,
    pub skipped: usize,
    pub fits: usize,
}

/// One batch that a run computed.
#[derive(Clone, Debug)]
pub struct Measured {
    /// That of its first task.
    pub label: String,
    pub kind: &'static str,
    pub tasks: usize,
    /// The seconds that its notes foretold.
    pub estimate: f64,
    /// Wall time, which is time on one core only if the run had one thread.
    pub seconds: f64,
    pub bytes: u64,
    /// The earlier batches whose outputs it read.
    pub inputs: Vec<usize>,
}

pub struct Run {
    pub summary: Summary,
    /// The label and message of each failed task, in the graph's order.
    pub failures: Vec<(String, String)>,
    pub manifest: Manifest,
    /// In the order in which they ended.
    pub batches: Vec<Measured>,
    values: Arc<Values>,
}

impl Run {
    /// Reads a value from the store. A skipped task gives the failure that caused it to be skipped.
    pub fn get<T: DeserializeOwned + Send + Sync + 'static>(&self, reference: Ref<T>) -> Result<Arc<T>, Failure> {
        fetch(self.values.clone(), reference)
    }
}

/// Computes what the store lacks, on the current rayon pool. A task's failure is in the [`Run`], and is no error.
pub fn run(graph: &Graph, store: &Store, options: &Options, observer: &dyn Observer) -> Result<Run, Error> {
    let values = Arc::new(Values::new(graph.nodes.clone(), store.clone()));
    let constants: u64 = graph.nodes.iter().filter_map(|node| node.constant()).map(|constant| constant.size).sum();
    let mut cluster = match &options.executor {
        Executor::Local => None,
        Executor::Slurm(site) => Some(Cluster::new(site, &values, observer)),
    };
    let limits = Limits {
        threads: rayon::current_num_threads(),
        memory: options.memory.or_else(default_memory).unwrap_or(u64::MAX).saturating_sub(constants),
        remote_seconds: cluster.as_ref().map_or(f64::INFINITY, Cluster::worthwhile_seconds),
    };
    let pool = Pool { values: &values, observer, schedule: Mutex::new(Ok(Schedule::new(&values, limits))) };
    let mut schedule = loop {
        rayon::in_place_scope(|scope| pool.start(scope, pool.schedule.lock().unwrap()));
        let mut guard = pool.schedule.lock().unwrap();
        let Ok(schedule) = &mut *guard else { break std::mem::replace(&mut *guard, Err(Error::Interrupted)) };
        let advanced = cluster.as_mut().map_or(Ok(false), |cluster| cluster.advance(schedule))?;
        if !advanced && !schedule.part_siblings() {
            break std::mem::replace(&mut *guard, Err(Error::Interrupted));
        }
    }?;
    schedule.failures.sort_unstable();
    let failure = |&node: &usize| Some((graph.nodes[node].note.label.clone(), values.address(node).err()?.to_string()));
    Ok(Run {
        summary: schedule.summary,
        failures: schedule.failures.iter().filter_map(failure).collect(),
        manifest: Manifest::new(&values),
        batches: schedule.measured,
        values: values.clone(),
    })
}

/// Three quarters of the machine's memory or of this process's cgroup, since estimates are rough.
fn default_memory() -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
    let cgroup = system.process(pid).and_then(Process::cgroup_limits);
    Some(cgroup.map_or(system.total_memory(), |limits| limits.total_memory) / 4 * 3)
}

struct Pool<'a> {
    values: &'a Arc<Values>,
    observer: &'a dyn Observer,
    /// An error takes the schedule's place, so that nothing more starts.
    schedule: Mutex<Result<Schedule<'a>, Error>>,
}

impl<'a> Pool<'a> {
    fn start<'scope>(&'scope self, scope: &rayon::Scope<'scope>, mut guard: MutexGuard<Result<Schedule<'a>, Error>>) {
        let Ok(schedule) = &mut *guard else { return };
        self.observer.progress(&schedule.progress);
        while let Some(step) = schedule.next() {
            scope.spawn(move |scope| self.start(scope, self.perform(step)));
        }
    }

    fn perform(&self, step: Step) -> MutexGuard<'_, Result<Schedule<'a>, Error>> {
        match step {
            Step::LookUp(tasks) => {
                let found = tasks.iter().map(|&(_, key)| self.values.store.find(key)).collect();
                let mut guard = self.schedule.lock().unwrap();
                if let Ok(schedule) = &mut *guard {
                    schedule.looked_up(&tasks, found);
                }
                guard
            }
            Step::Compute(batch) => {
                let start = Instant::now();
                let outcomes = self.values.compute(&batch.tasks);
                let seconds = start.elapsed().as_secs_f64();
                let mut guard = self.schedule.lock().unwrap();
                match (&mut *guard, outcomes) {
                    (Ok(schedule), Ok(outcomes)) => schedule.computed_here(&batch, outcomes, seconds),
                    (Ok(_), Err(error)) => *guard = Err(error),
                    (Err(_), _) => {}
                }
                guard
            }
        }
    }
}
