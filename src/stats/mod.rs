//! Metrics, survey variance, tests and curves. Slices in, numbers out.

mod outcome;
pub mod regression;

pub use outcome::{Outcome, Status, select};
