//! Repeated cross-validation within the fit partition.

use super::{Fields, Spread, words};
use crate::data::Role;
use crate::engine::{Failure, Run};
use crate::lang::Diagnostic;
use crate::learn::folds::units;
use crate::results::{Heading, Row};
use crate::schema::{Fallback, Kind, Setting, Settings};
use crate::stats::Undefined;
use crate::tasks::{self, Chosen, Entry, Learning, Planner, Selection};

pub const FOLDS: Setting = Setting::new("folds", Kind::Whole(2, 1000), Fallback::Number(5.0), "the number of folds");
pub const REPEATS: Setting =
    Setting::new("repeats", Kind::Whole(1, 1000), Fallback::Number(1.0), "how often the folds are drawn afresh");

/// For each fold of each repeat, the rows to learn from and the rows held out. A further repeat changes no earlier one.
pub fn plan(
    planner: &mut Planner,
    entries: &[Entry],
    settings: &Settings,
) -> Result<Vec<(Selection, Selection)>, Diagnostic> {
    let (folds, repeats, base) = (settings.whole("folds"), settings.whole("repeats"), planner.base);
    planner.allow(entries, folds * repeats)?;
    let rows = base.partition(Role::Fit).map_or(&[][..], |partition| &partition.rows);
    if units(&tasks::subjects(base.cohort, rows)).1 < folds {
        let message = format!("the fit partition has too few participants for {folds} folds");
        return Err(Diagnostic::error(None, message).hint("use fewer `folds`"));
    }
    let whole = Learning::whole(base).fit;
    Ok((0..repeats).flat_map(|repeat| whole.folds("outer", folds, repeat)).collect())
}

/// The fields that start an entry's rows.
pub fn row(entry: &Entry, model: &Chosen<String>, run: &Run) -> Result<Row, Failure> {
    Ok(Row::new()
        .with("partition", "cv")
        .with("scenario", entry.scenario.as_str())
        .with("model", model.get(run)?.as_str()))
}

/// Adds the mean and SD over the folds in which a value is defined, and how many those are.
pub fn summarised(row: Row, values: &[Result<f64, Undefined>]) -> Row {
    let Spread { count, mean, sd, reason } = Spread::new(values, "folds");
    row.with("estimate", mean).with("sd", sd).with("folds", count).with("reason", reason)
}

/// The printed column of `summarised` rows.
pub fn heading() -> Heading {
    Heading::new("", "{estimate:3} ({sd:3})").or("{estimate:3}")
}

/// Such as "5-fold cross-validation within the training set, …".
pub fn words(settings: &Settings) -> String {
    let repeated = format!(" and repeated {} times", settings.whole("repeats"));
    let repeated = words::when(settings.whole("repeats") > 1, &repeated);
    format!(
        "{}-fold cross-validation within the training set, stratified by outcome{repeated}",
        settings.whole("folds")
    )
}
