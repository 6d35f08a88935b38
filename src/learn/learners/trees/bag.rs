//! Bootstrap samples of persons.

use crate::kernels::Seed;
use crate::learn::Training;

/// SplitMix64. A tree takes thousands of draws in microseconds, which ChaCha would slow down.
pub struct Dice(u64);

impl Dice {
    pub fn new(state: u64) -> Self {
        Self(state)
    }

    pub fn of_tree(seed: Seed, tree: usize) -> Self {
        Self(seed.derive("tree", tree).0)
    }

    #[inline(always)]
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((u128::from(mixed) * limit as u128) >> 64) as usize
    }
}

pub struct Bagger {
    /// Each row's person, numbered from zero, unless each row is a person.
    person: Option<Vec<u32>>,
    persons: usize,
}

impl Bagger {
    pub fn new(data: &Training) -> Self {
        let Some(person) = data.person else { return Self { person: None, persons: data.weight.len() } };
        let mut distinct = person.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let number = |person: &u32| distinct.partition_point(|other| other < person) as u32;
        Self { person: Some(person.iter().map(number).collect()), persons: distinct.len() }
    }

    /// How many times each row is drawn.
    pub fn counts(&self, dice: &mut Dice) -> Vec<u8> {
        let mut counts = vec![0_u8; self.persons];
        for _ in 0..self.persons {
            let count = &mut counts[dice.below(self.persons)];
            *count = count.saturating_add(1);
        }
        match &self.person {
            Some(person) => person.iter().map(|&person| counts[person as usize]).collect(),
            None => counts,
        }
    }
}
