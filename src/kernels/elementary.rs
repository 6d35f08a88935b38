//! Exponentials and logarithms, good to about one unit in the last place. A number gives the same
//! bits alone and in a slice.

use super::dispatch;

/// The functions without dispatch, for the loops of other kernels. They have no branch, so such loops vectorise.
pub mod inlined {
    use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

    /// What `LN_2` lacks of the true value.
    const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
    /// Adding this to a small number rounds it, and leaves the integer in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    const MANTISSA: u64 = (1 << 52) - 1;

    /// Horner's rule, unrolled, from the highest power down.
    macro_rules! polynomial {
        ($x:expr, $first:expr, $($next:expr),*) => {{
            let total: f64 = $first;
            $(let total = total.mul_add($x, $next);)*
            total
        }};
    }

    #[inline(always)]
    fn power_of_two(rounded: f64) -> f64 {
        f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
    }

    #[inline(always)]
    pub fn exp(x: f64) -> f64 {
        let x = x.clamp(-746.0, 710.0);
        let power = x.mul_add(LOG2_E, ROUNDER) - ROUNDER;
        let rest = power.mul_add(-LN_2_REST, power.mul_add(-LN_2, x));
        #[rustfmt::skip]
        let series = polynomial!(
            rest, 1.0 / 6227020800.0, 1.0 / 479001600.0, 1.0 / 39916800.0, 1.0 / 3628800.0, 1.0 / 362880.0,
            1.0 / 40320.0, 1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0
        );
        // Two factors reach the subnormal numbers and infinity, where one would wrap.
        let half = power.mul_add(0.5, ROUNDER);
        series * power_of_two(half) * power_of_two(power - (half - ROUNDER) + ROUNDER)
    }

    #[inline(always)]
    pub fn ln(x: f64) -> f64 {
        let (normal, bias) = if x < f64::MIN_POSITIVE { (x * (1u64 << 54) as f64, 1077.0) } else { (x, 1023.0) };
        // Splits the number into a power of two and a factor between √½ and √2.
        let bits = normal.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
        let power = f64::from_bits(ROUNDER.to_bits() | bits >> 52) - ROUNDER - bias;
        let excess = f64::from_bits((bits & MANTISSA) + FRAC_1_SQRT_2.to_bits()) - 1.0;
        // ln(1 + e) = 2 atanh(r), where r = e / (2 + e) and 2r = e - er.
        let ratio = excess / (2.0 + excess);
        let square = ratio * ratio;
        #[rustfmt::skip]
        let series = polynomial!(
            square, 2.0 / 21.0, 2.0 / 19.0, 2.0 / 17.0, 2.0 / 15.0, 2.0 / 13.0, 2.0 / 11.0, 2.0 / 9.0, 2.0 / 7.0,
            2.0 / 5.0, 2.0 / 3.0
        );
        let small = ratio.mul_add(series.mul_add(square, -excess), power * LN_2_REST);
        let usual = power.mul_add(LN_2, excess + small);
        let edge = if x == 0.0 { f64::NEG_INFINITY } else { f64::NAN };
        let finite = if x > 0.0 { usual } else { edge };
        if x == f64::INFINITY { x } else { finite }
    }

    #[inline(always)]
    pub fn expit(x: f64) -> f64 {
        let odds = exp(-x.abs());
        (if x < 0.0 { odds } else { 1.0 }) / (1.0 + odds)
    }

    #[inline(always)]
    pub fn logit(probability: f64) -> f64 {
        ln(probability / (1.0 - probability))
    }
}

macro_rules! dispatched {
    ($($name:ident $slice:ident),*) => {$(
        pub fn $name(x: f64) -> f64 {
            dispatch!(|_| inlined::$name(x))
        }

        /// Replaces each value.
        pub fn $slice(values: &mut [f64]) {
            dispatch!(|_| for value in values {
                *value = inlined::$name(*value);
            })
        }
    )*};
}

dispatched!(exp exp_slice, ln ln_slice, expit expit_slice, logit logit_slice);
