//! A compiler and build system for prediction-model studies. `docs/architecture.md` maps the layers.
#![deny(unsafe_code)]

pub mod analyses;
pub mod audit;
pub mod cli;
pub mod data;
pub mod engine;
pub mod kernels;
pub mod lang;
pub mod learn;
pub mod plan;
pub mod report;
pub mod results;
pub mod review;
pub mod schema;
pub mod stats;
pub mod tasks;
pub mod words;
