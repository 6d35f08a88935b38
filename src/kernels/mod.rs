//! Numeric building blocks that give the same bits on every machine.

mod cholesky;
mod elementary;
mod gram;
mod level;
mod matrix;
pub(crate) mod product;
pub(crate) mod radial;
mod random;
mod reduce;
pub mod trees;
mod vector;

pub use cholesky::Cholesky;
pub use elementary::{exp, exp_slice, expit, expit_slice, inlined, ln, ln_slice, logit, logit_slice};
pub use gram::gram;
pub use level::{Level, level, limit_level};
pub use matrix::Matrix;
pub use random::{Dice, Random, Seed, mix};
pub use reduce::{add_scaled, dot, extremes, sum};
pub(crate) use vector::{Aligned, F32, F64, Wide, dispatch, once};
