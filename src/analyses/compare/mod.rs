//! Paired differences in AUC between models.

mod pairs;
mod present;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use pairs::comparisons;

use super::shared::{Assessed, Difference, Fields, model_names};
use super::{Analysis, Collect, Request};
use crate::engine::{self, Failure, Inputs, Note, Ref, Run, Task};
use crate::lang::{Diagnostic, Study};
use crate::results::Row;
use crate::schema::Fallback::Word;
use crate::schema::{Declaration, Kind, Setting, Settings, Value};
use crate::stats::{self, Predictions, delong};
use crate::tasks::{Chosen, Entry, Evaluation, Observed, Planner, Which};
use pairs::{best_is_winner, pairs, skips_winner};
use present::{method, present};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "compare",
        summary: "paired differences in AUC",
        settings: &[
            Setting::optional(
                "against",
                Kind::Either(&[Kind::Scenario, Kind::Model]),
                "the model or the scenario that the others are held against",
            ),
            Setting::optional(
                "pairs",
                Kind::List(&Kind::List(&Kind::Model)),
                "pairs of models, each the first less the second",
            ),
            Setting::new(
                "test",
                Kind::Word(&["bootstrap", "delong"]),
                Word("bootstrap"),
                "the source of the standard error",
            ),
            Setting::new(
                "adjust",
                Kind::Word(&["holm", "none"]),
                Word("holm"),
                "the adjustment for the number of tests",
            ),
        ],
    },
    tasks: &[engine::Kind::of::<DeLong>()],
    blind: false,
    check,
    plan,
};

#[derive(Serialize, Deserialize)]
struct DeLong {
    predictions: [Ref<Predictions>; 2],
    observed: Ref<Observed>,
}

impl Task for DeLong {
    const KIND: &'static str = "delong";
    type Output = Difference;

    fn run(&self, inputs: &Inputs) -> Result<Difference, Failure> {
        let (own, against) = (inputs.get(self.predictions[0])?, inputs.get(self.predictions[1])?);
        let cases = inputs.get(self.observed)?.outcome.cases();
        Ok(Difference {
            aucs: [&own, &against].map(|side| delong::auc(&cases, &side.values).estimate),
            estimate: delong::difference(&cases, &own.values, &against.values),
            degrees_of_freedom: None,
        })
    }
}

enum Test {
    Bootstrap([Ref<Evaluation>; 2]),
    DeLong(Ref<Difference>),
}

fn check(settings: &Settings, study: &Study) -> Result<(), Diagnostic> {
    if settings.text("test") == "delong" && study.has_time() {
        return Err(Diagnostic::error(None, "DeLong's test would ignore censoring").hint("write `test = bootstrap`"));
    }
    pairs(settings, study).map(drop)
}

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let study = planner.base.study;
    let pairs = pairs(settings, study)?;
    let entries: Vec<Entry> = pairs.iter().flatten().cloned().collect();
    let names = names(planner, settings, &entries);
    let mut planned = Vec::new();
    for reported in planner.reported(planner.base) {
        for (pair, names) in pairs.iter().zip(names.chunks(2)) {
            let sides = [0, 1].map(|side| Assessed { model: names[side].clone(), entry: pair[side].clone(), reported });
            let test = if settings.text("test") == "delong" {
                let predictions = pair.each_ref().map(|entry| planner.predictions(entry, reported));
                let (observed, rows) = (planner.observed(reported)?, reported.partition.rows.len());
                let note = Note::new(format!("DeLong's test of {} against {}", pair[0], sides[1]));
                Test::DeLong(
                    planner
                        .graph
                        .add(DeLong { predictions, observed }, note.cost(rows as f64 * 4e-7, rows as u64 * 64)),
                )
            } else {
                Test::Bootstrap([sides[0].evaluation(planner)?, sides[1].evaluation(planner)?])
            };
            planned.push((sides, test));
        }
    }
    let method = method(settings, study, &entries);
    Ok(Box::new(move |run| Ok(present(rows(settings, &planned, run)?, settings, study, method.clone()))))
}

/// A best model has its winner's name only where it has that model's AUC too.
fn names(planner: &mut Planner, settings: &Settings, entries: &[Entry]) -> Vec<Chosen<String>> {
    let study = planner.base.study;
    if best_is_winner(study) && !skips_winner(settings, study) {
        return model_names(planner, entries);
    }
    let name = |entry: &Entry| match entry.model {
        Which::Best if !best_is_winner(study) => Chosen::only(entry.to_string()),
        _ => planner.name(entry),
    };
    entries.iter().map(name).collect()
}

fn rows(settings: &Settings, planned: &[([Assessed; 2], Test)], run: &Run) -> Result<Vec<Row>, Failure> {
    let scenario =
        settings.get("against").filter(|against| matches!(against, Value::Scenario(_))).and_then(Value::text);
    let mut families: IndexMap<_, Vec<(Row, Difference)>> = IndexMap::new();
    for ([own, against], test) in planned {
        let name = against.model.get(run)?;
        if own.entry.scenario == against.entry.scenario && own.model.get(run)? == name {
            continue;
        }
        let difference = match test {
            Test::Bootstrap([own, against]) => Difference::paired(&*run.get(*own)?, &*run.get(*against)?),
            Test::DeLong(difference) => Difference::clone(&*run.get(*difference)?),
        };
        let row = own.row(run)?.with("against", scenario.unwrap_or(name));
        let row = row.with("against_scenario", against.entry.scenario.as_str());
        families
            .entry((own.reported.name, scenario.unwrap_or(&own.entry.scenario)))
            .or_default()
            .push((row, difference));
    }
    let mut rows = Vec::new();
    for family in families.into_values() {
        let p: Vec<_> = family.iter().map(|(_, difference)| difference.p()).collect();
        let adjusted = if settings.text("adjust") == "holm" { stats::holm(&p) } else { p };
        rows.extend(
            family.into_iter().zip(adjusted).map(|((row, difference), p)| difference.add_to(row).with("p_adjusted", p)),
        );
    }
    Ok(rows)
}
