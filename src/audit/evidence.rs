//! What the rules are given.

use std::sync::Arc;

use indexmap::IndexSet;

use super::wording::Counts;
use crate::data::{Cohort, Column, Partition, Step, Table};
use crate::lang::{Expression, Span, Study};
use crate::results::Results;

pub struct Data<'a> {
    pub study: &'a Study,
    pub table: &'a Table,
    pub cohort: &'a Cohort,
    pub blind: bool,
    pub counts: Counts,
    /// Of every scenario, each once.
    pub predictors: Vec<Predictor<'a>>,
    pub development: Vec<u32>,
    /// The development rows that were not censored before the horizon, each with whether it is a case.
    pub labelled: Vec<(usize, bool)>,
}

pub struct Predictor<'a> {
    pub name: &'a str,
    pub expression: &'a Expression,
    pub column: &'a Arc<Column>,
}

impl<'a> Data<'a> {
    pub fn new(study: &'a Study, table: &'a Table, cohort: &'a Cohort, blind: bool) -> Self {
        let predictor = |(name, expression)| Some(Predictor { name, expression, column: cohort.columns.get(name)? });
        let development = cohort.development_rows();
        let followed = development.iter().map(|&row| row as usize).filter(|&row| !cohort.outcome.is_censored(row));
        let labelled = followed.map(|row| (row, cohort.outcome.is_event(row)));
        Self {
            study,
            table,
            cohort,
            blind,
            counts: Counts::new(study),
            predictors: predictors(study).filter_map(predictor).collect(),
            labelled: labelled.collect(),
            development,
        }
    }

    /// Some of the rows that a step removes, among those that reach it. The figures are withheld where, with those of
    /// the flow diagram, they would give a small count away.
    pub fn removed_by(&self, step: &Step, part: usize, noun: &str) -> Option<String> {
        let removals = self.cohort.flow.steps.iter().map(|step| step.removed);
        let telling = removals.chain([step.removed - part]).any(|count| self.counts.is_small(count));
        (!telling).then(|| self.counts.among(part, step.removed + step.remaining, noun))
    }

    /// Of its `split` line, or for `fit` of the outcome.
    pub fn span(&self, partition: &Partition) -> Span {
        let split = self.study.splits.iter().find(|split| split.name == partition.name);
        split.map_or(self.study.outcome.span, |split| split.span)
    }
}

/// What the results do not hold of one fitted model.
#[derive(Debug, Clone, Default)]
pub struct Fit {
    pub scenario: String,
    pub model: String,
    /// The predictors whose coefficients have no finite estimate.
    pub separated: Vec<String>,
    /// For each reported partition, its name and its rows' probabilities. A `score` has none.
    pub probabilities: Vec<(String, Vec<f64>)>,
}

pub struct Fits<'a> {
    pub study: &'a Study,
    pub results: &'a Results,
    pub fits: &'a [Fit],
}

impl Fits<'_> {
    pub fn span(&self, model: &str) -> Span {
        self.study.models.get(model).map_or(self.study.outcome.span, |model| model.span)
    }
}

/// The predictors of every scenario, each once.
pub fn predictors(study: &Study) -> impl Iterator<Item = (&str, &Expression)> {
    let names: IndexSet<&str> = study.scenarios.values().flat_map(|scenario| scenario.predictors()).collect();
    names.into_iter().filter_map(|name| Some((name, study.columns.get(name)?)))
}
