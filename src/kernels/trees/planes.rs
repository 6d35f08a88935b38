//! Rows packed into planes of words. A split moves them into two runs, so no node needs a gather.

use super::integers::{Instructions, Integers, LANES, Words, with_integers};

/// Where a column's bin is kept among a row's words.
#[derive(Clone, Copy)]
pub struct Field {
    plane: u32,
    shift: u32,
    mask: u32,
    /// The highest bin.
    pub(super) cuts: u32,
    /// The number of its first cut among those of all columns.
    pub first_cut: u32,
}

impl Field {
    #[inline(always)]
    pub(super) fn bins<S: Instructions>(self, simd: S, words: Words) -> S::Integers {
        simd.load(words).shift_right(self.shift).and(simd.all(self.mask))
    }
}

/// One word of every row, then the next word of every row, and so on. The first word is twice the
/// row's weight, plus one for a case.
#[derive(Clone)]
pub struct Planes {
    words: Vec<u32>,
    planes: usize,
    /// It leaves room to read a whole vector from any row.
    stride: usize,
}

/// Some neighbouring rows.
#[derive(Clone, Copy)]
pub struct Run {
    pub start: usize,
    pub rows: usize,
}

impl Planes {
    /// Takes each column's bins and number of cuts, and gives each as many bits as it needs.
    pub fn pack<'a>(rows: usize, columns: impl Iterator<Item = (&'a [u8], usize)>) -> (Self, Vec<Field>) {
        let stride = rows + LANES;
        let (mut packed, mut fields) = (Self { words: vec![0; stride], planes: 1, stride }, Vec::new());
        let (mut shift, mut first_cut) = (u32::BITS, 0);
        for (bins, cuts) in columns {
            let bits = cuts.ilog2() + 1;
            if shift + bits > u32::BITS {
                (packed.planes, shift) = (packed.planes + 1, 0);
                packed.words.resize(packed.planes * stride, 0);
            }
            let (plane, cuts) = (packed.planes - 1, cuts as u32);
            packed.words[plane * stride..]
                .iter_mut()
                .zip(bins)
                .for_each(|(word, &bin)| *word |= u32::from(bin) << shift);
            fields.push(Field { plane: plane as u32, shift, mask: (1 << bits) - 1, cuts, first_cut });
            (shift, first_cut) = (shift + bits, first_cut + cuts);
        }
        (packed, fields)
    }

    pub fn blank(&self) -> Self {
        Self { words: vec![0; self.words.len()], ..*self }
    }

    /// Takes the rows of `all` that have a weight, which is given as a first word. Returns their run.
    pub fn fill(&mut self, all: &Self, weights: &mut Vec<u32>, sides: &mut Vec<u16>) -> Run {
        let everyone = Run { start: 0, rows: weights.len() };
        weights.resize(everyone.rows.next_multiple_of(LANES), 0);
        let weights = weights.as_chunks().0;
        with_integers!(|simd| {
            sides.clear();
            let mut rows = 0;
            for &words in weights {
                let side = has_weight(simd, words);
                sides.push(side);
                rows += side.count_ones() as usize;
            }
            simd.partition(weights, sides, rows, &mut self.words[..everyone.rows]);
            all.partition(simd, 1, everyone, sides, rows, self);
            Run { start: 0, rows }
        })
    }

    /// Copies a run's planes from `first`, with the rows of the left side before the others.
    #[inline(always)]
    pub(super) fn partition<S: Instructions>(
        &self,
        simd: S,
        first: usize,
        run: Run,
        sides: &[u16],
        lefts: usize,
        to: &mut Self,
    ) {
        for plane in first..self.planes {
            let to = &mut to.words[plane * self.stride + run.start..][..run.rows];
            simd.partition(self.plane(plane, run), sides, lefts, to);
        }
    }

    #[inline(always)]
    pub(super) fn weights(&self, run: Run) -> &[Words] {
        self.plane(0, run)
    }

    #[inline(always)]
    pub(super) fn column(&self, field: Field, run: Run) -> &[Words] {
        self.plane(field.plane as usize, run)
    }

    /// The words of a run, and whatever follows them in the last vector.
    #[inline(always)]
    fn plane(&self, plane: usize, run: Run) -> &[Words] {
        self.words[plane * self.stride + run.start..][..run.rows.next_multiple_of(LANES)].as_chunks().0
    }
}

/// Which of these first words have a weight.
#[inline(always)]
fn has_weight<S: Instructions>(simd: S, words: Words) -> u16 {
    S::Integers::bits(simd.all(2).at_most(simd.load(words)))
}
