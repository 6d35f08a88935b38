//! Ensembles of decision trees. All of them learn from binned columns and give the same kind of model.

mod bag;
mod bins;
mod booster;
mod boosting;
mod bundle;
mod forest;
mod grower;
mod model;
mod scoring;
mod search;

pub use boosting::{Boosting, SymmetricBoosting};
pub use forest::{FittedForest, Forest};
pub use model::Trees;

use crate::kernels::Matrix;
use crate::learn::{Fitted, Learner, Result, Training};
use crate::schema::{Fallback, Kind, Setting};

/// Cells of work below which a second thread costs more than it saves.
const WORTH_THREADS: usize = 1 << 20;

const fn trees_setting(default: f64) -> Setting {
    Setting::new("trees", Kind::Whole(1, 100_000), Fallback::Number(default), "the number of trees")
}

/// The least number of items for a thread to take, out of a job on this many cells.
fn least_share(cells: usize) -> usize {
    if cells < WORTH_THREADS { usize::MAX } else { 1 }
}

/// The weighted share of cases.
fn prevalence(data: &Training) -> f64 {
    crate::stats::prevalence(data.outcome, data.weight).expect("a learner sees some weight")
}

/// Scores the targets by each sibling. Siblings with equal `sharing` share one fit, which `fit`
/// turns into a model for each of them.
fn score_families<Sibling: Learner>(
    siblings: &[Sibling],
    targets: &[&Matrix],
    fit: impl Fn(&[&Sibling]) -> Result<Vec<Trees>>,
) -> Vec<Result<Vec<Vec<f64>>>> {
    let mut scores = vec![None; siblings.len()];
    while let Some(first) = scores.iter().position(Option::is_none) {
        let wanted = siblings[first].sharing();
        let (places, members): (Vec<_>, Vec<_>) =
            siblings.iter().enumerate().filter(|(_, sibling)| sibling.sharing() == wanted).unzip();
        let models = fit(&members);
        for (member, place) in places.into_iter().enumerate() {
            let score = |models: &Vec<Trees>| targets.iter().map(|target| models[member].scores(target)).collect();
            scores[place] = Some(models.as_ref().map(score).map_err(Clone::clone));
        }
    }
    scores.into_iter().flatten().collect()
}

/// A share of the columns, rounded down, and at least one.
fn share_of(columns: usize, share: f64) -> usize {
    // 0.29 × 100 is a little under 29 in floating point.
    ((columns as f64 * share + 1e-9) as usize).max(1)
}
