//! The units of work, as data with a `run`, and the planner that joins them into the procedure.

mod choosing;
mod convert;
mod drawing;
mod evaluating;
mod finishing;
mod fitting;
pub mod model_file;
mod planner;
mod rows;
mod scored;

pub use choosing::Chosen;
pub use convert::{design_resampling, estimate, feature, frame, json, subjects};
pub use evaluating::{Evaluate, Evaluation, Measure, Observed};
pub use finishing::{Finishing, Predictor};
pub use fitting::{Prepared, Summarise, Summary};
pub use model_file::ModelFile;
pub use planner::{
    Choice, Entry, Learning, MOST_FITS, Planner, Population, Recipe, Reported, Selection, Setup, Tuned, Which,
    outer_folds,
};
pub use rows::{Development, Rows, Sample};
pub use scored::Scored;

use crate::engine::Kind;
use crate::schema::Call;
use crate::stats::Predictions;

pub const KINDS: &[Kind] = &[
    Kind::of::<drawing::DrawFolds>(),
    Kind::of::<drawing::DrawSample>(),
    Kind::of::<fitting::Prepare>(),
    Kind::of::<fitting::FitModel>(),
    Kind::of::<fitting::Holdout>(),
    Kind::of::<fitting::Score>(),
    Kind::of::<fitting::ScoreOwn>(),
    Kind::of::<Summarise>(),
    Kind::of::<choosing::TuningScore>(),
    Kind::of::<choosing::Winner>(),
    Kind::of::<choosing::Pick<Call>>(),
    Kind::of::<choosing::Pick<f64>>(),
    Kind::of::<choosing::Pick<Predictions>>(),
    Kind::of::<finishing::Calibrate>(),
    Kind::of::<finishing::Threshold>(),
    Kind::of::<finishing::Predict>(),
    Kind::of::<evaluating::Pool>(),
    Kind::of::<Measure>(),
    Kind::of::<Evaluate>(),
];
