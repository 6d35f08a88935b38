//! From a study's sources to its cohort: readers, the column table, joins and expressions.

mod cohort;
mod column;
pub mod read;

pub use cohort::*;
pub use column::{Column, Levels};
