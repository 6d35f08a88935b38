//! Sets of rows as bits, with which one instruction takes hundreds of rows through a split.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Not};

use crate::kernels::dispatch;
#[cfg(target_arch = "x86_64")]
use crate::kernels::{Level, level};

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
    if level() == Level::Avx512 {
        // SAFETY: the level says that the processor has these instructions.
        return unsafe { rows_above_avx512(values, thresholds, sets) };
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
#[target_feature(enable = "avx512f,avx512bw")]
fn rows_above_avx512(values: &[f32; ROWS], thresholds: &[f32], sets: &mut [RowSet]) {
    for (word, &values) in values.as_chunks::<32>().0.iter().enumerate() {
        let [low, high]: [__m512; 2] = bytemuck::cast(values);
        for (set, &threshold) in sets.iter_mut().zip(thresholds) {
            let above = |values| _mm512_cmp_ps_mask::<_CMP_GT_OQ>(values, _mm512_set1_ps(threshold));
            set.0[word] = _mm512_kunpackw(above(high).into(), above(low).into());
        }
    }
}

/// Turns disjoint sets into the binary digits of the number of each row's set, lowest first. It
/// overwrites the sets, of which there are a multiple of eight.
#[inline(always)]
pub fn digits_of(mut sets: &mut [RowSet], digits: &mut [RowSet]) {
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
    if level() == Level::Avx512 {
        // SAFETY: the level says that the processor has these instructions.
        return unsafe { numbers_of_avx512(digits, numbers) };
    }
    for (half, numbers) in numbers.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        *numbers = digits.iter().rev().fold([0; 16], |number, digit| {
            let bits = (digit.0[half / 2] >> (half % 2 * 16)) as u16;
            std::array::from_fn(|lane| 2 * number[lane] + u16::from(bits & 1 << lane != 0))
        });
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw")]
fn numbers_of_avx512(digits: &[RowSet], numbers: &mut [u16; ROWS]) {
    let (mut sums, mut worth) = ([_mm512_setzero_si512(); ROWS / 32], _mm512_set1_epi16(1));
    for digit in digits {
        for (sum, &bits) in sums.iter_mut().zip(&digit.0) {
            *sum = _mm512_mask_add_epi16(*sum, bits, *sum, worth);
        }
        worth = _mm512_add_epi16(worth, worth);
    }
    *numbers = bytemuck::cast(sums);
}

/// Adds to each row's sum the value with the row's number.
pub fn add_values(sums: &mut [f32], numbers: &[u16], values: &[f32]) {
    let done = add_values_wide(sums, numbers, values);
    for (sum, &number) in sums[done..].iter_mut().zip(&numbers[done..]) {
        *sum += values[usize::from(number)];
    }
}

/// Does as many of the rows as vector instructions can, and returns how many that is.
fn add_values_wide(sums: &mut [f32], numbers: &[u16], values: &[f32]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if level() == Level::Avx512 && values.len() <= 512 {
        // SAFETY: the level says that the processor has these instructions.
        unsafe {
            match values.len() {
                ..=32 => add_values_avx512::<1>(sums, numbers, values),
                33..=64 => add_values_avx512::<2>(sums, numbers, values),
                65..=128 => add_values_avx512::<4>(sums, numbers, values),
                129..=256 => add_values_avx512::<8>(sums, numbers, values),
                _ => add_values_avx512::<16>(sums, numbers, values),
            }
        }
        return sums.len() / 16 * 16;
    }
    let _ = (sums, numbers, values);
    0
}

/// Looks the values up by permutes, a page of 32 at a time, which is faster than a gather.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
fn add_values_avx512<const PAGES: usize>(sums: &mut [f32], numbers: &[u16], values: &[f32]) {
    let mut pages = [[_mm512_setzero_ps(); 2]; PAGES];
    bytemuck::cast_slice_mut(&mut pages)[..values.len()].copy_from_slice(values);
    for (sums, &numbers) in sums.as_chunks_mut::<16>().0.iter_mut().zip(numbers.as_chunks::<16>().0) {
        let numbers = _mm512_cvtepu16_epi32(bytemuck::cast(numbers));
        let mut found = [_mm512_setzero_ps(); PAGES];
        for page in 0..PAGES {
            found[page] = _mm512_permutex2var_ps(pages[page][0], numbers, pages[page][1]);
        }
        for bit in 0..PAGES.ilog2() {
            let odd = _mm512_test_epi32_mask(numbers, _mm512_set1_epi32(32 << bit));
            for page in 0..PAGES >> (bit + 1) {
                found[page] = _mm512_mask_blend_ps(odd, found[2 * page], found[2 * page + 1]);
            }
        }
        *sums = bytemuck::cast(_mm512_add_ps(bytemuck::cast(*sums), found[0]));
    }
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
