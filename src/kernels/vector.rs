//! Vectors of 64 bytes at every level. The lanes and the fused multiply-adds are the same whichever
//! instructions carry them, so the bits are too.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::cast;

/// Proof that the CPU has a level's instructions.
pub trait Wide: pulp::Simd {
    /// Whether 32 vectors fit in registers. Otherwise about 8 do, and kernels use smaller tiles.
    const ROOMY: bool = false;
}

impl Wide for pulp::Scalar512b {}

#[cfg(target_arch = "x86_64")]
impl Wide for pulp::x86::V3_512b {}

#[cfg(target_arch = "x86_64")]
impl Wide for pulp::x86::V4 {
    const ROOMY: bool = true;
}

/// `dispatch!(|simd| body)` compiles the body for each level and runs the current one. Only code
/// that is inlined into the body gains, so the functions that it calls are `#[inline(always)]`.
macro_rules! dispatch {
    (|$simd:pat_param| $body:expr) => {
        match $crate::kernels::level() {
            #[cfg(target_arch = "x86_64")]
            $crate::kernels::Level::Avx512 => {
                let proof = pulp::x86::V4::try_new().expect("the level was detected");
                let $simd = proof;
                proof.vectorize(
                    #[inline(always)]
                    || $body,
                )
            }
            #[cfg(target_arch = "x86_64")]
            $crate::kernels::Level::Avx2 => {
                let proof = pulp::x86::V3::try_new().expect("the level was detected");
                let $simd = pulp::x86::V3_512b(proof);
                proof.vectorize(
                    #[inline(always)]
                    || $body,
                )
            }
            _ => {
                let $simd = pulp::Scalar512b;
                $body
            }
        }
    };
}
pub(crate) use dispatch;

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
