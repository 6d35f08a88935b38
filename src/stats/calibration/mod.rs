//! Observed against predicted risk.

mod bins;
mod smooth;

pub use bins::{Bin, equal_bins, fixed_bins};
pub use smooth::{Smooth, smooth};
