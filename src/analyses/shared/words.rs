//! Pieces of the methods text.

use crate::data::Role;
use crate::lang::Study;
use crate::tasks::{Entry, Population, Which};
use crate::words::{counted, list};

pub fn model(study: &Study, name: &str) -> String {
    study.models.get(name).and_then(|model| model.label.as_deref()).unwrap_or(name).to_owned()
}

pub fn scenario(study: &Study, name: &str) -> String {
    study.scenarios.get(name).and_then(|scenario| scenario.label.as_deref()).unwrap_or(name).to_owned()
}

/// “a”, “b” and “c”.
pub fn quoted(items: impl IntoIterator<Item: std::fmt::Display>) -> String {
    list(items.into_iter().map(|item| format!("“{item}”")).collect(), "and")
}

pub fn entry(study: &Study, entry: &Entry) -> String {
    let place = if entry.is_given() || study.scenarios.len() == 1 {
        String::new()
    } else {
        format!(" with the predictor set “{}”", scenario(study, &entry.scenario))
    };
    match &entry.model {
        Which::Named(name) => format!("“{}”{place}", model(study, name)),
        Which::Best => format!("the best model{place}"),
    }
}

pub fn entries(study: &Study, entries: &[Entry]) -> String {
    if entries.len() > 1 && entries == Entry::all(study) {
        return "each model".to_owned();
    }
    list(entries.iter().map(|one| entry(study, one)).collect(), "and")
}

/// Whether the rows are independent and of equal weight.
pub fn is_simple(study: &Study) -> bool {
    !study.has_design() && !study.has_persons()
}

/// Such as "1,000 Rao–Wu bootstrap replicates".
pub fn replicates(study: &Study) -> String {
    counted(
        study.intervals.replicates,
        if study.intervals.rao_wu { "Rao–Wu bootstrap replicate" } else { "bootstrap replicate" },
    )
}

/// What was redone in each fold, sample or other `part` of a resampling.
pub fn repeated(population: Population, part: &str) -> String {
    let calibration = format!(" Every {part} used the same calibration set.");
    format!(
        "The whole procedure, with any imputation, selection, tuning, calibration and choice of threshold, was run again \
         in each {part}.{}",
        when(population.partition(Role::Calibration).is_some(), &calibration)
    )
}

pub const BEST_IN_FOLDS: &str = "The best model was chosen afresh in each fold. Where it is shown under a model's \
    name, that model won on the whole training set.";

pub fn has_best(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.model == Which::Best)
}

/// Where the entries' predictions come from, if that needs saying.
pub fn origin(study: &Study, entries: &[Entry]) -> String {
    let is_pooled = !study.is_tested() && !entries.iter().all(Entry::is_given);
    paragraph([
        when(is_pooled, "The predictions of a fitted model were those of cross-validation, pooled over the folds."),
        when(is_pooled && has_best(entries), BEST_IN_FOLDS),
        when(
            !is_pooled && has_best(entries),
            "The best model is the one with the best tuning score, which the test data do not affect.",
        ),
    ])
}

pub fn when(condition: bool, sentence: &str) -> &str {
    if condition { sentence } else { "" }
}

/// Joins the sentences that are not empty.
pub fn paragraph<'a>(sentences: impl IntoIterator<Item = &'a str>) -> String {
    sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect::<Vec<_>>().join(" ")
}
