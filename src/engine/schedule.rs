//! Decides what to do next, and does none of it: no task runs here and no file is read.

use std::{
    collections::{BTreeSet, BinaryHeap, HashMap, hash_map::Entry},
    mem,
};

use super::{
    Failure, Measured, Progress, Summary,
    digest::Digest,
    projection::critical_paths,
    store::Address,
    values::{Outcome, Values},
};

/// The most look-ups that one thread takes at a time.
const LOOK_UPS: usize = 64;

enum Stage {
    /// So many inputs have no outcome yet.
    Waiting(usize),
    /// Its key is known and has been, or will be, looked up in the store.
    Ready,
    /// Not in the store. It waits for its siblings, then for a thread or a job.
    Stale,
    /// Another node came to the same key first.
    Following,
    /// If it was computed, the index of its batch among those measured.
    Settled(Option<usize>),
}

pub(super) enum Step {
    LookUp(Vec<(usize, Digest)>),
    Compute(Batch),
}

/// Siblings that run together, each with its key.
pub(super) struct Batch {
    pub tasks: Vec<(usize, Digest)>,
    pub seconds: f64,
    pub bytes: u64,
}

#[derive(Default)]
struct Family {
    /// Members of which we do not yet know whether they need computing.
    undecided: usize,
    stale: Vec<(usize, Digest)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Constant,
    Cached,
    Computed,
    Skipped,
}

pub(super) struct Limits {
    pub threads: usize,
    pub memory: u64,
    /// Batches of at least so many seconds are left for a cluster.
    pub remote_seconds: f64,
}

pub(super) struct Schedule<'a> {
    values: &'a Values,
    limits: Limits,
    stages: Vec<Stage>,
    paths: Vec<f64>,
    /// For each key, the node that came to it first, and those that wait for that node.
    keys: HashMap<Digest, (usize, Vec<usize>)>,
    family_of: Vec<Option<usize>>,
    families: Vec<Family>,
    /// The families that have stale members.
    gathering: BTreeSet<usize>,
    look_ups: Vec<(usize, Digest)>,
    /// Longest path first, then the earliest node. Positive floats are ordered as their bits are.
    queue: BinaryHeap<(u64, std::cmp::Reverse<usize>)>,
    queued: HashMap<usize, Batch>,
    remote: Vec<Batch>,
    steps_in_flight: usize,
    bytes_in_flight: u64,
    pub progress: Progress,
    pub summary: Summary,
    pub failures: Vec<usize>,
    pub measured: Vec<Measured>,
}

impl<'a> Schedule<'a> {
    pub fn new(values: &'a Values, limits: Limits) -> Self {
        let nodes = &values.nodes;
        let mut families = Vec::<Family>::new();
        let mut indices = HashMap::new();
        let family_of = nodes.iter().map(|node| {
            let index = *indices.entry((node.kind(), node.note.siblings?)).or_insert(families.len());
            families.resize_with(indices.len(), Family::default);
            families[index].undecided += 1;
            Some(index)
        });
        let mut schedule = Self {
            values,
            limits,
            stages: nodes.iter().map(|node| Stage::Waiting(node.inputs.len())).collect(),
            paths: critical_paths(nodes.len(), |node| (nodes[node].note.seconds, &nodes[node].inputs)),
            keys: HashMap::with_capacity(nodes.len()),
            family_of: family_of.collect(),
            families,
            gathering: BTreeSet::new(),
            look_ups: vec![],
            queue: BinaryHeap::new(),
            queued: HashMap::new(),
            remote: vec![],
            steps_in_flight: 0,
            bytes_in_flight: 0,
            progress: Progress {
                tasks: nodes.iter().filter(|node| node.constant().is_none()).count(),
                seconds: nodes.iter().map(|node| node.note.seconds).sum(),
                ..Progress::default()
            },
            summary: Summary::default(),
            failures: vec![],
            measured: vec![],
        };
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.inputs.is_empty()) {
            let constant = node.constant().map(|constant| Address { key: constant.hash, hash: constant.hash });
            let ended = constant.map(|address| (Ok(address), Ending::Constant)).or_else(|| schedule.wake(index));
            if let Some((outcome, ending)) = ended {
                schedule.settle(index, outcome, ending);
            }
        }
        schedule
    }

    /// The next thing for a thread to do, if one is free and the memory allows.
    pub fn next(&mut self) -> Option<Step> {
        if self.steps_in_flight == self.limits.threads {
            return None;
        }
        let step = if self.look_ups.is_empty() {
            Step::Compute(self.next_batch()?)
        } else {
            Step::LookUp(self.look_ups.split_off(self.look_ups.len().saturating_sub(LOOK_UPS)))
        };
        self.steps_in_flight += 1;
        Some(step)
    }

    fn next_batch(&mut self) -> Option<Batch> {
        let first = self.queue.peek()?.1.0;
        let bytes = self.bytes_in_flight.saturating_add(self.queued[&first].bytes);
        // A batch that is larger than the whole budget runs alone.
        if bytes > self.limits.memory && self.steps_in_flight > 0 {
            return None;
        }
        if self.values.held_bytes() > self.limits.memory.saturating_sub(bytes) {
            self.values.shed();
        }
        self.bytes_in_flight = bytes;
        self.queue.pop();
        self.queued.remove(&first)
    }

    /// The batches that are ready for a cluster, most urgent first.
    pub fn take_remote(&mut self) -> Vec<Batch> {
        let mut batches = mem::take(&mut self.remote);
        batches.sort_by(|left, right| self.urgency(right).total_cmp(&self.urgency(left)));
        batches
    }

    /// Call when nothing is running: siblings that still wait for each other would wait for ever, so they go
    /// without the others. Says whether there were any.
    pub fn part_siblings(&mut self) -> bool {
        let families = mem::take(&mut self.gathering);
        families.iter().for_each(|&family| self.enqueue_family(family));
        !families.is_empty()
    }

    pub fn looked_up(&mut self, tasks: &[(usize, Digest)], found: Vec<Option<Address>>) {
        self.steps_in_flight -= 1;
        for (&(node, key), address) in tasks.iter().zip(found) {
            match (address, self.family_of[node]) {
                (Some(address), _) => self.settle(node, Ok(address), Ending::Cached),
                (None, None) => {
                    self.decide(node, Stage::Stale);
                    self.enqueue(vec![(node, key)]);
                }
                (None, Some(family)) => {
                    self.families[family].stale.push((node, key));
                    self.gathering.insert(family);
                    self.decide(node, Stage::Stale);
                }
            }
        }
    }

    pub fn computed_here(&mut self, batch: &Batch, outcomes: Vec<Outcome>, seconds: f64) {
        self.steps_in_flight -= 1;
        self.bytes_in_flight -= batch.bytes;
        self.computed(batch, outcomes, seconds);
    }

    pub fn computed(&mut self, batch: &Batch, outcomes: Vec<Outcome>, seconds: f64) {
        let nodes = &self.values.nodes;
        let batch_of = |&input: &usize| if let Stage::Settled(batch) = self.stages[input] { batch } else { None };
        let inputs = batch.tasks.iter().flat_map(|&(node, _)| &nodes[node].inputs).filter_map(batch_of).collect();
        let first = &nodes[batch.tasks[0].0];
        self.measured.push(Measured {
            label: first.note.label.clone(),
            kind: first.kind(),
            tasks: batch.tasks.len(),
            estimate: batch.seconds,
            seconds,
            bytes: batch.bytes,
            inputs,
        });
        for (&(node, _), outcome) in batch.tasks.iter().zip(outcomes) {
            self.settle(node, outcome, Ending::Computed);
        }
    }

    /// Records an outcome, and all that follows from it without work. A list stands in for recursion, since chains
    /// may be long.
    fn settle(&mut self, node: usize, outcome: Outcome, ending: Ending) {
        let nodes = &self.values.nodes;
        let batch = self.measured.len().checked_sub(1).filter(|_| ending == Ending::Computed);
        let mut ended = vec![(node, (outcome, ending))];
        while let Some((node, (outcome, ending))) = ended.pop() {
            if matches!(self.stages[node], Stage::Ready | Stage::Stale) {
                let key = match &outcome {
                    Ok(address) => Some(address.key),
                    Err(_) => nodes[node].key(|input| self.values.hash(input)),
                };
                let followers = key.and_then(|key| self.keys.get_mut(&key)).map(|(_, list)| mem::take(list));
                ended.extend(followers.into_iter().flatten().map(|follower| (follower, echo(&outcome))));
            }
            self.count(node, outcome.is_ok(), ending);
            self.values.settle(node, outcome);
            self.decide(node, Stage::Settled(batch));
            for user in nodes.users(node) {
                let Stage::Waiting(inputs) = &mut self.stages[user] else { unreachable!("users wait for inputs") };
                *inputs -= 1;
                if *inputs == 0 {
                    ended.extend(self.wake(user).map(|end| (user, end)));
                }
            }
        }
    }

    /// Moves on a task whose inputs are all settled. Gives its outcome if that is known already.
    fn wake(&mut self, node: usize) -> Option<(Outcome, Ending)> {
        let values = self.values;
        let Some(key) = values.nodes[node].key(|input| values.hash(input)) else {
            let cause: Failure = values.nodes[node].inputs.iter().find_map(|&input| values.address(input).err())?;
            return Some((Err(cause), Ending::Skipped));
        };
        match self.keys.entry(key) {
            Entry::Vacant(entry) => {
                entry.insert((node, vec![]));
                self.stages[node] = Stage::Ready;
                self.look_ups.push((node, key));
            }
            Entry::Occupied(mut entry) => {
                let (leader, followers) = entry.get_mut();
                if let Some(outcome) = values.outcome(*leader) {
                    return Some(echo(outcome));
                }
                followers.push(node);
                self.decide(node, Stage::Following);
            }
        }
        None
    }

    /// Enters a stage in which it is known whether the node needs computing, which its siblings were waiting to learn.
    fn decide(&mut self, node: usize, stage: Stage) {
        let before = mem::replace(&mut self.stages[node], stage);
        if let (Stage::Waiting(_) | Stage::Ready, Some(family)) = (before, self.family_of[node]) {
            self.families[family].undecided -= 1;
            if self.families[family].undecided == 0 && self.gathering.remove(&family) {
                self.enqueue_family(family);
            }
        }
    }

    fn enqueue_family(&mut self, family: usize) {
        let mut tasks = mem::take(&mut self.families[family].stale);
        tasks.sort_unstable_by_key(|&(node, _)| node);
        self.enqueue(tasks);
    }

    fn enqueue(&mut self, tasks: Vec<(usize, Digest)>) {
        let notes = || tasks.iter().map(|&(node, _)| &self.values.nodes[node].note);
        let (seconds, bytes) = (notes().map(|note| note.seconds).sum(), notes().map(|note| note.bytes).max());
        let batch = Batch { seconds, bytes: bytes.unwrap_or(0), tasks };
        if seconds >= self.limits.remote_seconds {
            self.remote.push(batch);
        } else {
            self.queue.push((self.urgency(&batch).to_bits(), std::cmp::Reverse(batch.tasks[0].0)));
            self.queued.insert(batch.tasks[0].0, batch);
        }
    }

    /// The seconds from the start of a batch to the end of the longest chain that waits for it.
    fn urgency(&self, batch: &Batch) -> f64 {
        let after = batch.tasks.iter().map(|&(node, _)| self.paths[node] - self.values.nodes[node].note.seconds);
        batch.seconds + after.fold(0.0, f64::max)
    }

    fn count(&mut self, node: usize, succeeded: bool, ending: Ending) {
        let note = &self.values.nodes[node].note;
        match ending {
            Ending::Constant => return,
            Ending::Cached => self.summary.cached += 1,
            Ending::Skipped => self.summary.skipped += 1,
            Ending::Computed if succeeded => {
                self.summary.computed += 1;
                self.summary.fits += note.fits;
            }
            Ending::Computed => {
                self.summary.failed += 1;
                self.failures.push(node);
            }
        }
        self.progress.finished += 1;
        self.progress.computed = self.summary.computed;
        if ending == Ending::Computed {
            self.progress.finished_seconds += note.seconds;
        } else {
            self.progress.seconds = (self.progress.seconds - note.seconds).max(self.progress.finished_seconds);
        }
    }
}

/// How a node ends whose key is that of a node with this outcome.
fn echo(outcome: &Outcome) -> (Outcome, Ending) {
    (outcome.clone(), if outcome.is_ok() { Ending::Cached } else { Ending::Skipped })
}
