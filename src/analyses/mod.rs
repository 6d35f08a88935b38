//! The analyses, one file each: its settings, its tasks and its result.

mod ablation;
mod calibration;
pub mod characteristics;
pub mod compare;
mod cross_validation;
mod decision_curve;
mod ensemble_size;
mod fairness;
mod instability;
mod leave_one_out;
mod missingness;
mod odds_ratios;
mod optimism;
mod recalibration;
pub mod refit;
pub mod sample_size;
mod shap;
mod shared;
mod subgroups;

use indexmap::IndexMap;

pub use shared::MISSING_LEVELS;

use crate::engine::{self, Failure, Run};
use crate::lang::{Diagnostic, Study};
use crate::results;
use crate::schema::{Declaration, Settings};
use crate::tasks::Planner;

pub const ANALYSES: &[Analysis] = &[
    characteristics::ANALYSIS,
    missingness::ANALYSIS,
    sample_size::ANALYSIS,
    odds_ratios::ANALYSIS,
    compare::ANALYSIS,
    calibration::ANALYSIS,
    decision_curve::ANALYSIS,
    subgroups::ANALYSIS,
    fairness::ANALYSIS,
    recalibration::ANALYSIS,
    refit::ANALYSIS,
    ablation::ANALYSIS,
    shap::ANALYSIS,
    cross_validation::ANALYSIS,
    ensemble_size::ANALYSIS,
    optimism::ANALYSIS,
    instability::ANALYSIS,
    leave_one_out::ANALYSIS,
];

pub struct Analysis {
    pub declaration: Declaration,
    /// The kinds of task that are its own.
    tasks: &'static [engine::Kind],
    /// Whether a blind run may do it, because it computes nothing from test outcomes.
    pub blind: bool,
    /// What can be refused without the data.
    pub check: fn(&Settings, &Study) -> Result<(), Diagnostic>,
    pub plan: for<'a> fn(Request<'a>, &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic>,
}

/// One `analysis` line of a study. A diagnostic with no span is shown at that line.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub name: &'a str,
    pub settings: &'a Settings,

    /// For each key of the study's `columns`.
    pub labels: &'a IndexMap<String, String>,
}

/// Makes the result once the tasks have run. Its `kind` is filled in, and the study's label replaces its `title`.
pub type Collect<'a> = Box<dyn Fn(&Run) -> Result<results::Analysis, Failure> + Send + Sync + 'a>;

/// Every kind of task that an analysis may plan.
pub fn kinds() -> impl Iterator<Item = engine::Kind> {
    let own = ANALYSES.iter().flat_map(|analysis| analysis.tasks).copied();
    own.chain([engine::Kind::of::<shared::domains::Domain>()])
}

pub fn find(name: &str) -> &'static Analysis {
    ANALYSES.iter().find(|analysis| analysis.declaration.name == name).expect("the study was checked against this list")
}
