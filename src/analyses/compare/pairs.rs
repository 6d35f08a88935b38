//! Which models are compared.

use indexmap::IndexSet;

use crate::lang::{Diagnostic, Study};
use crate::schema::{Settings, Value};
use crate::tasks::{Entry, Which};

/// Each entry with the one that it is held against.
pub fn pairs(settings: &Settings, study: &Study) -> Result<IndexSet<[Entry; 2]>, Diagnostic> {
    let refuse = |message: String, hint: &str| Err(Diagnostic::error(None, message).hint(hint));
    let is_in_each_scenario = |entry: &Entry| !entry.is_given() && entry.model != Which::Best;
    let matched = |own: Vec<Entry>, against: Vec<Entry>| -> Vec<[Entry; 2]> {
        let all = own.iter().flat_map(|own| against.iter().map(|against| [own.clone(), against.clone()]));
        all.filter(|pair| pair[0] != pair[1])
            .filter(|pair| pair[0].scenario == pair[1].scenario || !pair.iter().all(is_in_each_scenario))
            .collect()
    };
    let pairs = match (settings.get("against"), settings.list("pairs")) {
        (Some(Value::Scenario(scenario)), []) => (Entry::all(study).into_iter())
            .filter(|entry| !entry.is_given() && entry.scenario != *scenario)
            .map(|entry| [entry.clone(), Entry { scenario: scenario.clone(), ..entry }])
            .collect(),
        (Some(model), []) => matched(Entry::all(study), Entry::of(study, model)),
        (None, listed @ [_, ..]) => {
            let mut pairs = Vec::new();
            for pair in listed {
                match pair.items() {
                    [own, against] if own != against => {
                        pairs.extend(matched(Entry::of(study, own), Entry::of(study, against)))
                    }
                    _ => {
                        return refuse(
                            format!("`{pair}` is not a pair of different models"),
                            "write `pairs = [[a, b], [c, d]]`",
                        );
                    }
                }
            }
            pairs
        }
        _ => {
            return refuse(
                "`compare` takes either `against` or `pairs`".to_owned(),
                "write `against = a`, or `pairs = [[a, b]]`",
            );
        }
    };
    if pairs.len() <= usize::from(skips_winner(settings, study)) {
        return refuse("there is nothing to compare it with".to_owned(), "add another model or scenario");
    }
    Ok(pairs.into_iter().collect())
}

/// Whether a best model predicts just as its winner does. Under cross-validation each fold has its own winner.
pub fn best_is_winner(study: &Study) -> bool {
    study.is_tested() || study.learners().count() == 1
}

/// Whether `against` is such a best model, so that its winner is not held against it.
pub fn skips_winner(settings: &Settings, study: &Study) -> bool {
    matches!(settings.get("against"), Some(Value::Best(_))) && best_is_winner(study)
}

/// The number of p values in one partition.
pub fn comparisons(settings: &Settings, study: &Study) -> usize {
    pairs(settings, study).map_or(0, |pairs| pairs.len() - usize::from(skips_winner(settings, study)))
}
