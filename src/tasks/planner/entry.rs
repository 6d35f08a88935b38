//! What is planned: a model, in a scenario, for a population.

use crate::data::{Cohort, Partition, Role};
use crate::lang::{self, ModelKind, Study};
use crate::learn::Term;
use crate::results::GIVEN;
use crate::schema::{Call, Value};

/// The base study or one of its variants, with its rows.
#[derive(Clone, Copy)]
pub struct Population<'a> {
    pub variant: Option<&'a str>,
    pub study: &'a Study,
    pub cohort: &'a Cohort,
}

impl<'a> Population<'a> {
    pub fn partition(&self, role: Role) -> Option<&'a Partition> {
        self.cohort.partitions.iter().find(|partition| partition.role == role)
    }

    pub(super) fn development(&self, role: Role) -> &'a Partition {
        self.partition(role).expect("a selection is of a partition that exists")
    }

    pub(super) fn suffix(&self) -> String {
        self.variant.map(|variant| format!(" under {variant}")).unwrap_or_default()
    }
}

/// A model in a scenario.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Entry {
    pub scenario: String,
    pub model: Which,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Which {
    Named(String),
    Best,
}

impl Entry {
    pub fn named(scenario: &str, model: &str) -> Self {
        Self { scenario: scenario.to_owned(), model: Which::Named(model.to_owned()) }
    }

    /// Every fitted model in every scenario, and then the given models.
    pub fn all(study: &Study) -> Vec<Self> {
        let fitted = study
            .scenarios
            .keys()
            .flat_map(|scenario| study.learners().map(move |(model, ..)| Self::named(scenario, model)));
        let given = study.models.iter().filter(|(_, model)| !matches!(model.kind, ModelKind::Learner(_)));
        fitted.chain(given.map(|(model, _)| Self::named(GIVEN, model))).collect()
    }

    /// What a setting of `Kind::Model`, or a list of them, stands for. A model's name means it in every scenario.
    pub fn of(study: &Study, value: &Value) -> Vec<Self> {
        match value {
            Value::Best(scenario) => vec![Self { scenario: scenario.clone(), model: Which::Best }],
            Value::Model(name) => {
                Self::all(study).into_iter().filter(|entry| entry.model == Which::Named(name.clone())).collect()
            }
            Value::List(items) => items.iter().flat_map(|item| Self::of(study, item)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_given(&self) -> bool {
        self.scenario == GIVEN
    }

    /// The learners that it may turn out to be, each with its model's name. A given model has none.
    /// They come in order of name, so that a tie for `best` does not go to whichever was declared first.
    pub fn learners<'a>(&self, study: &'a Study) -> Vec<(&'a String, &'a Call)> {
        let mut own: Vec<_> = study
            .learners()
            .map(|(name, _, call)| (name, call))
            .filter(|(name, _)| self.model == Which::Best || self.model == Which::Named(name.to_string()))
            .collect();
        own.sort_by_key(|(name, _)| *name);
        own
    }

    /// At most how many fits its whole procedure takes.
    pub(super) fn fits(&self, study: &Study) -> usize {
        let fits = |(name, learner): (&String, &Call)| {
            let tuning = &study.models[name].procedure.call("tuning").settings;
            let candidates = learner.grid_size();
            let is_scored = candidates > 1 || self.model == Which::Best;
            1 + if is_scored { candidates * tuning.whole("folds") * tuning.whole("repeats") } else { 0 }
        };
        self.learners(study).into_iter().map(fits).sum()
    }
}

impl std::fmt::Display for Entry {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.model {
            Which::Named(model) => write!(out, "{}.{model}", self.scenario),
            Which::Best => write!(out, "best({})", self.scenario),
        }
    }
}

/// A population with the predictors and terms to learn from.
#[derive(Clone)]
pub struct Setup<'a> {
    pub population: Population<'a>,
    /// Keys of the cohort's columns, in the order of a frame's features.
    pub predictors: Vec<String>,
    pub terms: Vec<Term>,
    /// For the names of its tasks.
    pub label: String,
}

impl<'a> Setup<'a> {
    /// A scenario, less every term that uses one of the predictors in `without`.
    pub fn new(population: Population<'a>, scenario: &str, without: &[String]) -> Self {
        let scenario_terms = &population.study.scenarios[scenario];
        let mut predictors: Vec<String> = scenario_terms.predictors().into_iter().map(str::to_owned).collect();
        predictors.retain(|name| !without.contains(name));
        let position = |name: &String| predictors.iter().position(|predictor| predictor == name);
        // Every predictor has a main effect, also one that the scenario names only in an interaction.
        let mut terms: Vec<Term> = (0..predictors.len()).map(Term::Plain).collect();
        for term in &scenario_terms.terms {
            match term {
                lang::Term::Spline { column, knots } => position(column)
                    .into_iter()
                    .for_each(|feature| terms[feature] = Term::Spline { feature, knots: *knots }),
                lang::Term::Interaction(first, second) => terms.extend(
                    position(first).zip(position(second)).map(|(first, second)| Term::Interaction(first, second)),
                ),
                lang::Term::Plain(_) | lang::Term::AllExcept(_) => {}
            }
        }
        let less = if without.is_empty() { String::new() } else { format!(" without {}", without.join(", ")) };
        Self { population, predictors, terms, label: format!("{scenario}{less}{}", population.suffix()) }
    }
}
