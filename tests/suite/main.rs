//! The integration tests, in one binary so that they link once.

mod cohorts;
mod engine;
mod language;
mod learners;
mod reading;
mod reports;
mod statistics;
mod trees;
