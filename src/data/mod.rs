//! From a study's sources to its cohort: readers, the column table, joins and expressions.

mod append;
mod cohort;
mod column;
mod errors;
mod evaluate;
mod load;
mod lookup;
mod rank;
pub mod read;
mod table;

pub use cohort::*;
pub use column::{Column, Levels};
pub use evaluate::evaluate_sheet;
pub use load::load;
pub use table::{File, Joined, Table};
