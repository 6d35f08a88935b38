//! What the language cannot check alone, because it takes knowing the learners and the procedure.

mod cohort;
mod saved;
mod study;

pub use cohort::of_cohort;
pub use study::{of_study, share_tuning};
