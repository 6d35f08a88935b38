//! What the analyses have in common: which models and rows they are about, and how they write their results.

pub mod bootstrap;
mod difference;
pub mod domains;
pub mod folds;
mod groups;
mod models;
mod rows;
mod spread;
pub mod words;

pub use difference::Difference;
pub use groups::{Group, Grouping, groups, predictor_sets};
pub use models::{
    Assessed, MODELS, SCENARIO, SOME_MODELS, entries, fit_row, fitted_entries, model_names, risk_entries, without_risk,
};
pub use rows::{Fields, apart, counted_keys, interval, interval_chart, metric_tables, varying};
pub use spread::Spread;
