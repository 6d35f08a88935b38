//! Finds the best splits for one level of a boosted tree.

use rayon::prelude::*;

use super::bundle::{Bundle, Split};
use crate::kernels::dispatch;
use crate::kernels::trees::BINS;
use crate::kernels::trees::gradient::{Loss, Pair, hash};
use crate::kernels::trees::histogram::{BLOCK, Histogram, Selection, WIDEST};

/// A gain below this is rounding error.
const LEAST_GAIN: f32 = 1e-6;

/// The newest nodes of a tree: the root, or pairs of siblings.
pub struct Level<'a> {
    /// Each node's sum.
    pub totals: &'a [Pair],
    /// For each pair, its parent's place in the level above. The root has none.
    pub parents: &'a [usize],
    /// For each pair, whether the selections hold its right node. The other's sums come by subtraction.
    pub sides: &'a [bool],
    pub selections: &'a [&'a Selection],
    /// Whether the tree may use each column.
    pub is_drawn: &'a [bool],
    pub loss: Loss,
    /// For a symmetric tree, in which all nodes take the same split.
    pub symmetric: Option<Jitter>,
}

/// Noise on the merits of splits, as in CatBoost. Early trees then differ from one another, which
/// keeps full trees from fitting chance patterns in a small sample.
#[derive(Clone, Copy)]
pub struct Jitter {
    pub deviation: f32,
    pub key: u32,
}

impl Jitter {
    /// The root of the tree's score, which is on the scale of a z statistic, plus nearly normal
    /// noise. It is positive unless the split gains nothing.
    #[inline(always)]
    fn merit(self, score: f32, gain: f32, index: u32) -> f32 {
        let bytes = hash(self.key, index);
        let pairs = (bytes & 0x00FF_00FF) + (bytes >> 8 & 0x00FF_00FF);
        let noise = ((pairs & 0xFFFF) + (pairs >> 16)) as i32 as f32 * (self.deviation / 147.8);
        if gain > LEAST_GAIN { (score + gain).sqrt() + noise } else { 0.0 }
    }
}

/// A bundle with its sums to the left of each cut, node by node.
pub struct Tally<'a> {
    pub bundle: Bundle<'a>,
    lefts: Vec<Pair>,
    above: Vec<Pair>,
}

#[derive(Clone, Copy)]
struct Best {
    merit: f32,
    tally: usize,
    cut: usize,
}

impl<'a> Tally<'a> {
    pub fn new(bundle: Bundle<'a>) -> Self {
        Self { bundle, lefts: Vec::new(), above: Vec::new() }
    }

    /// The cuts, padded to whole vectors. The padding has all rows on one side.
    fn stride(&self) -> usize {
        self.bundle.cuts().next_multiple_of(16)
    }

    #[inline(always)]
    fn descend<'b>(&mut self, level: &Level, histograms: impl Iterator<Item = &'b Histogram>) {
        let stride = self.stride();
        std::mem::swap(&mut self.lefts, &mut self.above);
        if self.lefts.len() < level.totals.len() * stride {
            self.lefts.resize(level.totals.len() * stride, 0);
        }
        for (slot, (histogram, nodes)) in histograms.zip(self.lefts.chunks_mut(2 * stride)).enumerate() {
            let (left, right) = nodes.split_at_mut(stride);
            let (summed, other) = if level.sides[slot] { (right, left) } else { (left, right) };
            self.bundle.left_sums(histogram, level.is_drawn, summed);
            if let Some(&parent) = level.parents.get(slot) {
                for ((other, &summed), &parent) in other.iter_mut().zip(&*summed).zip(&self.above[parent * stride..]) {
                    *other = parent.wrapping_sub(summed);
                }
            }
        }
    }

    #[inline(always)]
    fn add_gains(&self, level: &Level, node: usize, gains: &mut [f32]) {
        if level.loss.can_split(level.totals[node]) {
            level.loss.add_gains(&self.lefts[node * gains.len()..][..gains.len()], level.totals[node], gains);
        }
    }

    /// Improves the best split of each node.
    #[inline(always)]
    fn offer_each(&self, tally: usize, level: &Level, bests: &mut [Best]) {
        let gains = &mut [0.0; BINS][..self.stride()];
        for (node, best) in bests.iter_mut().enumerate() {
            gains.fill(0.0);
            self.add_gains(level, node, gains);
            let merit = highest(gains);
            if merit > best.merit {
                *best = Best { merit, tally, cut: first_place(gains, merit) };
            }
        }
    }

    /// Improves the one split of a symmetric level.
    #[inline(always)]
    fn offer_shared(&self, tally: usize, level: &Level, jitter: Jitter, best: &mut Best) {
        let (gains, merits) = (&mut [0.0; BINS][..self.stride()], &mut [0.0; BINS][..self.stride()]);
        let mut score = 0.0;
        for (node, &total) in level.totals.iter().enumerate() {
            self.add_gains(level, node, gains);
            score += level.loss.score(total);
        }
        let first = (tally * BINS) as u32;
        for (cut, (merit, &gain)) in merits.iter_mut().zip(&*gains).enumerate() {
            *merit = jitter.merit(score, gain, first + cut as u32);
        }
        let cut = first_place(merits, highest(merits));
        // Fresh noise, or a column would win by the luck of having many cuts.
        let merit = jitter.merit(score, gains[cut], first + 255);
        if merit > best.merit {
            *best = Best { merit, tally, cut };
        }
    }
}

/// Or zero. Positive floats have the order of their bits, and integers have a vector maximum.
#[inline(always)]
fn highest(values: &[f32]) -> f32 {
    f32::from_bits(values.iter().fold(0, |most, value| most.max(value.to_bits() as i32)) as u32)
}

#[inline(always)]
fn first_place(values: &[f32], wanted: f32) -> usize {
    let places = values.iter().enumerate().map(|(place, &value)| if value == wanted { place as u32 } else { u32::MAX });
    places.fold(u32::MAX, u32::min) as usize
}

impl Level<'_> {
    /// For each node that is worth splitting, its best split and the sum on the left. Ties go to the first.
    pub fn splits(&self, tallies: &mut [&mut Tally], least_share: usize) -> Vec<Option<(Split, Pair)>> {
        // As many columns at a time as keep their histograms in the nearest cache, and every thread busy.
        let threads = if least_share == 1 { rayon::current_num_threads() } else { 1 };
        let passes = tallies.len().div_ceil((32 / self.sides.len()).clamp(2, WIDEST)).next_multiple_of(threads);
        let width = tallies.len().div_ceil(passes.max(1)).max(1);
        let groups = tallies.par_chunks_mut(width).enumerate().with_min_len(least_share);
        let found: Vec<_> =
            groups.map_init(Vec::new, |space, (group, tallies)| self.search(group * width, tallies, space)).collect();
        let best = |node: usize| {
            let bests = found.iter().map(|bests| bests[node % bests.len()]).filter(|best| best.merit > LEAST_GAIN);
            let best = bests.reduce(|first, next| if next.merit > first.merit { next } else { first })?;
            let tally = &tallies[best.tally];
            Some((tally.bundle.split(best.cut), tally.lefts[node * tally.stride() + best.cut]))
        };
        (0..self.totals.len()).map(best).collect()
    }

    fn search(&self, first: usize, tallies: &mut [&mut Tally], histograms: &mut Vec<Histogram>) -> Vec<Best> {
        let width = tallies.len();
        histograms.clear();
        histograms.resize(self.sides.len() * width, [0; BINS]);
        for (block, selection) in self.selections.iter().enumerate() {
            let mut columns: [&[u8]; WIDEST] = Default::default();
            columns.iter_mut().zip(&*tallies).for_each(|(codes, tally)| *codes = &tally.bundle.codes[block * BLOCK..]);
            selection.accumulate(&columns[..width], histograms);
        }
        let mut bests =
            vec![Best { merit: 0.0, tally: 0, cut: 0 }; if self.symmetric.is_some() { 1 } else { self.totals.len() }];
        dispatch!(|_| {
            for (place, tally) in tallies.iter_mut().enumerate() {
                tally.descend(self, histograms[place..].iter().step_by(width));
                match self.symmetric {
                    Some(jitter) => tally.offer_shared(first + place, self, jitter, &mut bests[0]),
                    None => tally.offer_each(first + place, self, &mut bests),
                }
            }
        });
        bests
    }
}
