//! The inner loops of the tree learners.
//!
//! Every sum over rows is a sum of integers, so its order cannot change a bit of the result.

pub mod gini;
pub mod gradient;
pub mod histogram;
mod integers;
mod judge;
pub mod leaves;
pub mod planes;
pub mod row_set;

/// The most bins that a column has, so that a bin's number fits a byte.
pub const BINS: usize = 256;
