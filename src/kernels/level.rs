//! Which vector instructions to use. It is chosen at run time, so a plain `cargo install` gets the fast path.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, Ordering};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Portable,
    /// x86-64-v3.
    Avx2,
    /// x86-64-v4.
    Avx512,
}

static LIMIT: AtomicU8 = AtomicU8::new(Level::Avx512 as u8);

static DETECTED: LazyLock<Level> = LazyLock::new(|| {
    #[cfg(target_arch = "x86_64")]
    if pulp::x86::V4::is_available() {
        return Level::Avx512;
    } else if pulp::x86::V3::is_available() {
        return Level::Avx2;
    }
    Level::Portable
});

pub fn level() -> Level {
    [Level::Portable, Level::Avx2, Level::Avx512][usize::from(LIMIT.load(Ordering::Relaxed))].min(*DETECTED)
}

/// Holds the whole process to a level, so that tests can compare the kernels with their portable twins.
pub fn limit_level(level: Level) {
    LIMIT.store(level as u8, Ordering::Relaxed);
}

/// Proof of AVX-512, where that is the current level. It makes the intrinsics safe to call.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn avx512() -> Option<pulp::x86::V4> {
    pulp::x86::V4::try_new().filter(|_| level() == Level::Avx512)
}

/// Proof that the CPU has a level's instructions.
pub trait Wide: pulp::Simd {
    /// Whether 32 vectors fit in registers. Otherwise about 8 do, and kernels use smaller tiles.
    #[inline(always)]
    fn is_roomy(self) -> bool {
        false
    }
}

impl Wide for pulp::Scalar512b {}

#[cfg(target_arch = "x86_64")]
impl Wide for pulp::x86::V3_512b {}

#[cfg(target_arch = "x86_64")]
impl Wide for pulp::x86::V4 {
    #[inline(always)]
    fn is_roomy(self) -> bool {
        true
    }
}

/// Makes a closure `FnOnce` alone. Any other is called through a shim that may not be inlined, and
/// would then run without the level's instructions.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn once<T, Work: FnOnce() -> T>(work: Work) -> Work {
    work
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
                $crate::kernels::vectorized!(proof, $body)
            }
            #[cfg(target_arch = "x86_64")]
            $crate::kernels::Level::Avx2 => {
                let proof = pulp::x86::V3::try_new().expect("the level was detected");
                let $simd = pulp::x86::V3_512b(proof);
                $crate::kernels::vectorized!(proof, $body)
            }
            _ => {
                let $simd = pulp::Scalar512b;
                $body
            }
        }
    };
}
pub(crate) use dispatch;

/// `vectorized!(proof, body)` compiles the body with the instructions of this proof.
#[cfg(target_arch = "x86_64")]
macro_rules! vectorized {
    ($proof:expr, $body:expr) => {
        $proof.vectorize($crate::kernels::once(
            #[inline(always)]
            || $body,
        ))
    };
}
#[cfg(target_arch = "x86_64")]
pub(crate) use vectorized;
