//! How many models a change reaches. A model counts once in each scenario, as it does in the results.

use super::changes::{Change, Edit};
use super::meaning::Kind;
use crate::lang::{Expression, ModelKind, SplitRule, Study};
use crate::tasks::{Entry, Which};

/// `None` where the change is not of a kind that touches a model.
pub fn models(change: &Change, names: &[String], before: &Study, after: &Study) -> Option<usize> {
    let study = if change.edit == Edit::Removed { before } else { after };
    let entries = Entry::all(study);
    let count = |is_reached: &dyn Fn(&Entry) -> bool| Some(entries.iter().filter(|entry| is_reached(entry)).count());
    match change.kind {
        Kind::Analysis | Kind::Waiver => None,
        Kind::Study if matches!(change.key.as_str(), "data" | "suppress_below") => None,
        Kind::Scenario => count(&|entry| names.contains(&entry.scenario)),
        Kind::Model => count(&|entry| matches!(&entry.model, Which::Named(model) if names.contains(model))),
        Kind::Variable if !reads(study, of_every_model(study), names) => {
            count(&|entry| inputs(study, entry).is_none_or(|inputs| reads(study, inputs, names)))
        }
        _ => Some(entries.len()),
    }
}

fn reads<'a>(study: &'a Study, expressions: Vec<&'a Expression>, names: &[String]) -> bool {
    let behind = study.names_behind(expressions);
    names.iter().any(|name| behind.contains(name))
}

fn of_every_model(study: &Study) -> Vec<&Expression> {
    let strata = study.splits.iter().flat_map(|split| match &split.rule {
        SplitRule::Random { by, .. } => by.as_slice(),
        SplitRule::When(_) => &[],
    });
    (study.cohort.iter().map(|step| &step.condition))
        .chain(study.outcome.expressions())
        .chain(study.survey.expressions())
        .chain(study.split_conditions())
        .chain(strata.filter_map(|key| study.columns.get(key)))
        .collect()
}

/// `None` where only the data or a model's file could say.
fn inputs<'a>(study: &'a Study, entry: &Entry) -> Option<Vec<&'a Expression>> {
    let Which::Named(model) = &entry.model else { return None };
    let keys = match &study.models[model].kind {
        ModelKind::Risk(key) | ModelKind::Score(key) => vec![key.as_str()],
        ModelKind::Learner(_) if !study.needs_every_column() => study.scenarios[&entry.scenario].predictors(),
        ModelKind::Learner(_) | ModelKind::Saved(_) => return None,
    };
    Some(keys.into_iter().filter_map(|key| study.columns.get(key)).collect())
}
