//! Storage for vectors.

use std::ops::{Deref, DerefMut};

/// Single-precision numbers that start on a cache line, so that no vector of them straddles two.
pub struct Aligned {
    values: Vec<f32>,
    start: usize,
}

impl Aligned {
    pub fn zeros(length: usize) -> Self {
        let mut values = vec![0.0; length + 16];
        let start = values.as_ptr().addr().wrapping_neg() % 64 / 4;
        values.truncate(start + length);
        Self { values, start }
    }
}

impl Deref for Aligned {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.values[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.values[self.start..]
    }
}
