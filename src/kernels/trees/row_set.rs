//! Sets of rows as bits, with which one instruction takes hundreds of rows through a split.
//! fixedbitset keeps each set on the heap, and chooses its instructions when it is compiled.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m512, _CMP_GT_OQ};
use std::ops::{BitAnd, BitOr, Not};

#[cfg(target_arch = "x86_64")]
use {bytemuck::cast, pulp::x86::V4};

use crate::kernels::dispatch;
#[cfg(target_arch = "x86_64")]
use crate::kernels::{level::avx512, vectorized};

/// The rows that a set can hold.
pub const ROWS: usize = 512;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct RowSet([u32; ROWS / 32]);

impl RowSet {
    pub const ALL: Self = Self([u32::MAX; ROWS / 32]);

    /// The rows with a count of zero, a set for each block of rows.
    pub fn of_zeros(counts: &[u8]) -> Vec<Self> {
        let word = |counts: &[u8]| (0..).zip(counts).fold(0, |word, (bit, &count)| word | u32::from(count == 0) << bit);
        let mut sets = vec![Self::default(); counts.len().div_ceil(ROWS)];
        dispatch!(|_| for (bits, counts) in sets.iter_mut().flat_map(|set| &mut set.0).zip(counts.chunks(32)) {
            *bits = word(counts);
        });
        sets
    }

    #[inline(always)]
    fn insert_if(&mut self, row: usize, condition: bool) {
        self.0[row / 32] |= u32::from(condition) << (row % 32);
    }

    /// Copies the values of its rows.
    pub fn copy(&self, from: &[f32; ROWS], to: &mut [f32; ROWS]) {
        dispatch!(|_| {
            for ((to, from), bits) in to.as_chunks_mut::<32>().0.iter_mut().zip(from.as_chunks::<32>().0).zip(self.0) {
                *to = std::array::from_fn(|lane| if bits & 1 << lane != 0 { from[lane] } else { to[lane] });
            }
        });
    }
}

impl BitAnd for RowSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for RowSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for RowSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word]))
    }
}

/// For each of the rising thresholds, finds the rows whose value is above it.
pub fn rows_above(values: &[f32; ROWS], thresholds: &[f32], sets: &mut [RowSet]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = avx512() {
        return vectorized!(cpu, rows_above_avx512(cpu, values, thresholds, sets));
    }
    sets.fill(RowSet::default());
    for (row, &value) in values.iter().enumerate() {
        let passed = thresholds.partition_point(|&threshold| value > threshold);
        sets[passed.saturating_sub(1)].insert_if(row, passed > 0);
    }
    for higher in (1..sets.len()).rev() {
        sets[higher - 1] = sets[higher - 1] | sets[higher];
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn rows_above_avx512(cpu: V4, values: &[f32; ROWS], thresholds: &[f32], sets: &mut [RowSet]) {
    for (word, &values) in values.as_chunks::<32>().0.iter().enumerate() {
        let [low, high]: [__m512; 2] = cast(values);
        for (set, &threshold) in sets.iter_mut().zip(thresholds) {
            let threshold = cpu.avx512f._mm512_set1_ps(threshold);
            let low = cpu.avx512f._mm512_cmp_ps_mask::<_CMP_GT_OQ>(low, threshold);
            let high = cpu.avx512f._mm512_cmp_ps_mask::<_CMP_GT_OQ>(high, threshold);
            set.0[word] = cast([low, high]);
        }
    }
}

/// Turns disjoint sets into the binary digits of the number of each row's set, lowest first. It
/// overwrites the sets, of which there are a multiple of eight.
#[inline(always)]
fn digits_of(mut sets: &mut [RowSet], digits: &mut [RowSet]) {
    for digits in digits.chunks_mut(3) {
        let (groups, mut three) = (sets.len().div_ceil(8), [RowSet::default(); 3]);
        for group in 0..groups {
            let eight = &sets[8 * group..][..8];
            let (second, third, fourth) = (eight[2] | eight[3], eight[4] | eight[5], eight[6] | eight[7]);
            three[0] = three[0] | eight[1] | eight[3] | eight[5] | eight[7];
            three[1] = three[1] | second | fourth;
            three[2] = three[2] | third | fourth;
            sets[group] = eight[0] | eight[1] | second | third | fourth;
        }
        digits.iter_mut().zip(three).for_each(|(digit, set)| *digit = set);
        sets = &mut sets[..groups.next_multiple_of(8)];
        sets[groups..].fill(RowSet::default());
    }
}

/// Spells out each row's number from its binary digits.
#[inline(always)]
pub fn numbers_of(digits: &[RowSet], numbers: &mut [u16; ROWS]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = avx512() {
        return vectorized!(cpu, numbers_of_avx512(cpu, digits, numbers));
    }
    for (half, numbers) in numbers.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        *numbers = digits.iter().rev().fold([0; 16], |number, digit| {
            let bits = (digit.0[half / 2] >> (half % 2 * 16)) as u16;
            std::array::from_fn(|lane| 2 * number[lane] + u16::from(bits & 1 << lane != 0))
        });
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn numbers_of_avx512(cpu: V4, digits: &[RowSet], numbers: &mut [u16; ROWS]) {
    let (mut sums, mut worth) = ([cpu.avx512f._mm512_setzero_si512(); ROWS / 32], cpu.avx512f._mm512_set1_epi16(1));
    for digit in digits {
        for (sum, &bits) in sums.iter_mut().zip(&digit.0) {
            *sum = cpu.avx512bw._mm512_mask_add_epi16(*sum, bits, *sum, worth);
        }
        worth = cpu.avx512bw._mm512_add_epi16(worth, worth);
    }
    *numbers = cast(sums);
}

/// A split of the rows at its own place in a list of sets: where to find its condition, and where to put each side.
#[derive(Clone, Copy)]
pub struct Fork {
    pub condition: u32,
    pub left: u16,
    pub right: u16,
}

/// Takes all rows through the forks. The sets after those of the forks are leaves, whose numbers' digits it gives.
pub fn descend(forks: &[Fork], conditions: &[RowSet], sets: &mut [RowSet], digits: &mut [RowSet]) {
    dispatch!(|_| {
        let end = forks.len() + (forks.len() + 1).next_multiple_of(8);
        sets[end - 8..end].fill(RowSet::default());
        sets[0] = RowSet::ALL;
        for (place, fork) in forks.iter().enumerate() {
            let (rows, above) = (sets[place], conditions[fork.condition as usize]);
            sets[usize::from(fork.left)] = rows & !above;
            sets[usize::from(fork.right)] = rows & above;
        }
        digits_of(&mut sets[forks.len()..end], digits);
    });
}
