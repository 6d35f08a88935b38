//! The integration tests, in one binary so that they link once.

mod browser;
mod caching;
mod cohorts;
mod engine;
mod findings;
mod language;
mod learners;
mod project;
mod reading;
mod reports;
mod statistics;
mod trees;
mod analyses;
mod journals;
mod privacy;
mod using;
mod authoring;
mod validation;
mod studies;
mod running;
