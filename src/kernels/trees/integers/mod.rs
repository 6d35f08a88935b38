//! Sixteen integers at a time. `Plain` says what each operation means, and `avx512` has its fast twin.

pub const LANES: usize = 16;

pub type Words = [u32; LANES];

pub const COUNTING: Words = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Proof that the processor can work on one kind of `Integers`, and the only way to make them.
pub trait Instructions: Copy {
    type Integers: Integers;

    fn load(self, words: Words) -> Self::Integers;
    fn all(self, word: u32) -> Self::Integers;
    /// The low halves and the high halves.
    fn halves(self, values: [u64; LANES]) -> [Self::Integers; 2];
    /// Copies the words with a set bit in `sides` to the start of `to`, and the others from place
    /// `lefts`, which is the number of set bits. Words past the length of `to` have no set bit.
    fn partition(self, from: &[Words], sides: &[u16], lefts: usize, to: &mut [u32]);
}

pub trait Integers: Copy {
    /// Which lanes are chosen.
    type Mask: Copy;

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
    /// The bits of the float `(cases - left * share)² / (left * right)`, which is in proportion to the fall in Gini impurity.
    fn gain(cases: Self, left: Self, right: Self, share: f32) -> Self;
}

/// `with_integers!(|simd| body)` runs the body with the fastest `Instructions`.
macro_rules! with_integers {
    (|$simd:ident| $body:expr) => {
        match $crate::kernels::level() {
            #[cfg(target_arch = "x86_64")]
            $crate::kernels::Level::Avx512 => {
                let $simd = pulp::x86::V4::try_new().expect("the level was detected");
                $crate::kernels::vectorized!($simd, $body)
            }
            _ => {
                let $simd = super::integers::Portable;
                $crate::kernels::dispatch!(|_| $body)
            }
        }
    };
}
pub(super) use with_integers;

/// Defines each method in one line, inlined so that it takes its caller's instructions.
macro_rules! inlined {
    ($(fn $name:ident($($argument:tt)*) -> $result:ty = $body:expr;)*) => {
        $(#[inline(always)] fn $name($($argument)*) -> $result { $body })*
    };
}

#[cfg(target_arch = "x86_64")]
mod avx512;

#[derive(Clone, Copy)]
pub struct Portable;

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

impl Instructions for Portable {
    type Integers = Plain;

    inlined! {
        fn load(self, words: Words) -> Plain = Plain(words);
        fn all(self, word: u32) -> Plain = Plain([word; LANES]);
        fn halves(self, values: [u64; LANES]) -> [Plain; 2] =
            [each(|lane| values[lane] as u32), each(|lane| (values[lane] >> 32) as u32)];
    }

    #[inline(always)]
    fn partition(self, from: &[Words], sides: &[u16], lefts: usize, to: &mut [u32]) {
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

impl Integers for Plain {
    type Mask = Self;

    inlined! {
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
        fn last(self) -> Self = Self([self.0[LANES - 1]; LANES]);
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
}
