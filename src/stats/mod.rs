//! Metrics, survey variance, tests and curves. Slices in, numbers out.

pub mod calibration;
mod curves;
pub mod distribution;
mod estimate;
mod lanes;
mod metrics;
mod newton;
mod order;
mod outcome;
pub mod regression;
mod resampling;
pub mod sample_size;
pub mod spline;
mod survival;
mod totals;
mod undefined;

pub use calibration::Bin;
pub use curves::{Curves, OperatingPoint, curves, operating_points, prevalence};
pub use estimate::{Draws, Estimate};
pub use metrics::{Metric, Predictions, auc, draws, metrics_for, point, points};
pub use outcome::{Outcome, Status, select};
pub use resampling::Resampling;
pub use undefined::Undefined;
