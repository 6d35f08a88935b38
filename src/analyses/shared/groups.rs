//! Dividing rows by the levels of a column.

use super::Fields;
use crate::analyses::Request;
use crate::data::{Column, Levels, Partition, Role};
use crate::kernels::{every_row, select};
use crate::lang::{Diagnostic, Expression, Node};
use crate::results::Row;
use crate::schema::Value;
use crate::tasks::{Planner, Population, Setup};

const MOST_NUMBERS: usize = 50;
const MOST_LEVELS: usize = 200;

pub struct Group {
    pub level: String,
    /// Positions among the rows that were divided.
    pub members: Vec<u32>,
}

/// These cohort rows by each level that the cohort has or the study declares, and then those with a missing value.
/// A group may be empty, unless `split` itself keeps its value from these rows.
pub fn groups(population: Population, key: &str, rows: &[u32]) -> Result<Vec<Group>, Diagnostic> {
    let column = &*population.cohort.columns[key];
    let Levels { names, rows: level_of, .. } = column.to_levels();
    let is_declared = matches!(column, Column::Category(_) | Column::Logical(_));
    let is_key = |part: &Expression| matches!(&part.node, Node::Column(name) | Node::Variable(name) if name == key);
    let splits = population.study.split_conditions().flat_map(Expression::walk).any(is_key);

    let place = |level: u32| (level as usize).min(names.len());
    let mut is_kept = vec![is_declared; names.len() + 1];
    level_of.iter().for_each(|&level| is_kept[place(level)] |= !splits);
    is_kept[names.len()] = false;
    rows.iter().for_each(|&row| is_kept[place(level_of[row as usize])] = true);
    refuse_too_many(key, column, is_kept[..names.len()].iter().filter(|&&is_kept| is_kept).count())?;

    let mut members = vec![Vec::new(); names.len() + 1];
    (0..).zip(rows).for_each(|(position, &row)| members[place(level_of[row as usize])].push(position));
    let missing = if names.iter().any(|name| name == "missing") { "(missing value)" } else { "missing" };
    let all = names.into_iter().chain([missing.to_owned()]).zip(members).zip(is_kept);
    Ok(all.filter(|(_, is_kept)| *is_kept).map(|((level, members), _)| Group { level, members }).collect())
}

fn refuse_too_many(key: &str, column: &Column, count: usize) -> Result<(), Diagnostic> {
    let (most, hint) = match column.levels() {
        None => (MOST_NUMBERS, format!("cut it into groups with `bands({key}, […])`")),
        Some(_) => (MOST_LEVELS, "merge its levels with `case`".to_owned()),
    };
    let message = format!("`{key}` has {count} distinct values, and can make at most {most} groups");
    if count > most { Err(Diagnostic::error(None, message).hint(hint)) } else { Ok(()) }
}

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
