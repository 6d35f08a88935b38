//! Numeric building blocks that give the same bits on every machine.

mod level;
mod matrix;
mod random;
pub mod trees;

pub use level::{Level, level, limit_level};
pub use matrix::Matrix;
pub use random::{Random, Seed};
