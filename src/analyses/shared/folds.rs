//! Repeated cross-validation within the fit partition.

use super::{Fields, Spread, words};
use crate::data::{Cohort, Partition, Role};
use crate::lang::Diagnostic;
use crate::learn::Subjects;
use crate::learn::folds::units;
use crate::results::{Heading, Row};
use crate::schema::{Fallback, Kind, Setting, Settings};
use crate::stats::Undefined;
use crate::tasks::{self, Entry, Learning, Planner, Selection};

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
    foldable(base.cohort, base.partition(Role::Fit).expect("the entries are fitted"), "fit", folds)?;
    let whole = Learning::whole(base).fit;
    Ok((0..repeats).flat_map(|repeat| whole.folds("outer", folds, repeat)).collect())
}

/// A partition's subjects, if they are enough for so many folds.
pub fn foldable(cohort: &Cohort, partition: &Partition, name: &str, folds: usize) -> Result<Subjects, Diagnostic> {
    let subjects = tasks::subjects(cohort, &partition.rows);
    if units(&subjects).1 < folds {
        let message = format!("the partition `{name}` has too few participants for {folds} folds");
        return Err(Diagnostic::error(None, message).hint("use fewer `folds`"));
    }
    Ok(subjects)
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
