//! Sums of gradients by node and bin, for all the nodes of one level at once.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::hint::select_unpredictable;

use super::BINS;
use super::gradient::Pair;
use crate::kernels::dispatch;
#[cfg(target_arch = "x86_64")]
use crate::kernels::{Level, level};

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
        let done = self.choose_wide(nodes, pairs, first, &wanted);
        let mut length = self.length;
        for row in done..self.rows {
            let place = usize::from(nodes[row].wrapping_sub(first)).min(wanted.len() - 1);
            self.entries[length] = ((place / 2) << 16 | row) as u32;
            self.pairs[length] = pairs[row];
            length += usize::from(wanted[place] & (pairs[row] != 0));
        }
        self.length = length;
    }

    /// Does as many of the rows as vector instructions can, and returns how many that is.
    fn choose_wide(&mut self, nodes: &[u16], pairs: &[Pair], first: u16, wanted: &[bool]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if level() == Level::Avx512 && self.slots <= 32 {
            let wanted = wanted.iter().rev().fold(0, |bits, &wanted| bits << 1 | u64::from(wanted));
            // SAFETY: the level says that the processor has these instructions.
            return unsafe { self.choose_avx512(nodes, pairs, first, wanted) };
        }
        let _ = (nodes, pairs, first, wanted);
        0
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,popcnt")]
    fn choose_avx512(&mut self, nodes: &[u16], pairs: &[Pair], first: u16, wanted: u64) -> usize {
        let all = _mm512_set1_epi32;
        let mut rows = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        let (entries, chosen, mut length) = (self.entries.as_mut_ptr(), self.pairs.as_mut_ptr(), 0);
        for (&nodes, &pairs) in nodes.as_chunks::<16>().0.iter().zip(pairs.as_chunks::<16>().0) {
            let place = _mm512_sub_epi32(_mm512_cvtepu16_epi32(bytemuck::cast(nodes)), all(first.into()));
            let bit = _mm512_or_si512(
                _mm512_srlv_epi32(all(wanted as i32), place),
                _mm512_srlv_epi32(all((wanted >> 32) as i32), _mm512_sub_epi32(place, all(32))),
            );
            let [low, high]: [__m512i; 2] = bytemuck::cast(pairs);
            let adds =
                _mm512_kunpackb(_mm512_test_epi64_mask(high, high).into(), _mm512_test_epi64_mask(low, low).into());
            let keep = _mm512_mask_test_epi32_mask(adds, bit, all(1));
            let entry = _mm512_or_si512(_mm512_slli_epi32::<16>(_mm512_srli_epi32::<1>(place)), rows);
            let middle = length + (keep as u8).count_ones() as usize;
            // SAFETY: `length` is at most the number of rows done, and both lists have room for all rows and 16 more.
            unsafe {
                _mm512_storeu_si512(entries.add(length).cast(), _mm512_maskz_compress_epi32(keep, entry));
                _mm512_storeu_si512(chosen.add(length).cast(), _mm512_maskz_compress_epi64(keep as u8, low));
                _mm512_storeu_si512(chosen.add(middle).cast(), _mm512_maskz_compress_epi64((keep >> 8) as u8, high));
            }
            length += keep.count_ones() as usize;
            rows = _mm512_add_epi32(rows, all(16));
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
            _ => self.accumulate_width::<WIDEST>(columns, histograms),
        }
    }

    #[inline(never)]
    fn accumulate_width<const WIDTH: usize>(&self, columns: &[&[u8]], histograms: &mut [Histogram]) {
        let columns: [&[u8]; WIDTH] = std::array::from_fn(|column| &columns[column][..self.rows]);
        let slots = &mut histograms.as_chunks_mut::<WIDTH>().0[..self.slots];
        for (&entry, &pair) in self.entries[..self.length].iter().zip(&self.pairs) {
            // SAFETY: `choose` writes only slots below `self.slots` and rows below `self.rows`.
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
