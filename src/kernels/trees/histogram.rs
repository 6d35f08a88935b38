//! Sums of gradients by node and bin, for all the nodes of one level at once.

use std::hint::select_unpredictable;

use super::BINS;
use super::gradient::Pair;
use crate::kernels::dispatch;
#[cfg(target_arch = "x86_64")]
use crate::kernels::{level::avx512, vectorized};

/// The most rows that are handled together, so that a row's number fits 16 bits and their state fits the cache.
pub const BLOCK: usize = 1 << 14;

/// The most columns that `Selection::accumulate` takes.
pub const WIDEST: usize = 6;

pub type Histogram = [Pair; BINS];

/// The rows of one block that a level's histograms need.
pub struct Selection {
    /// The slot of the row's histograms in the high half, and the row in the low half.
    entries: Vec<u32>,
    pairs: Vec<Pair>,
    length: usize,
    rows: usize,
    slots: usize,
}

impl Selection {
    pub fn new(rows: usize) -> Self {
        assert!(rows <= BLOCK);
        Self { entries: vec![0; rows + 16], pairs: vec![0; rows + 16], length: 0, rows, slots: 0 }
    }

    /// Slot `s` takes the rows of node `first + 2 * s + sides[s]`. Rows that would add nothing are left out.
    pub fn choose(&mut self, nodes: &[u16], pairs: &[Pair], first: u16, sides: &[bool]) {
        assert!(nodes.len() == self.rows && pairs.len() == self.rows);
        (self.length, self.slots) = (0, sides.len());
        let mut wanted = vec![false; 2 * sides.len() + 1];
        for (slot, &side) in sides.iter().enumerate() {
            wanted[2 * slot + usize::from(side)] = true;
        }
        let done = 0;
        #[cfg(target_arch = "x86_64")]
        let done = match avx512() {
            Some(cpu) if self.slots <= 32 => vectorized!(cpu, self.choose_avx512(cpu, nodes, pairs, first, &wanted)),
            _ => done,
        };
        let (entries, chosen, mut length) = (&mut self.entries[..], &mut self.pairs[..], self.length);
        for (row, (&node, &pair)) in (done..).zip(nodes[done..].iter().zip(&pairs[done..])) {
            let place = usize::from(node.wrapping_sub(first)).min(wanted.len() - 1);
            entries[length] = ((place / 2) << 16 | row) as u32;
            chosen[length] = pair;
            length += usize::from(wanted[place] & (pair != 0));
        }
        self.length = length;
    }

    /// Does the rows that fill whole vectors, and returns how many that is.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn choose_avx512(
        &mut self,
        cpu: pulp::x86::V4,
        nodes: &[u16],
        pairs: &[Pair],
        first: u16,
        wanted: &[bool],
    ) -> usize {
        use bytemuck::cast;
        let wanted = wanted.iter().rev().fold(0, |bits, &wanted| bits << 1 | u64::from(wanted));
        let [first, wanted_low, wanted_high, one, sixteen, half] =
            [first.into(), wanted as u32, (wanted >> 32) as u32, 1, 16, 32].map(|word| cast([word; 16]));
        let (simd, mut rows) = (cpu.avx512f, cast(super::integers::COUNTING));
        let (entries, chosen, mut length) = (&mut self.entries[..], &mut self.pairs[..], 0);
        for (&nodes, &pairs) in nodes.as_chunks::<16>().0.iter().zip(pairs.as_chunks::<16>().0) {
            let place = simd._mm512_sub_epi32(simd._mm512_cvtepu16_epi32(cast(nodes)), first);
            let bit = simd._mm512_or_si512(
                simd._mm512_srlv_epi32(wanted_low, place),
                simd._mm512_srlv_epi32(wanted_high, simd._mm512_sub_epi32(place, half)),
            );
            let [low, high]: [_; 2] = cast(pairs);
            let (low_adds, high_adds) =
                (simd._mm512_test_epi64_mask(low, low), simd._mm512_test_epi64_mask(high, high));
            let adds = simd._mm512_kunpackb(high_adds.into(), low_adds.into());
            let keep = simd._mm512_mask_test_epi32_mask(adds, bit, one);
            let entry = simd._mm512_or_si512(simd._mm512_slli_epi32::<16>(simd._mm512_srli_epi32::<1>(place)), rows);
            let entry: [u32; 16] = cast(simd._mm512_maskz_compress_epi32(keep, entry));
            let low: [Pair; 8] = cast(simd._mm512_maskz_compress_epi64(keep as u8, low));
            let high: [Pair; 8] = cast(simd._mm512_maskz_compress_epi64((keep >> 8) as u8, high));
            entries[length..length + 16].copy_from_slice(&entry);
            let chosen = &mut chosen[length..length + 16];
            chosen[..8].copy_from_slice(&low);
            chosen[(keep as u8).count_ones() as usize..][..8].copy_from_slice(&high);
            length += keep.count_ones() as usize;
            rows = simd._mm512_add_epi32(rows, sixteen);
        }
        self.length = length;
        self.rows / 16 * 16
    }

    /// Adds each row to the histograms of its slot, which has one for each column.
    pub fn accumulate(&self, columns: &[&[u8]], histograms: &mut [Histogram]) {
        match columns.len() {
            1 => self.accumulate_width::<1>(columns, histograms),
            2 => self.accumulate_width::<2>(columns, histograms),
            3 => self.accumulate_width::<3>(columns, histograms),
            4 => self.accumulate_width::<4>(columns, histograms),
            5 => self.accumulate_width::<5>(columns, histograms),
            WIDEST => self.accumulate_width::<WIDEST>(columns, histograms),
            width => panic!("{width} columns cannot be summed in one pass"),
        }
    }

    #[inline(never)]
    #[expect(unsafe_code, reason = "two checks a row cost a twentieth of the time, and a third for one column")]
    fn accumulate_width<const WIDTH: usize>(&self, columns: &[&[u8]], histograms: &mut [Histogram]) {
        let columns: [&[u8]; WIDTH] = std::array::from_fn(|column| &columns[column][..self.rows]);
        let slots = &mut histograms.as_chunks_mut::<WIDTH>().0[..self.slots];
        for (&entry, &pair) in self.entries[..self.length].iter().zip(&self.pairs) {
            // SAFETY: only `choose` writes entries, and it keeps slots below `self.slots` and rows below `self.rows`.
            let (slot, bins) = unsafe {
                let row = entry as u16 as usize;
                (slots.get_unchecked_mut(entry as usize >> 16), columns.map(|column| *column.get_unchecked(row)))
            };
            for (histogram, bin) in slot.iter_mut().zip(bins) {
                histogram[usize::from(bin)] = histogram[usize::from(bin)].wrapping_add(pair);
            }
        }
    }
}

/// Moves the rows of `parent` to `left`, or to the node after it where their code is above `bin`.
/// With no parent, every row moves, to the children that it has in a full tree.
pub fn route(nodes: &mut [u16], codes: &[u8], bin: u8, parent_and_left: Option<(u16, u16)>) {
    dispatch!(|_| {
        // A copy of what the closure borrows, or the compiler would load it again for each row.
        let (rows, bin) = (nodes.iter_mut().zip(codes), bin);
        if let Some((parent, left)) = parent_and_left {
            for (node, &code) in rows {
                *node = select_unpredictable(*node == parent, left + u16::from(code > bin), *node);
            }
        } else {
            for (node, &code) in rows {
                *node = 2 * *node + 1 + u16::from(code > bin);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::{Dice, Seed};

    /// What `choose` and `accumulate` do together, with every index checked.
    fn twin(nodes: &[u16], pairs: &[Pair], first: u16, sides: &[bool], columns: &[&[u8]]) -> Vec<Histogram> {
        let histogram = |node: usize, column: &[u8]| {
            let mut sums: Histogram = [0; BINS];
            for row in (0..nodes.len()).filter(|&row| usize::from(nodes[row]) == node) {
                sums[usize::from(column[row])] = sums[usize::from(column[row])].wrapping_add(pairs[row]);
            }
            sums
        };
        let wanted = sides.iter().enumerate().map(|(slot, &side)| usize::from(first) + 2 * slot + usize::from(side));
        wanted.flat_map(|node| columns.iter().map(move |column| histogram(node, column))).collect()
    }

    /// Some rows lie in nodes before and after the level, and past 32 slots no vector instruction chooses.
    #[test]
    fn the_unchecked_sums_equal_their_twin() {
        let mut dice = Dice::new(Seed(1));
        for rows in [0, 1, 15, 16, 17, 1000, BLOCK] {
            let mut selection = Selection::new(rows);
            for (slots, width) in [(70, 1), (33, 2), (32, 3), (17, 4), (1, 5), (4, WIDEST), (0, 1)] {
                let nodes: Vec<u16> = (0..rows).map(|_| dice.below(2 * slots + 80) as u16).collect();
                let pairs: Vec<Pair> = (0..rows).map(|_| (dice.below(usize::MAX) * dice.below(2)) as Pair).collect();
                let sides: Vec<bool> = (0..slots).map(|_| dice.below(2) == 1).collect();
                let codes: Vec<u8> = (0..rows * width).map(|_| dice.below(BINS) as u8).collect();
                let columns: Vec<&[u8]> = (0..width).map(|column| &codes[column * rows..][..rows]).collect();
                let mut found = vec![[0; BINS]; slots * width];
                selection.choose(&nodes, &pairs, 39, &sides);
                selection.accumulate(&columns, &mut found);
                assert!(found == twin(&nodes, &pairs, 39, &sides, &columns), "{rows} rows in {slots} slots");
            }
        }
    }
}
