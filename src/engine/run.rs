//! Carries out a schedule. There is no coordinating thread: whichever thread finishes a step starts the next ones.

use std::{
    mem,
    sync::{Arc, Mutex, MutexGuard, OnceLock},
    time::Instant,
};

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{
    Error, Failure, Graph, Inputs, Manifest, Measured, Progress, Ref, Site, Store, Summary,
    nodes::Nodes,
    schedule::{Limits, Schedule, Step},
    slurm::Cluster,
    tally::Tally,
    values::Values,
};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The bytes that constants, running tasks and their inputs may take together on this machine.
    pub memory: Option<u64>,
    pub executor: Executor,
}

#[derive(Clone, Debug, Default)]
#[expect(clippy::large_enum_variant, reason = "a run has only one")]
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

pub struct Run {
    pub summary: Summary,
    /// The label and message of each failed task, in the graph's order.
    pub failures: Vec<(String, String)>,
    pub manifest: Manifest,
    /// In the order in which they ended.
    pub batches: Vec<Measured>,
    pub(super) values: Arc<Values>,
    outputs: Inputs,
}

/// So that one function can read a value both inside a task and after the run.
impl std::ops::Deref for Run {
    type Target = Inputs;

    fn deref(&self) -> &Inputs {
        &self.outputs
    }
}

impl Run {
    /// The BLAKE3 hash of a value's stored bytes, which costs no reading.
    pub fn hash<T>(&self, reference: Ref<T>) -> Result<[u8; 32], Failure> {
        self.values.address(reference.node).map(|address| address.hash.0)
    }
}

/// Computes what the store lacks, on the current rayon pool. A task's failure is in the [`Run`], and is no error.
pub fn run(graph: &Graph, store: &Store, options: &Options, observer: &dyn Observer) -> Result<Run, Error> {
    run_nodes(graph.nodes.clone(), store, options, observer)
}

pub(super) fn run_nodes(nodes: Nodes, store: &Store, options: &Options, observer: &dyn Observer) -> Result<Run, Error> {
    let constants: u64 = nodes.iter().filter_map(|node| node.constant()).map(|constant| constant.size).sum();
    let values = Arc::new(Values::new(nodes, store.clone()));
    let mut cluster = match &options.executor {
        Executor::Local => None,
        Executor::Slurm(site) => Some(Cluster::new(site, &values, observer)?),
    };
    let limits = Limits {
        threads: rayon::current_num_threads(),
        memory: options.memory.or_else(default_memory).unwrap_or(u64::MAX).saturating_sub(constants),
        has_cluster: cluster.is_some(),
    };
    let schedule = Mutex::new(Schedule::new(&values, limits));
    let mut pool = Pool { values: &values, observer, schedule, error: OnceLock::new() };
    let Tally { summary, mut failed, batches, .. } = loop {
        rayon::in_place_scope(|scope| pool.start(scope, pool.schedule.lock().unwrap()));
        if let Some(error) = pool.error.take() {
            return Err(error);
        }
        let schedule = pool.schedule.get_mut().unwrap();
        let advanced = cluster.as_mut().map_or(Ok(false), |cluster| cluster.advance(schedule))?;
        if !advanced && !schedule.part_siblings() {
            break mem::take(&mut schedule.tally);
        }
    };
    failed.sort_unstable();
    let failure = |node| Some((values.nodes[node].note.label.clone(), values.address(node).err()?.to_string()));
    let failures = failed.into_iter().filter_map(failure).collect();
    let (manifest, outputs) = (Manifest::new(&values), Inputs::all(values.clone()));
    Ok(Run { summary, failures, manifest, batches, values: values.clone(), outputs })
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
    schedule: Mutex<Schedule<'a>>,
    /// Once this is set, nothing more starts.
    error: OnceLock<Error>,
}

impl<'a> Pool<'a> {
    fn start<'scope>(&'scope self, scope: &rayon::Scope<'scope>, mut schedule: MutexGuard<Schedule<'a>>) {
        self.observer.progress(&schedule.tally.progress);
        while self.error.get().is_none()
            && let Some(step) = schedule.next()
        {
            scope.spawn(move |scope| match self.perform(step) {
                Ok(schedule) => self.start(scope, schedule),
                Err(error) => drop(self.error.set(error)),
            });
        }
    }

    /// The schedule is locked only once the work is done.
    fn perform(&self, step: Step) -> Result<MutexGuard<'_, Schedule<'a>>, Error> {
        let mut schedule;
        match step {
            Step::LookUp(tasks) => {
                let found = tasks.iter().map(|&(_, key)| self.values.store.find(key)).collect();
                schedule = self.schedule.lock().unwrap();
                schedule.looked_up(&tasks, found);
            }
            Step::Compute(batch) => {
                let start = Instant::now();
                let outcomes = self.values.compute(&batch.tasks)?;
                let seconds = start.elapsed().as_secs_f64();
                schedule = self.schedule.lock().unwrap();
                schedule.computed_here(&batch, outcomes, seconds);
            }
        }
        Ok(schedule)
    }
}
