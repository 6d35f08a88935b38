//! The integration tests, in one binary so that they link once.

mod analyses;
mod authoring;
mod browser;
mod caching;
mod cohorts;
mod engine;
mod findings;
mod journals;
mod language;
mod layers;
mod learners;
mod privacy;
mod project;
mod reading;
mod reports;
mod running;
mod statistics;
mod studies;
mod trees;
mod using;
mod validation;
