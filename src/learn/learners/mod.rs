//! The list of learners.

pub mod trees;
