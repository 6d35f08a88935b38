//! The whole procedure, repeated on bootstrap samples of the fit partition.

use super::words::{self, when};
use crate::engine::Ref;
use crate::lang::Diagnostic;
use crate::schema::{Fallback, Kind, Setting, Settings};
use crate::stats::Predictions;
use crate::tasks::{Entry, Learning, Planner, Selection, Setup};
use crate::words::counted;

/// The most predictions that one model's replicates may store.
const MOST_PREDICTIONS: usize = 250_000_000;

pub const REPLICATES: Setting =
    Setting::new("replicates", Kind::Whole(20, 10_000), Fallback::Number(200.0), "the number of bootstrap samples");

/// Predictions for every fit row, from the model itself and from the model of each sample.
pub struct Bootstrapped {
    pub whole: Selection,
    pub original: Ref<Predictions>,
    pub replicates: Vec<(Selection, Ref<Predictions>)>,
}

/// Every analysis draws the same samples, and so shares their fits. A further replicate changes no earlier one.
pub fn plan(planner: &mut Planner, entries: &[Entry], settings: &Settings) -> Result<Vec<Bootstrapped>, Diagnostic> {
    let (count, whole) = (settings.whole("replicates"), Learning::whole(planner.base));
    planner.allow(entries, count + 1)?;
    if count * whole.fit.size > MOST_PREDICTIONS {
        let message = format!(
            "{count} replicates of {} rows are more than the limit of {MOST_PREDICTIONS} predictions",
            whole.fit.size
        );
        return Err(Diagnostic::error(None, message).hint("use fewer `replicates`, or use `cross_validation`"));
    }
    let bootstrapped = |entry: &Entry| {
        let setup = Setup::new(planner.base, &entry.scenario, &[]);
        let mut learn = |rows: &Selection| {
            planner.resample(&setup, &whole.on(rows.clone()), entry, std::slice::from_ref(&whole.fit))[0]
        };
        let original = learn(&whole.fit);
        let samples = (0..count).map(|replicate| whole.fit.bootstrap(replicate));
        let replicates = samples.map(|sample| (sample.clone(), learn(&sample))).collect();
        Bootstrapped { whole: whole.fit.clone(), original, replicates }
    };
    Ok(entries.iter().map(bootstrapped).collect())
}

/// How the samples were drawn, and what was done in each.
pub fn words(planner: &Planner, entries: &[Entry], settings: &Settings) -> String {
    let base = planner.base;
    let drawn = format!(
        "We drew {} of the training set{}.",
        counted(settings.whole("replicates"), "bootstrap sample"),
        when(base.cohort.person.is_some(), ", taking all of a participant's records together")
    );
    words::paragraph([
        drawn.as_str(),
        when(
            base.study.intervals.rao_wu,
            "Participants kept their weights, but the draws ignored strata and clusters.",
        ),
        &words::repeated(base, "sample"),
        when(
            words::has_best(entries),
            "The best model was chosen afresh in each sample, and is shown under the name of the one that won on \
             the whole training set.",
        ),
    ])
}
