//! Metrics, survey variance, tests and curves. Slices in, numbers out.

pub mod calibration;
mod curves;
pub mod delong;
pub mod describe;
pub mod distribution;
mod estimate;
mod holm;
mod inference;
mod lanes;
mod metrics;
mod net_benefit;
mod order;
mod outcome;
mod pooling;
pub mod regression;
mod resampling;
pub mod sample_size;
pub mod selection;
pub mod shap;
pub mod spline;
mod survival;
mod totals;
mod undefined;

pub use calibration::Bin;
pub use curves::{Curves, OperatingPoint, curves, operating_points, prevalence};
pub use estimate::{Draws, Estimate};
pub use holm::holm;
pub use inference::Inference;
pub use metrics::{Metric, Predictions, auc, draws, metrics_for, point, points};
pub use net_benefit::{NetBenefit, net_benefit};
pub use outcome::{Outcome, Status, select};
pub use pooling::{Pooled, RandomEffects, random_effects, rubin};
pub use resampling::Resampling;
pub use undefined::Undefined;
