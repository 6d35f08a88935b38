//! What the analyses have in common: which models and rows they are about, and how they write their results.

pub mod bootstrap;
mod description;
mod difference;
pub mod domains;
pub mod folds;
mod groups;
mod models;
mod rows;
mod spread;
mod views;
pub mod words;

pub use description::{BY, Grouping, VARIABLES, predictor_sets};
pub use difference::Difference;
pub use groups::{Group, MISSING_LEVELS, groups};
pub use models::{
    Assessed, MODELS, SCENARIO, SOME_MODELS, entries, entry_row, fitted_entries, model_names, risk_entries,
    without_risk,
};
pub use rows::Fields;
pub use spread::Spread;
pub use views::{apart, counted_keys, interval, interval_chart, metric_tables, varying};
