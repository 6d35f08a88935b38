//! The balanced sample of each member.

use rand::seq::SliceRandom;

use crate::kernels::{Seed, sum};
use crate::learn::Training;
use crate::learn::folds::ever_has_event;

/// Draws whole persons. One counts as a case if any of their rows is.
pub struct Sampler<'a> {
    data: &'a Training<'a>,
    seed: Seed,
    /// Each row's person, numbered from zero.
    person: Vec<u32>,
    rarer: Vec<usize>,
    commoner: Vec<usize>,
}

impl<'a> Sampler<'a> {
    pub fn new(data: &'a Training<'a>, seed: Seed) -> Self {
        let (person, persons) = data.units();
        let is_case = ever_has_event(data.outcome, &person, persons);
        let (cases, others): (Vec<_>, Vec<_>) = (0..is_case.len()).partition(|&person| is_case[person]);
        let (rarer, commoner) =
            if cases.len() <= others.len() || others.is_empty() { (cases, others) } else { (others, cases) };
        Self { data, seed, person, rarer, commoner }
    }

    /// Does the work on a member's rows. Their weights keep the mean that all the weights have.
    pub fn with_sample<T>(&self, member: usize, work: impl FnOnce(&[u32], &Training) -> T) -> T {
        let (seed, mut commoner) = (self.seed.derive("member", member), self.commoner.clone());
        let mut is_chosen = vec![false; self.rarer.len() + commoner.len()];
        let drawn = commoner.partial_shuffle(&mut seed.derive("sample", 0).random(), self.rarer.len()).0;
        self.rarer.iter().chain(&*drawn).for_each(|&person| is_chosen[person] = true);
        let rows: Vec<u32> =
            (0..self.person.len() as u32).filter(|&row| is_chosen[self.person[row as usize] as usize]).collect();
        self.data.with_rows(&rows, |sample| {
            let mean = |weight: &[f64]| sum(weight) / weight.len() as f64;
            let scale = mean(self.data.weight) / mean(sample.weight);
            let weight: Vec<f64> = sample.weight.iter().map(|weight| weight * scale).collect();
            work(&rows, &Training { weight: &weight, seed, ..*sample })
        })
    }
}
