//! A study's thousands of tasks as a few dozen stages.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::engine::Prospect;

/// Tasks of one kind that can run side by side.
pub struct Stage<'a> {
    pub tasks: Vec<&'a Prospect>,
    /// The earlier stages that it reads, without those that it also reaches through another.
    pub inputs: Vec<usize>,
}

/// Each comes after those that it reads.
pub fn stages(tasks: &[Prospect]) -> Vec<Stage<'_>> {
    let mut stage_of: Vec<Option<usize>> = vec![None; tasks.len()];
    let (mut stages, mut ancestors) = (Vec::new(), Vec::<BTreeSet<usize>>::new());
    while let Some(ready) = next(tasks, &stage_of) {
        let read: BTreeSet<usize> =
            ready.iter().flat_map(|&task| &tasks[task].inputs).filter_map(|&input| stage_of[input]).collect();
        let indirect: BTreeSet<usize> = read.iter().flat_map(|&input| &ancestors[input]).copied().collect();
        ready.iter().for_each(|&task| stage_of[task] = Some(stages.len()));
        let inputs = read.difference(&indirect).copied().collect();
        stages.push(Stage { tasks: ready.iter().map(|&task| &tasks[task]).collect(), inputs });
        ancestors.push(&read | &indirect);
    }
    stages
}

/// The ready tasks of one kind. A kind that is wholly ready goes first, so that few kinds are cut in two.
fn next(tasks: &[Prospect], stage_of: &[Option<usize>]) -> Option<Vec<usize>> {
    let mut kinds: IndexMap<&str, (Vec<usize>, usize)> = IndexMap::new();
    for (position, task) in tasks.iter().enumerate().filter(|(position, _)| stage_of[*position].is_none()) {
        let (ready, waiting) = kinds.entry(task.kind).or_default();
        match task.inputs.iter().all(|&input| stage_of[input].is_some()) {
            true => ready.push(position),
            false => *waiting += 1,
        }
    }
    let candidates = kinds.into_values().filter(|(ready, _)| !ready.is_empty());
    candidates.min_by_key(|(ready, waiting)| 1000 * waiting / (waiting + ready.len())).map(|(ready, _)| ready)
}
