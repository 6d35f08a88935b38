//! What the analyses have in common: which models and rows they are about, and how they write their results.

pub mod bootstrap;
pub mod folds;
mod groups;
mod models;
mod rows;
pub mod words;

pub use groups::{Group, Grouping, groups, predictor_sets};
pub use models::{
    Assessed, MODELS, SCENARIO, SOME_MODELS, entries, fit_row, fitted_entries, model_names, risk_entries,
};
pub use rows::{Difference, Fields, apart, interval, interval_chart, metric_tables, varying};
