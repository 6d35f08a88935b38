//! Decides what to do next, and does none of it: no task runs here and no file is read.

use std::{
    collections::{BTreeSet, HashMap, hash_map::Entry},
    mem,
};

use super::{
    Measured,
    digest::Digest,
    queue::{Batch, Queue},
    store::Address,
    tally::{Ending, Tally},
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

#[derive(Default)]
struct Family {
    /// Members of which we do not yet know whether they need computing.
    undecided: usize,
    stale: Vec<(usize, Digest)>,
}

pub(super) struct Limits {
    pub threads: usize,
    pub memory: u64,
    pub has_cluster: bool,
}

pub(super) struct Schedule<'a> {
    values: &'a Values,
    limits: Limits,
    stages: Vec<Stage>,
    /// For each key, the node that came to it first, and those that wait for that node.
    keys: HashMap<Digest, (usize, Vec<usize>)>,
    family_of: Vec<Option<usize>>,
    families: Vec<Family>,
    /// The families that have stale members.
    gathering: BTreeSet<usize>,
    look_ups: Vec<(usize, Digest)>,
    queue: Queue<'a>,
    steps_in_flight: usize,
    bytes_in_flight: u64,
    pub tally: Tally,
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
            queue: Queue::new(nodes, limits.has_cluster),
            limits,
            stages: nodes.iter().map(|node| Stage::Waiting(node.inputs.len())).collect(),
            keys: HashMap::with_capacity(nodes.len()),
            family_of: family_of.collect(),
            families,
            gathering: BTreeSet::new(),
            look_ups: vec![],
            steps_in_flight: 0,
            bytes_in_flight: 0,
            tally: Tally::new(nodes),
        };
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.inputs.is_empty()) {
            let ended = node.given().map(|address| (Ok(address), Ending::Given)).or_else(|| schedule.wake(index));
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
        let bytes = self.bytes_in_flight.saturating_add(self.queue.local.peek()?.bytes);
        // A batch that is larger than the whole budget runs alone.
        if bytes > self.limits.memory && self.steps_in_flight > 0 {
            return None;
        }
        if self.values.held_bytes() > self.limits.memory.saturating_sub(bytes) {
            self.values.shed();
        }
        self.bytes_in_flight = bytes;
        self.queue.local.pop()
    }

    /// The ready batches that are for the cluster, once this machine has taken up to so many seconds of them.
    pub fn divide(&mut self, local_seconds: f64) -> Vec<Batch> {
        self.queue.divide(local_seconds, self.limits.memory)
    }

    pub fn has_local_work(&self) -> bool {
        !self.look_ups.is_empty() || !self.queue.local.is_empty()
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
                    self.queue.push(vec![(node, key)]);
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
        let first = batch.tasks[0].0;
        self.tally.batches.push(Measured {
            label: nodes[first].note.label.clone(),
            tasks: batch.tasks.len(),
            seconds,
            bytes: batch.bytes,
            inputs,
            first,
        });
        for (&(node, _), outcome) in batch.tasks.iter().zip(outcomes) {
            let ending = if outcome.is_ok() { Ending::Computed } else { Ending::Failed };
            self.settle(node, outcome, ending);
        }
    }

    /// Records an outcome, and all that follows from it without work. A list stands in for recursion, since chains
    /// may be long.
    fn settle(&mut self, node: usize, outcome: Outcome, ending: Ending) {
        let nodes = &self.values.nodes;
        let batch = self.tally.batches.len().checked_sub(1).filter(|_| ending == Ending::Computed);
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
            self.tally.count(nodes, node, ending);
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
            let cause = values.nodes[node].inputs.iter().find_map(|&input| values.address(input).err())?;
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
        self.queue.push(mem::take(&mut self.families[family].stale));
    }
}

/// How a node ends whose key is that of a node with this outcome.
fn echo(outcome: &Outcome) -> (Outcome, Ending) {
    (outcome.clone(), if outcome.is_ok() { Ending::Cached } else { Ending::Skipped })
}
