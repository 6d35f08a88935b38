//! The batches that are ready to be computed, in order of urgency.

use std::{
    cmp::{Ordering, Reverse},
    collections::BinaryHeap,
    mem,
};

use super::{digest::Digest, nodes::Nodes, projection::critical_paths};

/// Siblings that run together, each with its key.
pub(super) struct Batch {
    pub tasks: Vec<(usize, Digest)>,
    pub seconds: f64,
    pub bytes: u64,
    /// The seconds from its start to the end of the longest chain that waits for it.
    urgency: f64,
}

pub(super) struct Queue<'a> {
    nodes: &'a Nodes,
    paths: Vec<f64>,
    pub local: BinaryHeap<Batch>,
    /// With a cluster, batches wait here until they are divided between it and this machine.
    undivided: Option<Vec<Batch>>,
}

impl<'a> Queue<'a> {
    pub fn new(nodes: &'a Nodes, has_cluster: bool) -> Self {
        let paths = critical_paths(nodes.len(), |node| (nodes[node].note.seconds, &nodes[node].inputs));
        Self { nodes, paths, local: BinaryHeap::new(), undivided: has_cluster.then(Vec::new) }
    }

    pub fn push(&mut self, mut tasks: Vec<(usize, Digest)>) {
        tasks.sort_unstable_by_key(|&(node, _)| node);
        let (mut seconds, mut bytes, mut after) = (0.0, 0, 0.0_f64);
        for &(node, _) in &tasks {
            let note = &self.nodes[node].note;
            seconds += note.seconds;
            bytes = bytes.max(note.bytes);
            after = after.max(self.paths[node] - note.seconds);
        }
        let batch = Batch { tasks, seconds, bytes, urgency: seconds + after };
        match &mut self.undivided {
            Some(undivided) => undivided.push(batch),
            None => self.local.push(batch),
        }
    }

    /// Keeps for this machine the shortest batches that fit its memory, up to so many seconds in all. Gives the
    /// others, most urgent first.
    pub fn divide(&mut self, mut seconds: f64, memory: u64) -> Vec<Batch> {
        let mut batches = self.undivided.as_mut().map(mem::take).unwrap_or_default();
        batches.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
        self.local.extend(batches.extract_if(.., |batch| {
            let stays = batch.seconds < seconds && batch.bytes <= memory;
            seconds -= if stays { batch.seconds } else { 0.0 };
            stays
        }));
        batches.sort_by(|left, right| right.cmp(left));
        batches
    }
}

impl Ord for Batch {
    fn cmp(&self, other: &Self) -> Ordering {
        let earliness = |batch: &Self| Reverse(batch.tasks[0].0);
        self.urgency.total_cmp(&other.urgency).then_with(|| earliness(self).cmp(&earliness(other)))
    }
}

impl PartialOrd for Batch {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Batch {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Batch {}
