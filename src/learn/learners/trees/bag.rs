//! Bootstrap samples of persons.

use crate::kernels::{Dice, Seed, select};
use crate::learn::Training;

pub struct Bagger {
    /// Each row's person, numbered from zero, unless each row is a person.
    person: Option<Vec<u32>>,
    persons: usize,
    seed: Seed,
}

impl Bagger {
    pub fn new(data: &Training, seed: Seed) -> Self {
        let (person, persons) = data.units();
        Self { person: data.person.and(Some(person)), persons, seed }
    }

    /// How many times each row is drawn for a tree, and the dice for the tree's further draws.
    pub fn draw(&self, tree: usize) -> (Vec<u8>, Dice) {
        let (mut counts, mut dice) = (vec![0_u8; self.persons], Dice::new(self.seed.derive("tree", tree)));
        for _ in 0..self.persons {
            let count = &mut counts[dice.below(self.persons)];
            *count = count.saturating_add(1);
        }
        match &self.person {
            Some(person) => (select(&counts, person), dice),
            None => (counts, dice),
        }
    }
}
