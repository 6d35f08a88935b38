//! The words that stand for names.

use super::text::{curled, uncapitalised};
use crate::results::{Description, GIVEN};
use crate::words::metric_label;

const BEST: &str = "Best by tuning score";

/// Field, value and wording.
const WORDS: &[(&str, &str, &str)] = &[
    ("adjustment", "crude", "Crude"),
    ("adjustment", "adjusted", "Adjusted"),
    ("stage", "raw", "Uncalibrated"),
    ("stage", "calibrated", "Calibrated"),
    ("metric", "mean_error", "Mean error"),
    ("level", "true", "yes"),
    ("level", "false", "no"),
    ("value", "true", "yes"),
    ("value", "false", "no"),
];

/// How the value of a field is shown. Only the fields that hold names have labels.
pub fn label(study: &Description, field: &str, name: &str) -> String {
    let found = match field {
        "model" => model(study, name),
        "scenario" => scenario(study, name),
        "against" => match best_in(name).and_then(|name| scenario(study, name)).filter(|_| study.scenarios.len() > 1) {
            Some(scenario) => Some(format!("{BEST} with “{scenario}”")),
            None => model(study, name).or_else(|| scenario(study, name)),
        },
        "variant" => unique(study.variants.iter().map(|(key, variant)| (key, &variant.label)), name)
            .or_else(|| (name == "base").then(|| "Main analysis".to_owned())),
        "partition" => partition(study, name),
        "variable" => study.variables.get(name).map(|variable| variable.label.clone()),
        "metric" if let Some(label) = metric_label(name) => Some(curled(label)),
        _ => WORDS.iter().find(|word| (word.0, word.1) == (field, name)).map(|word| word.2.to_owned()),
    };
    found.unwrap_or_else(|| name.to_owned())
}

/// A label that two names share carries the name too.
fn unique<'a>(all: impl Iterator<Item = (&'a String, &'a String)> + Clone, name: &str) -> Option<String> {
    let (_, label) = all.clone().find(|(key, _)| *key == name)?;
    let shared = all.filter(|(_, other)| *other == label).count() > 1;
    Some(if shared { format!("{label} ({name})") } else { label.clone() })
}

/// The scenario in `best(SCENARIO)`.
fn best_in(model: &str) -> Option<&str> {
    model.strip_prefix("best(")?.strip_suffix(')')
}

/// Whether it stands for a choice that is made afresh in each fold or replicate.
fn is_best(model: &str) -> bool {
    model == "best" || best_in(model).is_some()
}

fn model(study: &Description, name: &str) -> Option<String> {
    unique(study.models.iter().map(|(key, model)| (key, &model.label)), name)
        .or_else(|| is_best(name).then(|| BEST.to_owned()))
}

fn scenario(study: &Description, name: &str) -> Option<String> {
    unique(study.scenarios.iter().map(|(key, scenario)| (key, &scenario.label)), name)
        .or_else(|| (name == GIVEN).then(|| "Existing models".to_owned()))
}

fn partition(study: &Description, name: &str) -> Option<String> {
    // With only existing models, nothing is trained or cross-validated.
    let only_evaluates = study.models.values().all(|model| !model.fitted);
    match name {
        "fit" | "cv" if only_evaluates && study.splits.is_empty() => Some("Evaluation set".to_owned()),
        "fit" | "cv" if only_evaluates => Some("Remaining data".to_owned()),
        "fit" => Some("Training set".to_owned()),
        "calibration" => Some("Calibration set".to_owned()),
        "cv" => Some("Cross-validation".to_owned()),
        "cohort" => Some("Whole cohort".to_owned()),
        _ => split(study, name).map(|label| format!("Test set: {label}")),
    }
}

fn split(study: &Description, name: &str) -> Option<String> {
    unique(study.splits.iter().map(|(key, split)| (key, &split.label)), name)
}

/// A model as it reads inside a sentence. Its label loses its capital if it starts with a common word, as the
/// description of the learner shows: "logistic regression", but "Cox regression" and "Framingham".
pub fn named(study: &Description, name: &str) -> String {
    let own = label(study, "model", name);
    let lower = uncapitalised(&own);
    let is_common = |method: &str| method.split([' ', ',', '[']).any(|word| lower.split(' ').next() == Some(word));
    match study.models.get(name) {
        Some(model) if model.label == name => format!("“{own}”"),
        Some(model) if !(model.fitted && is_common(&model.method)) => own,
        None if is_best(name) => "the model with the best tuning score".to_owned(),
        _ => lower,
    }
}

/// A partition's place in the order of use: development comes before any test.
pub fn turn(partition: &str) -> usize {
    ["cohort", "fit", "calibration"].iter().position(|name| *name == partition).unwrap_or(usize::MAX)
}

/// A partition as it reads after "in".
pub fn place(study: &Description, name: &str) -> String {
    match (name, split(study, name)) {
        ("cv", _) if study.models.values().any(|model| model.fitted) => "cross-validation".to_owned(),
        ("fit" | "calibration", _) | (_, None) => format!("the {}", label(study, "partition", name).to_lowercase()),
        (_, Some(label)) => format!("the test set “{label}”"),
    }
}
