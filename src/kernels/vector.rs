//! Vectors of 64 bytes at every level. The lanes and the fused multiply-adds are the same whichever
//! instructions carry them, so the bits are too.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::cast;

use super::Wide;

macro_rules! vector {
    ($name:ident, $number:ty, $lanes:literal, $inner:ident, $splat:ident, $mul_add:ident, $($operator:ident $method:ident $call:ident),*) => {
        #[derive(Clone, Copy)]
        pub struct $name<S: Wide>(S, S::$inner);

        impl<S: Wide> $name<S> {
            #[inline(always)]
            pub fn splat(simd: S, value: $number) -> Self {
                Self(simd, simd.$splat(value))
            }

            #[inline(always)]
            pub fn load(simd: S, values: &[$number; $lanes]) -> Self {
                Self(simd, cast(*values))
            }

            #[inline(always)]
            pub fn array(self) -> [$number; $lanes] {
                cast(self.1)
            }

            /// `self * factor + term`, rounded once.
            #[inline(always)]
            pub fn mul_add(self, factor: Self, term: Self) -> Self {
                Self(self.0, self.0.$mul_add(self.1, factor.1, term.1))
            }
        }

        $(impl<S: Wide> $operator for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$call(self.1, other.1))
            }
        })*
    };
}

vector!(F64, f64, 8, f64s, splat_f64s, mul_add_f64s, Add add add_f64s, Sub sub sub_f64s, Mul mul mul_f64s, Div div div_f64s);

impl<S: Wide> F64<S> {
    #[inline(always)]
    pub fn sum(self) -> f64 {
        let [a, b, c, d, e, f, g, h] = self.array();
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }
}

vector!(F32, f32, 16, f32s, splat_f32s, mul_add_f32s, Add add add_f32s, Sub sub sub_f32s, Mul mul mul_f32s, Div div div_f32s);

impl<S: Wide> F32<S> {
    /// Adds the upper half to the lower, again and again.
    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.0.reduce_sum_f32s(self.1)
    }

    /// `self - other * other`, rounded once.
    #[inline(always)]
    pub fn less_square(self, other: Self) -> Self {
        Self(self.0, self.0.negate_mul_add_f32s(other.1, other.1, self.1))
    }

    /// The levels differ on NaN and on the sign of zero, so neither may matter to the caller.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0, self.0.max_f32s(self.1, other.1))
    }

    #[inline(always)]
    pub fn greatest(self) -> f32 {
        self.0.reduce_max_f32s(self.1)
    }

    /// Zero in the lanes where the gate is not above zero.
    #[inline(always)]
    pub fn gated(self, gate: Self) -> Self {
        let (simd, zero) = (self.0, self.0.splat_f32s(0.0));
        Self(simd, simd.select_f32s(simd.greater_than_f32s(gate.1, zero), self.1, zero))
    }

    /// Replaces the bits under the mask with a label, which then travels with the number through `max`.
    #[inline(always)]
    pub fn labelled(self, mask: u32, labels: &[u32; 16]) -> Self {
        let simd = self.0;
        Self(simd, cast(simd.or_u32s(simd.and_u32s(cast(self.1), simd.splat_u32s(!mask)), cast(*labels))))
    }

    /// Two to the power of a number that is not positive, less `shift`. With a shift of one, a tiny power keeps
    /// its digits. Powers stop at −60, which keeps slow subnormal numbers out of later sums.
    #[inline(always)]
    #[expect(clippy::approx_constant, reason = "the coefficients are fitted, and one comes out near ln 2")]
    pub fn exp2_less(self, shift: Self) -> Self {
        let simd = self.0;
        let power = self.max(Self::splat(simd, -60.0));
        // Adding this rounds the power, and leaves the integer, with the exponent's bias, in the low bits.
        let rounder = Self::splat(simd, (3 << 22) as f32 + 127.0);
        let rounded = power + rounder;
        let rest = power - (rounded - rounder);
        let series = rest.mul_add(Self::splat(simd, 1.326_472_7e-3), Self::splat(simd, 9.671_513e-3));
        let series = series.mul_add(rest, Self::splat(simd, 5.550_733_6e-2));
        let series = series.mul_add(rest, Self::splat(simd, 0.240_222_42));
        let series = series.mul_add(rest, Self::splat(simd, 0.693_147));
        let whole = Self(simd, cast(simd.wrapping_dyn_shl_u32s(cast(rounded.1), simd.splat_u32s(23))));
        series.mul_add(rest * whole, whole - shift)
    }
}
