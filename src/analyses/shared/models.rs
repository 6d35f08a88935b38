//! Which models an analysis is about.

use indexmap::IndexSet;

use super::Fields;
use crate::engine::{Failure, Ref, Run};
use crate::lang::{Diagnostic, ModelKind, Study};
use crate::results::Row;
use crate::schema::{Fallback, Kind, Setting, Settings, Value};
use crate::tasks::{Chosen, Entry, Evaluation, Planner, Reported, Which};

pub const MODELS: Setting =
    Setting::optional("models", Kind::List(&Kind::Model), "the models, or else all that it applies to");
pub const SOME_MODELS: Setting = Setting::new("models", Kind::List(&Kind::Model), Fallback::Required, "the models");
pub const SCENARIO: Setting = Setting::optional("scenario", Kind::Scenario, "the one scenario to take the models in");

/// What the settings `models` and `scenario` stand for. `unsuited` says why a kind of model cannot take part.
pub fn entries(
    settings: &Settings,
    study: &Study,
    unsuited: fn(&ModelKind) -> Option<&'static str>,
) -> Result<Vec<Entry>, Diagnostic> {
    let scenario = settings.optional_text("scenario");
    let is_wanted = |entry: &Entry| scenario.is_none_or(|scenario| entry.scenario == scenario);
    let objection = |entry: &Entry| match &entry.model {
        Which::Named(name) => unsuited(&study.models[name].kind),
        Which::Best => None,
    };
    let mut entries = IndexSet::new();
    for value in settings.list("models") {
        let own: Vec<Entry> = Entry::of(study, value).into_iter().filter(is_wanted).collect();
        if let Some(objection) = own.iter().find_map(objection) {
            return Err(Diagnostic::error(None, format!("`{value}` {objection}")).hint("leave it out of this analysis"));
        } else if own.is_empty() {
            let message = format!("`{value}` is no model of the scenario `{}`", scenario.unwrap_or_default());
            return Err(Diagnostic::error(None, message).hint("remove `scenario`"));
        }
        entries.extend(own);
    }
    if settings.get("models").is_none() {
        entries.extend(Entry::all(study).into_iter().filter(|entry| is_wanted(entry) && objection(entry).is_none()));
    }
    if entries.is_empty() {
        let first =
            study.models.iter().find_map(|(name, model)| Some(format!(": `{name}` {}", unsuited(&model.kind)?)));
        let message = format!("this analysis has no model to work on{}", first.unwrap_or_default());
        return Err(Diagnostic::error(None, message).hint("name a model that suits it, or remove the analysis"));
    }
    Ok(entries.into_iter().collect())
}

/// For an analysis that fits its models again.
pub fn fitted_entries(settings: &Settings, study: &Study) -> Result<Vec<Entry>, Diagnostic> {
    entries(settings, study, |kind| {
        (!matches!(kind, ModelKind::Learner(_))).then_some("is not fitted in this study, so it cannot be fitted again")
    })
}

/// For an analysis of probabilities.
pub fn risk_entries(settings: &Settings, study: &Study) -> Result<Vec<Entry>, Diagnostic> {
    entries(settings, study, without_risk)
}

pub fn without_risk(kind: &ModelKind) -> Option<&'static str> {
    matches!(kind, ModelKind::Score(_)).then_some("is a score, and gives no probabilities")
}

/// What each entry's rows call its model. `best` takes the winner's name, unless another entry has it.
pub fn model_names(planner: &mut Planner, entries: &[Entry]) -> Vec<Chosen<String>> {
    let name = |entry: &Entry| {
        let is_taken =
            |name: &str| entry.model == Which::Best && entries.contains(&Entry::named(&entry.scenario, name));
        let best = Value::Best(entry.scenario.clone());
        planner.name(entry).map(|name| if is_taken(name) { best.to_string() } else { name.clone() })
    };
    entries.iter().map(name).collect()
}

/// The fields that start an entry's rows.
pub fn entry_row(partition: &str, entry: &Entry, model: &Chosen<String>, run: &Run) -> Result<Row, Failure> {
    let row = Row::new().with("partition", partition).with("scenario", entry.scenario.as_str());
    Ok(row.with("model", model.get(run)?.as_str()))
}

/// A model in a reported partition.
pub struct Assessed<'a> {
    pub entry: Entry,
    pub reported: Reported<'a>,
    pub model: Chosen<String>,
}

impl<'a> Assessed<'a> {
    /// Each entry in each of the base study's reported partitions.
    pub fn all(planner: &mut Planner<'a>, entries: &[Entry]) -> Vec<Self> {
        let partitions = planner.reported(planner.base);
        Self::within(planner, entries, &partitions)
    }

    pub fn within(planner: &mut Planner<'a>, entries: &[Entry], partitions: &[Reported<'a>]) -> Vec<Self> {
        let names = model_names(planner, entries);
        let each = |&reported: &Reported<'a>| {
            entries.iter().zip(&names).map(move |(entry, name)| Self {
                entry: entry.clone(),
                reported,
                model: name.clone(),
            })
        };
        partitions.iter().flat_map(each).collect()
    }

    pub fn evaluation(&self, planner: &mut Planner<'a>) -> Result<Ref<Evaluation>, Diagnostic> {
        let predictions = planner.predictions(&self.entry, self.reported);
        planner.evaluation(&self.entry.to_string(), predictions, self.reported)
    }

    /// The fields that start each of its rows.
    pub fn row(&self, run: &Run) -> Result<Row, Failure> {
        entry_row(self.reported.name, &self.entry, &self.model, run)
    }

    /// With its `n` and `events`.
    pub fn counted_row(&self, run: &Run, rows: &[u32]) -> Result<Row, Failure> {
        Ok(self.row(run)?.counts(self.reported.population.cohort, rows))
    }
}

/// For the names of tasks.
impl std::fmt::Display for Assessed<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} in {}", self.entry, self.reported.name)
    }
}
