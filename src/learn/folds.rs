//! Drawing folds and resamples. A person's rows always stay together.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Subjects;
use crate::kernels::{Seed, every_row, renumber, select};
use crate::stats::Outcome;

/// Each row's fold, stratified by whether its person ever has the event.
pub fn folds(subjects: &Subjects, count: usize, seed: Seed) -> Vec<u32> {
    let (unit_of, units) = units(subjects);
    let (has_event, mut order) = (ever_has_event(&subjects.outcome, &unit_of, units), every_row(units));
    order.shuffle(&mut seed.random());
    let (cases, others): (Vec<u32>, Vec<u32>) = order.into_iter().partition(|&unit| has_event[unit as usize]);
    let mut fold_of = vec![0; units];
    for (&unit, fold) in cases.iter().chain(&others).zip((0..count as u32).cycle()) {
        fold_of[unit as usize] = fold;
    }
    select(&fold_of, &unit_of)
}

/// For each person, whether any of their rows has the event.
pub(super) fn ever_has_event(outcome: &Outcome, unit_of: &[u32], units: usize) -> Vec<bool> {
    let mut has_event = vec![false; units];
    unit_of.iter().enumerate().for_each(|(row, &unit)| has_event[unit as usize] |= outcome.is_event(row));
    has_event
}

/// How often each row's person is drawn into a bootstrap sample. One is drawn 256 times with a chance below 1e-500.
pub fn bootstrap(subjects: &Subjects, seed: Seed) -> Vec<u8> {
    let (unit_of, units) = units(subjects);
    let mut random = seed.random();
    let mut times = vec![0; units];
    for _ in 0..units {
        times[random.random_range(0..units as u32) as usize] += 1;
    }
    select(&times, &unit_of)
}

/// Each row so many times, in their own order.
pub fn copies(rows: &[u32], times: &[u8]) -> Vec<u32> {
    // So many are written whatever the draw, and the next row writes over the spare ones: a branch would be random.
    const USUAL: usize = 8;
    let total = times.iter().map(|&times| usize::from(times)).sum();
    let (mut copies, mut end) = (vec![0; total + USUAL], 0);
    for (&row, &times) in rows.iter().zip(times) {
        match usize::from(times) {
            ..=USUAL => copies[end..][..USUAL].fill(row),
            many => copies[end..][..many].fill(row),
        }
        end += usize::from(times);
    }
    copies.truncate(total);
    copies
}

/// For each run of copies of one row in a resample, the place of one copy and the weight of them all.
pub fn merge_copies(rows: &[u32], weight: &[f64]) -> (Vec<u32>, Vec<f64>) {
    let (mut places, mut sums, mut runs) = (vec![0; rows.len()], vec![0.0; rows.len()], 0);
    for place in 0..rows.len() {
        runs += usize::from(place == 0 || rows[place] != rows[place - 1]);
        places[runs - 1] = place as u32;
        sums[runs - 1] += weight[place];
    }
    places.truncate(runs);
    sums.truncate(runs);
    (places, sums)
}

/// Each row's person, numbered by first appearance, and how many there are. Without persons, each row is one.
pub fn units(subjects: &Subjects) -> (Vec<u32>, usize) {
    numbered(subjects.person.as_deref(), subjects.rows())
}

pub(super) fn numbered(person: Option<&[u32]>, rows: usize) -> (Vec<u32>, usize) {
    let Some(person) = person else { return (every_row(rows), rows) };
    let (numbers, count) = renumber(person.iter().copied());
    (numbers, count as usize)
}
