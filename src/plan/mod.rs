//! From a study's text to its task graph, and from the graph's outputs to the results.

mod checked;
mod checks;
mod collect;
mod describe;
mod export;
mod models;
mod only;
mod predictions;
pub mod privacy;

pub mod rules;
mod saved;

use indexmap::IndexMap;

pub use checked::Checked;
pub use collect::Collected;
pub use only::only;

use crate::analyses::{self, ANALYSES, Collect, Request};
use crate::engine::{Graph, Kind, Ref};
use crate::lang::{self, Diagnostic, Study};
use crate::schema::{Registry, Value};
use crate::stats::Predictions;
use crate::tasks::{self, Chosen, Entry, Evaluation, Planner, Reported, Which, outer_folds};
use crate::{data, learn};
use models::PlannedModel;

pub fn registry() -> Registry {
    Registry {
        learners: learn::learners::declarations(),
        analyses: ANALYSES.iter().map(|analysis| &analysis.declaration).collect(),
        procedure: learn::PROCEDURE,
        read: data::read::OPTIONS,
    }
}

/// Every kind of task that a graph may hold.
pub fn kinds() -> Vec<Kind> {
    tasks::KINDS.iter().copied().chain(analyses::kinds()).collect()
}

/// The study, if nothing that can be known without its data is wrong. Findings are `audit`'s.
pub fn compile(text: &str, overrides: &[(String, String)]) -> Result<Study, Vec<Diagnostic>> {
    let study = lang::compile(text, &registry(), overrides)?;
    let problems = checks::of_study(&study);
    if problems.is_empty() { Ok(study) } else { Err(problems) }
}

pub struct Plan<'a> {
    pub graph: Graph,
    checked: &'a Checked,
    models: Vec<PlannedModel<'a>>,
    best: IndexMap<String, Chosen<String>>,
    performances: Vec<Performance<'a>>,
    reported: Vec<Reported<'a>>,
    characteristics: Collect<'a>,
    analyses: IndexMap<&'a str, Collect<'a>>,
}

/// One model in one reported partition.
struct Performance<'a> {
    scenario: String,
    model: String,
    reported: Reported<'a>,
    predictions: Ref<Predictions>,
    evaluation: Ref<Evaluation>,
}

impl<'a> Plan<'a> {
    pub fn new(checked: &'a Checked) -> Result<Self, Vec<Diagnostic>> {
        let (study, base) = (&checked.study, checked.base());
        let mut planner =
            Planner::new(Graph::new(kinds()), base, checked.variant_populations(), &checked.saved, checked.blind);
        let (entries, reported) = (Entry::all(study), planner.reported(base));
        let resamples = if reported.iter().any(Reported::is_cross_validated) { outer_folds(base) } else { 0 };
        planner.allow(&entries, 1 + resamples).map_err(|problem| vec![problem])?;

        let contested = study.scenarios.keys().filter(|scenario| has_best(study, scenario));
        let best: IndexMap<_, _> = contested
            .map(|scenario| (scenario.clone(), planner.name(&Entry { scenario: scenario.clone(), model: Which::Best })))
            .collect();
        let (mut models, mut performances) = (Vec::new(), Vec::new());
        for entry in entries {
            let Which::Named(model) = &entry.model else { continue };
            let competes = best.get(&entry.scenario).is_some_and(|best| best.winner.is_some());
            models.push(PlannedModel::new(&mut planner, &entry, model, competes));
            for &reported in &reported {
                let predictions = planner.predictions(&entry, reported);
                let evaluation =
                    planner.evaluation(&entry.to_string(), predictions, reported).map_err(|problem| vec![problem])?;
                performances.push(Performance {
                    scenario: entry.scenario.clone(),
                    model: model.clone(),
                    reported,
                    predictions,
                    evaluation,
                });
            }
        }
        let characteristics = analyses::characteristics::by_partition(&checked.labels, &mut planner);
        let analyses = plan_analyses(checked, &mut planner)?;
        Ok(Self { graph: planner.graph, checked, models, best, performances, reported, characteristics, analyses })
    }
}

fn plan_analyses<'a>(
    checked: &'a Checked,
    planner: &mut Planner<'a>,
) -> Result<IndexMap<&'a str, Collect<'a>>, Vec<Diagnostic>> {
    let (mut planned, mut problems) = (IndexMap::new(), Vec::new());
    for (name, line) in &checked.study.analyses {
        let analysis = analyses::find(&line.call.name);
        if checked.blind && !analysis.blind {
            continue;
        }
        match (analysis.plan)(Request { name, settings: &line.call.settings, labels: &checked.labels }, planner) {
            Ok(collect) => drop(planned.insert(name.as_str(), collect)),
            Err(problem) => problems.push(Diagnostic { span: problem.span.or(Some(line.span)), ..problem }),
        }
    }
    if problems.is_empty() { Ok(planned) } else { Err(problems) }
}

/// A scenario has a best model where an analysis asks for it, or where knowing it costs no fit.
fn has_best(study: &Study, scenario: &str) -> bool {
    let learners = Entry { scenario: scenario.to_owned(), model: Which::Best }.learners(study);
    let all_tuned = !learners.is_empty() && learners.iter().all(|(_, call)| call.grid_size() > 1);
    let is_asked_for = study.analyses.values().any(|analysis| asked_best(analysis).contains(&scenario));
    learners.len() == 1 || is_asked_for || (all_tuned && checks::share_tuning(study))
}

/// The scenarios whose best model an analysis names.
fn asked_best(analysis: &lang::Analysis) -> Vec<&str> {
    fn within(value: &Value) -> Vec<&str> {
        match value {
            Value::Best(scenario) => vec![scenario],
            Value::List(items) => items.iter().flat_map(within).collect(),
            _ => Vec::new(),
        }
    }
    analysis.call.settings.0.values().flat_map(within).collect()
}
