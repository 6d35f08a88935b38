//! Splits the nodes of a forest's tree. There are three ways to the same sums, each the fastest for
//! some nodes: comparing all pairs of rows, one pass for each cut, and a histogram.

use super::BINS;
use super::integers::{COUNTING, Instructions, Integers, LANES, Words, with_integers};
use super::judge::{Judge, Key};
use super::planes::{Field, Planes, Run};

/// A node's rows, with their weight and that of the cases. Weights stay below 2³¹.
#[derive(Clone, Copy)]
pub struct Part {
    pub run: Run,
    pub weight: u32,
    pub cases: u32,
}

pub struct Splitter {
    min_leaf: usize,
    /// For non-cases and then cases, each bin's rows in the high half and weight in the low half. Zero between uses.
    histogram: [u64; 2 * BINS],
    /// The weights of the node in hand, and of its cases, padded with zeros.
    weights: Vec<Words>,
    cases: Vec<Words>,
    pub sides: Vec<u16>,
}

/// Gives the columns to try at each node.
pub trait Draw {
    /// The next column for this node, after `tried` others. With no split found yet, it goes on to the last.
    fn draw(&mut self, tried: usize, has_split: bool) -> Option<Field>;
}

impl Splitter {
    pub fn new(rows: usize, min_leaf: usize) -> Self {
        let padded = vec![[0; LANES]; rows.div_ceil(LANES)];
        Self { min_leaf, histogram: [0; 2 * BINS], weights: padded.clone(), cases: padded, sides: Vec::new() }
    }

    /// Finds the cut of each part that has one, and writes its two sides to `to` and `children`.
    pub fn split_all(
        &mut self,
        parts: &[Part],
        [from, to]: [&mut Planes; 2],
        columns: &mut impl Draw,
        cuts: &mut Vec<Option<u32>>,
        children: &mut Vec<Part>,
    ) {
        with_integers!(|simd| {
            if self.min_leaf > 1 {
                self.split_each::<_, true>(simd, parts, (from, to), columns, cuts, children);
            } else {
                self.split_each::<_, false>(simd, parts, (from, to), columns, cuts, children);
            }
        });
    }

    /// Rows need not be counted where a leaf may have one, as every row has some weight.
    #[inline(always)]
    fn split_each<S: Instructions, const COUNT: bool>(
        &mut self,
        simd: S,
        parts: &[Part],
        (from, to): (&Planes, &mut Planes),
        columns: &mut impl Draw,
        cuts: &mut Vec<Option<u32>>,
        children: &mut Vec<Part>,
    ) {
        cuts.clear();
        for &part in parts {
            if !self.can_split(part) {
                cuts.push(None);
                continue;
            }
            self.unpack(simd, from, part.run);
            let Some((field, bin)) = self.best::<S, COUNT>(simd, from, part, columns) else {
                cuts.push(None);
                continue;
            };
            let (sides, next_bin) = self.divide(simd, from.column(field, part.run), field, bin, part);
            if self.can_split(sides[0]) | self.can_split(sides[1]) {
                from.partition(simd, 0, part.run, &self.sides, sides[0].run.rows, to);
            }
            // Of the cuts that part the rows alike, the middle one.
            cuts.push(Some(field.first_cut + (bin + next_bin - 1) / 2));
            children.extend(sides);
        }
    }

    #[inline(always)]
    fn can_split(&self, part: Part) -> bool {
        (part.run.rows >= 2 * self.min_leaf) & (part.cases > 0) & (part.cases < part.weight)
    }

    #[inline(always)]
    fn unpack<S: Instructions>(&mut self, simd: S, planes: &Planes, run: Run) {
        let (mut rows, last) = (simd.load(COUNTING), simd.all(run.rows as u32 - 1));
        for ((&words, weights), cases) in planes.weights(run).iter().zip(&mut self.weights).zip(&mut self.cases) {
            let weight = simd.load(words).shift_right(1).only(rows.at_most(last));
            (*weights, *cases) =
                (weight.words(), weight.only(simd.all(1).at_most(simd.load(words).and(simd.all(1)))).words());
            rows = rows.add(simd.all(LANES as u32));
        }
    }

    #[inline(always)]
    fn best<S: Instructions, const COUNT: bool>(
        &mut self,
        simd: S,
        planes: &Planes,
        part: Part,
        columns: &mut impl Draw,
    ) -> Option<(Field, u32)> {
        let judge = Judge::<S, COUNT>::new(simd, part, self.min_leaf);
        let (mut best, mut rank, mut tried) = (None, 0, 0);
        while let Some(field) = columns.draw(tried, rank > 0) {
            let words = planes.column(field, part.run);
            let key = match words.len() {
                1 => self.by_pairs::<S, COUNT, 1>(words, field, judge),
                _ if field.cuts == 1 => self.by_cuts(words, field, judge),
                2 => self.by_pairs::<S, COUNT, 2>(words, field, judge),
                3 => self.by_pairs::<S, COUNT, 3>(words, field, judge),
                _ if field.cuts <= 5 => self.by_cuts(words, field, judge),
                4 => self.by_pairs::<S, COUNT, 4>(words, field, judge),
                _ => self.by_histogram(words, field, judge),
            };
            // Between columns, a tie goes to the one that was drawn first.
            let new_rank = (key >> 8) + u32::from(key > 0);
            best = std::hint::select_unpredictable(new_rank > rank, Some((field, !key & 0xFF)), best);
            (rank, tried) = (rank.max(new_rank), tried + 1);
        }
        best
    }

    /// Each row's bin is a candidate. Lanes past the last row repeat a real split at a higher bin, or are no split.
    #[inline(always)]
    fn by_pairs<S: Instructions, const COUNT: bool, const VECTORS: usize>(
        &self,
        words: &[Words],
        field: Field,
        judge: Judge<S, COUNT>,
    ) -> Key {
        let simd = judge.simd;
        let mut bins = [[0; LANES]; VECTORS];
        for (bins, &words) in bins.iter_mut().zip(words) {
            *bins = field.bins(simd, words).words();
        }
        let mut lefts = [[simd.all(0); 3]; VECTORS];
        let rows = bins.as_flattened().iter().zip(self.weights.as_flattened()).zip(self.cases.as_flattened());
        for ((&bin, &weight), &case) in rows.take(judge.part.run.rows) {
            for ([weights, cases, rows], &bins) in lefts.iter_mut().zip(&bins) {
                let is_left = simd.all(bin).at_most(simd.load(bins));
                *weights = weights.add(simd.all(weight).only(is_left));
                *cases = cases.add(simd.all(case).only(is_left));
                *rows = rows.add(simd.all(1).only(is_left));
            }
        }
        let mut best = simd.all(0);
        for (left, bins) in lefts.into_iter().zip(bins) {
            best = best.max(judge.keys(left, simd.load(bins)));
        }
        best.highest()
    }

    #[inline(always)]
    fn by_cuts<S: Instructions, const COUNT: bool>(
        &self,
        words: &[Words],
        field: Field,
        judge: Judge<S, COUNT>,
    ) -> Key {
        let simd = judge.simd;
        let mut best = simd.all(0);
        for bin in 0..field.cuts {
            let [mut weights, mut cases, mut rows] = [simd.all(0); 3];
            for ((&words, &weight), &case) in words.iter().zip(&self.weights).zip(&self.cases) {
                let is_left = field.bins(simd, words).at_most(simd.all(bin));
                weights = weights.add(simd.load(weight).only(is_left));
                cases = cases.add(simd.load(case).only(is_left));
                rows = rows.add(simd.all(1).only(simd.all(1).at_most(simd.load(weight).only(is_left))));
            }
            best = best
                .max(judge.keys([simd.all(weights.sum()), simd.all(cases.sum()), simd.all(rows.sum())], simd.all(bin)));
        }
        best.words()[0]
    }

    #[inline(always)]
    fn by_histogram<S: Instructions, const COUNT: bool>(
        &mut self,
        words: &[Words],
        field: Field,
        judge: Judge<S, COUNT>,
    ) -> Key {
        let simd = judge.simd;
        // Vectors find a batch of places, so that each row then takes only two loads and an add.
        const BATCH: usize = 16;
        let mut places = [[0; LANES]; BATCH];
        let weights = self.weights.as_flattened()[..judge.part.run.rows].chunks(BATCH * LANES);
        for ((words, cases), weights) in words.chunks(BATCH).zip(self.cases.chunks(BATCH)).zip(weights) {
            for ((places, &words), &cases) in places.iter_mut().zip(words).zip(cases) {
                *places = field
                    .bins(simd, words)
                    .add(simd.all(BINS as u32).only(simd.all(1).at_most(simd.load(cases))))
                    .words();
            }
            for (&place, &weight) in places.as_flattened().iter().zip(weights) {
                self.histogram[place as usize % (2 * BINS)] += u64::from(weight) | u64::from(COUNT) << 32;
            }
        }
        let (others, cases) = self.histogram.as_chunks_mut().0.split_at_mut(BINS / LANES);
        let (mut best, mut before, mut bins) = (simd.all(0), [simd.all(0); 3], simd.load(COUNTING));
        for (others, cases) in others.iter_mut().zip(cases).take(field.cuts as usize / LANES + 1) {
            let ([others, other_rows], [cases, case_rows]) =
                (simd.halves(std::mem::take(others)), simd.halves(std::mem::take(cases)));
            let mut left = [others.add(cases), cases, other_rows.add(case_rows)];
            for (left, before) in left.iter_mut().zip(&mut before) {
                let within = left.running_sum();
                (*left, *before) = (within.add(*before), within.last().add(*before));
            }
            best = best.max(judge.keys(left, bins));
            bins = bins.add(simd.all(LANES as u32));
        }
        best.highest()
    }

    /// Notes each row's side. Returns the two sides, and the lowest bin on the right.
    #[inline(always)]
    fn divide<S: Instructions>(
        &mut self,
        simd: S,
        words: &[Words],
        field: Field,
        bin: u32,
        part: Part,
    ) -> ([Part; 2], u32) {
        let ([mut weights, mut cases, mut nearest], mut rows) = ([simd.all(0); 3], 0);
        self.sides.resize(self.sides.len().max(words.len()), 0);
        for (((&words, &weight), &case), side) in words.iter().zip(&self.weights).zip(&self.cases).zip(&mut self.sides)
        {
            let (bins, is_row) = (field.bins(simd, words), simd.all(1).at_most(simd.load(weight)));
            let is_left = bins.at_most(simd.all(bin));
            weights = weights.add(simd.load(weight).only(is_left));
            cases = cases.add(simd.load(case).only(is_left));
            nearest = nearest.max(simd.all(256).sub(bins).only(simd.all(bin + 1).at_most(bins)).only(is_row));
            *side = S::Integers::bits(is_left) & S::Integers::bits(is_row);
            rows += side.count_ones() as usize;
        }
        let left = Part { run: Run { rows, ..part.run }, weight: weights.sum(), cases: cases.sum() };
        let run = Run { start: part.run.start + rows, rows: part.run.rows - rows };
        (
            [left, Part { run, weight: part.weight - left.weight, cases: part.cases - left.cases }],
            256 - nearest.highest(),
        )
    }
}
