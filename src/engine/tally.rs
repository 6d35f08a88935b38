//! The counts and measurements of a run.

use super::nodes::Nodes;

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
    pub tasks: usize,
    /// Wall time, which is time on one core only if the run had one thread.
    pub seconds: f64,
    pub bytes: u64,
    /// The earlier batches whose outputs it read.
    pub inputs: Vec<usize>,
    pub(super) first: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Given,
    Cached,
    Computed,
    Failed,
    Skipped,
}

#[derive(Default)]
pub(super) struct Tally {
    pub progress: Progress,
    pub summary: Summary,
    pub failed: Vec<usize>,
    pub batches: Vec<Measured>,
}

impl Tally {
    pub fn new(nodes: &Nodes) -> Self {
        let tasks = nodes.iter().filter(|node| node.given().is_none()).count();
        let seconds = nodes.iter().map(|node| node.note.seconds).sum();
        Self { progress: Progress { tasks, seconds, ..Progress::default() }, ..Self::default() }
    }

    pub fn count(&mut self, nodes: &Nodes, node: usize, ending: Ending) {
        let Self { progress, summary, failed, .. } = self;
        let note = &nodes[node].note;
        match ending {
            Ending::Given => return,
            Ending::Cached => summary.cached += 1,
            Ending::Skipped => summary.skipped += 1,
            Ending::Computed => {
                summary.computed += 1;
                summary.fits += note.fits;
            }
            Ending::Failed => {
                summary.failed += 1;
                failed.push(node);
            }
        }
        progress.finished += 1;
        progress.computed = summary.computed;
        match ending {
            Ending::Computed | Ending::Failed => progress.finished_seconds += note.seconds,
            _ => progress.seconds -= note.seconds,
        }
        // Rounding must not take the part past the whole.
        progress.seconds = progress.seconds.max(progress.finished_seconds);
    }
}
