//! The same operations with AVX-512. pulp's proof makes its intrinsics safe, but for those that take a pointer.

use std::arch::x86_64::__m512i;

use bytemuck::cast;
use pulp::core_arch::x86::Avx512f;
use pulp::x86::V4;

use super::{COUNTING, Instructions, Integers, LANES, Words};

#[derive(Clone, Copy)]
pub struct Avx512(Avx512f, __m512i);

impl Instructions for V4 {
    type Integers = Avx512;

    inlined! {
        fn load(self, words: Words) -> Avx512 = Avx512(self.avx512f, cast(words));
        fn all(self, word: u32) -> Avx512 = Avx512(self.avx512f, self.avx512f._mm512_set1_epi32(word as i32));
    }

    #[inline(always)]
    fn halves(self, values: [u64; LANES]) -> [Avx512; 2] {
        let (simd, [first, second]) = (self.avx512f, cast::<_, [__m512i; 2]>(values));
        let even = self.load(COUNTING).add(self.load(COUNTING));
        let odd = even.add(self.all(1));
        [
            Avx512(simd, simd._mm512_permutex2var_epi32(first, even.1, second)),
            Avx512(simd, simd._mm512_permutex2var_epi32(first, odd.1, second)),
        ]
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "a whole vector would overwrite the other side, and a masked store takes a pointer")]
    fn partition(self, from: &[Words], sides: &[u16], lefts: usize, to: &mut [u32]) {
        let mut places = [0, lefts.min(to.len())];
        for (&words, &side) in from.iter().zip(sides) {
            for (place, chosen) in places.iter_mut().zip([side, !side]) {
                let count = (chosen.count_ones() as usize).min(to.len() - *place);
                let packed = self.avx512f._mm512_maskz_compress_epi32(chosen, cast(words));
                let written = ((1_u32 << count) - 1) as u16;
                // SAFETY: only `count` words are written, and whatever the arguments, `to` has that many from `place`.
                unsafe { self.avx512f._mm512_mask_storeu_epi32(to.as_mut_ptr().add(*place).cast(), written, packed) };
                *place += count;
            }
        }
    }
}

impl Integers for Avx512 {
    type Mask = u16;

    inlined! {
        fn words(self) -> Words = cast(self.1);
        fn add(self, other: Self) -> Self = Self(self.0, self.0._mm512_add_epi32(self.1, other.1));
        fn sub(self, other: Self) -> Self = Self(self.0, self.0._mm512_sub_epi32(self.1, other.1));
        fn and(self, other: Self) -> Self = Self(self.0, self.0._mm512_and_si512(self.1, other.1));
        fn max(self, other: Self) -> Self = Self(self.0, self.0._mm512_max_epu32(self.1, other.1));
        fn shift_right(self, bits: u32) -> Self =
            Self(self.0, self.0._mm512_srlv_epi32(self.1, self.0._mm512_set1_epi32(bits as i32)));
        fn at_most(self, other: Self) -> u16 = self.0._mm512_cmple_epu32_mask(self.1, other.1);
        fn bits(mask: u16) -> u16 = mask;
        fn only(self, mask: u16) -> Self = Self(self.0, self.0._mm512_maskz_mov_epi32(mask, self.1));
        fn sum(self) -> u32 = self.0._mm512_reduce_add_epi32(self.1) as u32;
        fn highest(self) -> u32 = self.0._mm512_reduce_max_epu32(self.1);
        fn last(self) -> Self = Self(self.0, self.0._mm512_permutexvar_epi32(self.0._mm512_set1_epi32(15), self.1));
    }

    #[inline(always)]
    fn running_sum(self) -> Self {
        let (simd, zero) = (self.0, self.0._mm512_set1_epi32(0));
        let sum = self.add(Self(simd, simd._mm512_alignr_epi32::<15>(self.1, zero)));
        let sum = sum.add(Self(simd, simd._mm512_alignr_epi32::<14>(sum.1, zero)));
        let sum = sum.add(Self(simd, simd._mm512_alignr_epi32::<12>(sum.1, zero)));
        sum.add(Self(simd, simd._mm512_alignr_epi32::<8>(sum.1, zero)))
    }

    #[inline(always)]
    fn gain(Self(simd, cases): Self, left: Self, right: Self, share: f32) -> Self {
        let (left, right) = (simd._mm512_cvtepi32_ps(left.1), simd._mm512_cvtepi32_ps(right.1));
        let expected = simd._mm512_mul_ps(left, simd._mm512_set1_ps(share));
        let excess = simd._mm512_sub_ps(simd._mm512_cvtepi32_ps(cases), expected);
        Self(simd, cast(simd._mm512_div_ps(simd._mm512_mul_ps(excess, excess), simd._mm512_mul_ps(left, right))))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Portable;
    use super::*;
    use crate::kernels::{Dice, Seed};

    /// Words on both sides of `to`, which must stay as they are.
    const FENCE: [u32; LANES] = [u32::MAX; LANES];

    fn partitioned(simd: impl Instructions, sides: &[u16], lefts: usize, rows: usize) -> Vec<u32> {
        let from: Vec<u32> = (0..(sides.len() * LANES) as u32).collect();
        let mut to = vec![u32::MAX; rows + 2 * LANES];
        simd.partition(from.as_chunks().0, sides, lefts, &mut to[LANES..][..rows]);
        assert!(to.starts_with(&FENCE) && to.ends_with(&FENCE));
        to[LANES..][..rows].to_vec()
    }

    #[test]
    fn the_masked_store_equals_its_twin_and_stays_in_bounds() {
        let mut dice = Dice::new(Seed(1));
        for (rows, chance) in (0..70_usize).flat_map(|rows| (0..=4).map(move |chance| (rows, chance))) {
            let (left, right): (Vec<u32>, Vec<u32>) = (0..rows as u32).partition(|_| dice.below(4) < chance);
            let mut sides = vec![0; rows.div_ceil(LANES)];
            left.iter().for_each(|&row| sides[row as usize / LANES] |= 1 << (row as usize % LANES));
            let expected = [&left[..], &right].concat();
            assert_eq!(partitioned(Portable, &sides, left.len(), rows), expected);
            if let Some(cpu) = V4::try_new() {
                assert_eq!(partitioned(cpu, &sides, left.len(), rows), expected);
                // With a wrong count or too little room, only the fences are checked.
                partitioned(cpu, &sides, dice.below(2 * rows + 1), dice.below(rows + 1));
            }
        }
    }
}
