//! Observed against predicted risk.

mod bins;

pub use bins::{Bin, equal_bins, fixed_bins};
