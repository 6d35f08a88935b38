//! What a description of the cohort covers: which groups of rows, and which variables.

use super::{Fields, groups};
use crate::analyses::Request;
use crate::data::{Partition, Role};
use crate::kernels::{every_row, select};
use crate::lang::Diagnostic;
use crate::results::Row;
use crate::schema::{Kind, Setting, Value};
use crate::tasks::{Planner, Population, Setup};

pub const BY: Setting =
    Setting::optional("by", Kind::Column, "the variable whose levels make the groups, or else the partitions");
pub const VARIABLES: Setting =
    Setting::optional("variables", Kind::List(&Kind::Column), "the variables to describe, or else the predictors");

/// The cohort as a description divides it: by the setting `by`, or else into its partitions.
pub struct Grouping<'a> {
    /// A column's key, or `partition`.
    pub by: &'a str,
    /// Each group's level, and its rows of the cohort.
    pub groups: Vec<(String, Vec<u32>)>,
    /// The partitions that the groups are, if they are.
    pub partitions: Option<Vec<&'a Partition>>,
    /// Such as "each part of the data".
    pub words: String,
}

impl<'a> Grouping<'a> {
    pub fn of_partitions(population: Population<'a>) -> Self {
        Self::of_these(population.cohort.partitions.iter().collect(), "each part of the data")
    }

    fn of_these(partitions: Vec<&'a Partition>, words: &str) -> Self {
        let groups = partitions.iter().map(|partition| (partition.name.clone(), partition.rows.clone())).collect();
        Self { by: "partition", groups, partitions: Some(partitions), words: words.to_owned() }
    }

    pub fn new(request: Request<'a>, planner: &Planner<'a>) -> Result<Self, Diagnostic> {
        let (base, cohort) = (planner.base, planner.base.cohort);
        // A column that `by` or `variables` names may tell of the outcome, so a blind run keeps test rows out.
        let hides_tests = planner.blind && cohort.test_partitions().next().is_some();
        let Some(by) = request.settings.optional_text("by") else {
            if hides_tests && !request.settings.list("variables").is_empty() {
                let seen = cohort.partitions.iter().filter(|partition| partition.role != Role::Test);
                return Ok(Self::of_these(seen.collect(), "each part of the development data"));
            }
            return Ok(Self::of_partitions(base));
        };
        let rows = if hides_tests { cohort.development_rows() } else { every_row(cohort.rows()) };
        let groups = groups(base, by, &rows)?.into_iter().map(|group| (group.level, select(&rows, &group.members)));
        let whole = if hides_tests { "the development data" } else { "the cohort" };
        let words = format!("{whole}, by “{}”", request.labels[by]);
        Ok(Self { by, groups: groups.collect(), partitions: None, words })
    }

    /// The fields that start a group's rows.
    pub fn row(&self, level: &str) -> Row {
        let row = Row::new().with("by", self.by).with("level", level);
        if self.partitions.is_some() { row.with("partition", level) } else { row }
    }

    /// What heads a group's column.
    pub fn pattern(&self) -> String {
        if self.partitions.is_some() { "{partition}" } else { "{level}" }.to_owned()
    }
}

/// The predictors of each scenario and of each saved model, or else those that the setting `variables` lists.
pub fn predictor_sets<'a>(planner: &Planner<'a>, listed: &[Value]) -> Vec<Setup<'a>> {
    let population = planner.base;
    let setup = |label: &str, predictors| Setup { population, predictors, terms: Vec::new(), label: label.to_owned() };
    if !listed.is_empty() {
        return vec![setup("a description", listed.iter().map(ToString::to_string).collect())];
    }
    let scenarios = population.study.scenarios.keys().map(|scenario| Setup::new(population, scenario, &[]));
    let saved = planner.saved.iter().map(|(name, file)| {
        setup(name, file.about.predictors.iter().map(|predictor| predictor.name.clone()).collect())
    });
    scenarios.chain(saved).collect()
}
