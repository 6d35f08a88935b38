//! Several replicates side by side. Lanes never mix, so each has the bits that it would have alone,
//! whichever vector instructions the compiler uses.

use std::ops::{Add, AddAssign, Div, Mul};

/// The replicates in one pass over the rows.
pub const WIDTH: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Lanes<const N: usize>(pub [f64; N]);

impl<const N: usize> Lanes<N> {
    pub const ZERO: Self = Self([0.0; N]);

    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        Self([value; N])
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<const N: usize> $operator for Lanes<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for lane in 0..N {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }

        impl<const N: usize> $operator<f64> for Lanes<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(Self::splat(other))
            }
        }
    };
}

operator!(Add, add);
operator!(Mul, mul);
operator!(Div, div);

impl<const N: usize> AddAssign for Lanes<N> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
