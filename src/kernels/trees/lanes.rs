//! Sixteen integers at a time. `Plain` says what each operation means, and `Avx512` is its fast twin.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use bytemuck::cast;

pub const LANES: usize = 16;

pub type Words = [u32; LANES];

pub trait Lanes: Copy {
    /// Which lanes are chosen.
    type Mask: Copy;

    fn load(words: Words) -> Self;
    fn words(self) -> Words;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    fn at_most(self, other: Self) -> Self::Mask;
    fn bits(mask: Self::Mask) -> u16;
    /// Zeroes the lanes that are not chosen.
    fn only(self, mask: Self::Mask) -> Self;
    fn sum(self) -> u32;
    fn highest(self) -> u32;
    /// Each lane plus all the lanes before it.
    fn running_sum(self) -> Self;
    /// The last lane, in every lane.
    fn last(self) -> Self;
    /// The low halves and the high halves.
    fn halves(values: [u64; LANES]) -> [Self; 2];
    /// The bits of the float `(cases - left * share)² / (left * right)`, which is in proportion to the fall in Gini impurity.
    fn gain(cases: Self, left: Self, right: Self, share: f32) -> Self;
    /// Copies the words with a set bit in `sides` to the start of `to`, and the others from place
    /// `lefts`, which is the number of set bits. Words past the length of `to` have no set bit.
    fn partition(from: &[Words], sides: &[u16], lefts: usize, to: &mut [u32]);

    #[inline(always)]
    fn all(word: u32) -> Self {
        Self::load([word; LANES])
    }

    #[inline(always)]
    fn counting() -> Self {
        Self::load([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }
}

/// `with_lanes!(L => body)` runs the body with the fastest `Lanes` as the type `L`.
macro_rules! with_lanes {
    ($lanes:ident => $body:expr) => {
        match $crate::kernels::level() {
            #[cfg(target_arch = "x86_64")]
            $crate::kernels::Level::Avx512 => {
                pulp::x86::V4::try_new().expect("the level was detected").vectorize($crate::kernels::once(
                    #[inline(always)]
                    || {
                        type $lanes = super::lanes::Avx512;
                        $body
                    },
                ))
            }
            _ => $crate::kernels::dispatch!(|_| {
                type $lanes = super::lanes::Plain;
                $body
            }),
        }
    };
}
pub(super) use with_lanes;

/// Defines each method in one line, inlined so that it takes its caller's instructions.
macro_rules! inlined {
    ($(fn $name:ident($($argument:tt)*) -> $result:ty = $body:expr;)*) => {
        $(#[inline(always)] fn $name($($argument)*) -> $result { $body })*
    };
}

#[derive(Clone, Copy)]
pub struct Plain(Words);

#[inline(always)]
fn each(mut word: impl FnMut(usize) -> u32) -> Plain {
    let mut words = [0; LANES];
    for (lane, place) in words.iter_mut().enumerate() {
        *place = word(lane);
    }
    Plain(words)
}

impl Lanes for Plain {
    type Mask = Self;

    inlined! {
        fn load(words: Words) -> Self = Self(words);
        fn words(self) -> Words = self.0;
        fn add(self, other: Self) -> Self = each(|lane| self.0[lane].wrapping_add(other.0[lane]));
        fn sub(self, other: Self) -> Self = each(|lane| self.0[lane].wrapping_sub(other.0[lane]));
        fn and(self, other: Self) -> Self = each(|lane| self.0[lane] & other.0[lane]);
        fn max(self, other: Self) -> Self = each(|lane| self.0[lane].max(other.0[lane]));
        fn shift_right(self, bits: u32) -> Self = each(|lane| self.0[lane] >> bits);
        fn at_most(self, other: Self) -> Self = each(|lane| if self.0[lane] <= other.0[lane] { !0 } else { 0 });
        fn bits(mask: Self) -> u16 = each(|lane| mask.0[lane] & 1 << lane).sum() as u16;
        fn only(self, mask: Self) -> Self = self.and(mask);
        fn sum(self) -> u32 = self.0.iter().fold(0, |sum, &word| sum.wrapping_add(word));
        fn highest(self) -> u32 = self.0.iter().fold(0, |most, &word| most.max(word));
        fn last(self) -> Self = Self::all(self.0[LANES - 1]);
        fn halves(values: [u64; LANES]) -> [Self; 2] =
            [each(|lane| values[lane] as u32), each(|lane| (values[lane] >> 32) as u32)];
    }

    #[inline(always)]
    fn running_sum(self) -> Self {
        let mut sum = 0_u32;
        each(|lane| {
            sum = sum.wrapping_add(self.0[lane]);
            sum
        })
    }

    #[inline(always)]
    fn gain(cases: Self, left: Self, right: Self, share: f32) -> Self {
        each(|lane| {
            let float = |lanes: Self| lanes.0[lane] as i32 as f32;
            let excess = float(cases) - float(left) * share;
            (excess * excess / (float(left) * float(right))).to_bits()
        })
    }

    #[inline(always)]
    fn partition(from: &[Words], sides: &[u16], lefts: usize, to: &mut [u32]) {
        let (mut left, mut right) = (0, lefts);
        for (words, &side) in from.as_flattened()[..to.len()].chunks(LANES).zip(sides) {
            for (lane, &word) in words.iter().enumerate() {
                let goes_left = side >> lane & 1 == 1;
                to[std::hint::select_unpredictable(goes_left, left, right)] = word;
                left += usize::from(goes_left);
                right += usize::from(!goes_left);
            }
        }
    }
}

/// Only `with_lanes!` names this type, and only once it has found the instructions.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Avx512(__m512i);

// SAFETY, for every block: the processor has AVX-512, as the type's comment says.
#[cfg(target_arch = "x86_64")]
impl Lanes for Avx512 {
    type Mask = u16;

    inlined! {
        fn load(words: Words) -> Self = Self(cast(words));
        fn words(self) -> Words = cast(self.0);
        fn all(word: u32) -> Self = unsafe { Self(_mm512_set1_epi32(word as i32)) };
        fn add(self, other: Self) -> Self = unsafe { Self(_mm512_add_epi32(self.0, other.0)) };
        fn sub(self, other: Self) -> Self = unsafe { Self(_mm512_sub_epi32(self.0, other.0)) };
        fn and(self, other: Self) -> Self = unsafe { Self(_mm512_and_si512(self.0, other.0)) };
        fn max(self, other: Self) -> Self = unsafe { Self(_mm512_max_epu32(self.0, other.0)) };
        fn shift_right(self, bits: u32) -> Self = unsafe { Self(_mm512_srlv_epi32(self.0, Self::all(bits).0)) };
        fn at_most(self, other: Self) -> u16 = unsafe { _mm512_cmple_epu32_mask(self.0, other.0) };
        fn bits(mask: u16) -> u16 = mask;
        fn only(self, mask: u16) -> Self = unsafe { Self(_mm512_maskz_mov_epi32(mask, self.0)) };
        fn sum(self) -> u32 = unsafe { _mm512_reduce_add_epi32(self.0) as u32 };
        fn highest(self) -> u32 = unsafe { _mm512_reduce_max_epu32(self.0) };
        fn last(self) -> Self = unsafe { Self(_mm512_permutexvar_epi32(Self::all(15).0, self.0)) };
    }

    #[inline(always)]
    fn running_sum(self) -> Self {
        let zero = Self::all(0).0;
        unsafe {
            let sum = self.add(Self(_mm512_alignr_epi32::<15>(self.0, zero)));
            let sum = sum.add(Self(_mm512_alignr_epi32::<14>(sum.0, zero)));
            let sum = sum.add(Self(_mm512_alignr_epi32::<12>(sum.0, zero)));
            sum.add(Self(_mm512_alignr_epi32::<8>(sum.0, zero)))
        }
    }

    #[inline(always)]
    fn halves(values: [u64; LANES]) -> [Self; 2] {
        let ([first, second], even): ([__m512i; 2], _) = (cast(values), Self::counting().add(Self::counting()));
        let odd = even.add(Self::all(1));
        unsafe {
            [
                Self(_mm512_permutex2var_epi32(first, even.0, second)),
                Self(_mm512_permutex2var_epi32(first, odd.0, second)),
            ]
        }
    }

    #[inline(always)]
    fn gain(cases: Self, left: Self, right: Self, share: f32) -> Self {
        unsafe {
            let (left, right) = (_mm512_cvtepi32_ps(left.0), _mm512_cvtepi32_ps(right.0));
            let excess = _mm512_sub_ps(_mm512_cvtepi32_ps(cases.0), _mm512_mul_ps(left, _mm512_set1_ps(share)));
            Self(cast(_mm512_div_ps(_mm512_mul_ps(excess, excess), _mm512_mul_ps(left, right))))
        }
    }

    #[inline(always)]
    fn partition(from: &[Words], sides: &[u16], lefts: usize, to: &mut [u32]) {
        let mut places = [0, lefts.min(to.len())];
        for (&words, &side) in from.iter().zip(sides) {
            for (place, chosen) in places.iter_mut().zip([side, !side]) {
                let count = (chosen.count_ones() as usize).min(to.len() - *place);
                // SAFETY: only `count` words are written, and `to` has that many from `place`.
                unsafe {
                    let (packed, written) =
                        (_mm512_maskz_compress_epi32(chosen, cast(words)), _bzhi_u32(!0, count as u32));
                    _mm512_mask_storeu_epi32(to.as_mut_ptr().add(*place).cast(), written as u16, packed);
                }
                *place += count;
            }
        }
    }
}
