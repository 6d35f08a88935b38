//! The Gini gain of a split, as a key that sorts.

use super::gini::Part;
use super::integers::{Instructions, Integers};

/// A candidate: its gain's leading bits, then 255 minus the highest bin on the left. Zero is no
/// split, and the highest key is the best, with ties going to the lowest bin.
pub type Key = u32;

/// Ranks the splits of one node.
#[derive(Clone, Copy)]
pub struct Judge<S: Instructions, const COUNT: bool> {
    pub simd: S,
    pub part: Part,
    share: f32,
    /// The least on the left, and how much more it may hold: in rows where they are counted, or else in weight.
    least: S::Integers,
    room: S::Integers,
}

impl<S: Instructions, const COUNT: bool> Judge<S, COUNT> {
    #[inline(always)]
    pub fn new(simd: S, part: Part, min_leaf: usize) -> Self {
        let room = if COUNT { part.run.rows as u32 } else { part.weight } - 2 * min_leaf as u32;
        Self {
            simd,
            part,
            share: part.cases as f32 / part.weight as f32,
            least: simd.all(min_leaf as u32),
            room: simd.all(room),
        }
    }

    #[inline(always)]
    pub fn keys(self, [weights, cases, rows]: [S::Integers; 3], bins: S::Integers) -> S::Integers {
        let simd = self.simd;
        let gain = Integers::gain(cases, weights, simd.all(self.part.weight).sub(weights), self.share);
        let is_allowed = if COUNT { rows } else { weights }.sub(self.least).at_most(self.room);
        gain.and(simd.all(!0xFF)).add(simd.all(0xFF).sub(bins)).only(is_allowed)
    }
}
