//! Cutting a study down to the parts that `--only` names.

use crate::lang::{Diagnostic, Study};

/// Naming a model leaves out the other models, and naming a scenario the other scenarios. Of the analyses, only the
/// named ones stay, and they keep whatever they need. No name means the whole study.
pub fn only(study: &Study, names: &[String]) -> Result<Study, Vec<Diagnostic>> {
    let known = || study.models.keys().chain(study.scenarios.keys()).chain(study.analyses.keys()).map(String::as_str);
    if let Some(name) = names.iter().find(|name| known().all(|known| known != *name)) {
        let problem = Diagnostic::error(None, format!("`--only {name}` names no model, scenario or analysis"));
        return Err(vec![
            problem.hint(format!("name one of {}", known().collect::<Vec<_>>().join(", "))).suggest(name, known()),
        ]);
    }
    let mut cut = study.clone();
    if names.is_empty() {
        return Ok(cut);
    }
    cut.analyses.retain(|name, _| names.contains(name));
    if !cut.analyses.is_empty() {
        let is_part = |name: &&String| !study.analyses.contains_key(*name);
        return match names.iter().find(is_part) {
            None => Ok(cut),
            Some(name) => Err(vec![Diagnostic::error(
                None,
                format!("an analysis may use every model and scenario, so `--only` cannot name `{name}` too"),
            )]),
        };
    }
    cut.variants.clear();
    if study.models.keys().any(|name| names.contains(name)) {
        cut.models.retain(|name, _| names.contains(name));
    }
    if study.scenarios.keys().any(|name| names.contains(name)) {
        cut.scenarios.retain(|name, _| names.contains(name));
    }
    Ok(cut)
}
