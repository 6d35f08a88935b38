//! How long a list of work would take on some number of cores, and in how much memory.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Measured, Prospect, State};

/// Work in a list, which refers only to work before it.
pub trait Timed {
    fn seconds(&self) -> f64;
    fn bytes(&self) -> u64;
    fn inputs(&self) -> &[usize];
}

impl Timed for Measured {
    fn seconds(&self) -> f64 {
        self.seconds
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn inputs(&self) -> &[usize] {
        &self.inputs
    }
}

/// A task that may run is taken to run.
impl Timed for Prospect {
    fn seconds(&self) -> f64 {
        if self.state == State::Cached { 0.0 } else { self.seconds }
    }

    fn bytes(&self) -> u64 {
        if self.state == State::Cached { 0 } else { self.bytes }
    }

    fn inputs(&self) -> &[usize] {
        &self.inputs
    }
}

/// The seconds from start to end, if each piece of work takes one core and the longest chains start first.
pub fn project(work: &[impl Timed], cores: usize) -> f64 {
    simulate(work, cores).0
}

/// The most working memory in use at once under that same schedule.
pub fn peak_memory(work: &[impl Timed], cores: usize) -> u64 {
    simulate(work, cores).1
}

/// For each node, the seconds of the longest chain that starts with it.
pub(super) fn critical_paths<'a>(count: usize, node: impl Fn(usize) -> (f64, &'a [usize])) -> Vec<f64> {
    let mut paths = vec![0.0_f64; count];
    for index in (0..count).rev() {
        let (seconds, inputs) = node(index);
        paths[index] += seconds;
        for &input in inputs {
            paths[input] = paths[input].max(paths[index]);
        }
    }
    paths
}

fn simulate(work: &[impl Timed], cores: usize) -> (f64, u64) {
    let paths = critical_paths(work.len(), |index| (work[index].seconds(), work[index].inputs()));
    let mut users = vec![vec![]; work.len()];
    for (index, piece) in work.iter().enumerate() {
        piece.inputs().iter().for_each(|&input| users[input].push(index));
    }
    let mut waiting: Vec<_> = work.iter().map(|piece| piece.inputs().len()).collect();
    // Positive floats are ordered as their bits are.
    let rank = |index: usize| (paths[index].to_bits(), Reverse(index));
    let mut ready: BinaryHeap<_> = (0..work.len()).filter(|&index| waiting[index] == 0).map(rank).collect();
    let mut running = BinaryHeap::new();
    let (mut now, mut bytes, mut peak) = (0.0_f64, 0_u128, 0);
    loop {
        while running.len() < cores.max(1)
            && let Some((_, Reverse(index))) = ready.pop()
        {
            running.push(Reverse(((now + work[index].seconds()).to_bits(), index)));
            bytes += u128::from(work[index].bytes());
        }
        peak = peak.max(bytes);
        let Some(Reverse((end, index))) = running.pop() else { return (now, peak.try_into().unwrap_or(u64::MAX)) };
        now = f64::from_bits(end);
        bytes -= u128::from(work[index].bytes());
        for &user in &users[index] {
            waiting[user] -= 1;
            if waiting[user] == 0 {
                ready.push(rank(user));
            }
        }
    }
}
