//! Numeric building blocks that give the same bits on every machine.

mod aligned;
mod cholesky;
mod elementary;
mod gram;
mod level;
mod matrix;
pub(crate) mod product;
pub(crate) mod radial;
mod random;
mod reduce;
mod rows;
pub(crate) mod trees;
mod vector;

pub(crate) use aligned::{Aligned, aligned_zeros};
pub use cholesky::Cholesky;
pub use elementary::{exp, exp_slice, expit, expit_slice, inlined, ln, ln_slice, logit, logit_slice};
pub use gram::gram;
pub use level::{Level, level, limit_level};
pub(crate) use level::{Wide, dispatch};
#[cfg(target_arch = "x86_64")]
pub(crate) use level::{once, vectorized};
pub use matrix::Matrix;
pub use random::{Dice, Random, Seed, mix};
pub use reduce::{add_scaled, dot, extremes, sum};
pub use rows::{every_row, renumber, retain, select};
pub(crate) use vector::{F32, F64};
