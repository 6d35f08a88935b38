//! The rows that a study is about, with everything that later layers need of them.

mod design;
mod flow;
mod identity;
mod outcome;
mod split;

use std::sync::Arc;

use indexmap::IndexMap;

use super::errors::{Errors, all};
use super::evaluate::{Evaluator, logicals, numbers};
use super::{Column, Table};
use crate::kernels::renumber;
use crate::lang::{Diagnostic, Expression, Span, Study};
use crate::stats::Outcome;

/// Every vector and column has one entry for each cohort row, in source order.
pub struct Cohort {
    /// Each row's position in the appended datasets.
    pub source_rows: Vec<u32>,
    pub flow: Flow,
    pub outcome: Outcome,
    /// All one without a survey weight. A missing weight is zero.
    pub weight: Vec<f64>,
    /// A number for each person, where the study has `person`.
    pub person: Option<Vec<u32>>,
    /// The study's `columns`, evaluated.
    pub columns: IndexMap<String, Arc<Column>>,
    /// `fit` first unless it is empty, then the `split` lines in order.
    pub partitions: Vec<Partition>,
    /// Under `positive` alone, the rows that left because it was unknown.
    pub unknown_outcome: Option<UnknownOutcome>,
    design_columns: Vec<(&'static str, Arc<Column>)>,
    sampling: Option<design::Sampling>,
    /// What its `split` lines say, so that a variant can tell whether it has the same ones.
    split_rules: Vec<String>,
}

pub struct UnknownOutcome {
    pub rows: usize,
    /// The outcome's columns that are missing in some of these rows, with the count, the largest first.
    pub columns: Vec<(String, usize)>,
}

pub struct Flow {
    pub source: usize,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub label: String,
    pub removed: usize,
    /// Rows whose condition was unknown. `include` removes them and `exclude` keeps them.
    pub unknown: usize,
    pub remaining: usize,
    /// The removed rows that left only for a missing value.
    pub incomplete: usize,
    /// Its position among the study's `cohort` lines. The outcome's step, which is last, has none.
    pub criterion: Option<usize>,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Fit,
    Calibration,
    Test,
}

pub struct Partition {
    pub name: String,
    pub role: Role,
    /// Rising positions in the cohort.
    pub rows: Vec<u32>,
}

/// The sampling design behind a set of rows: every source cluster in the strata that they touch.
/// Without `cluster`, each person or else each row is one.
pub struct Design {
    /// Each row's cluster. Clusters are numbered from zero, stratum by stratum.
    pub cluster: Vec<u32>,
    /// The number of clusters in each stratum, those with no member included. One means a certainty stratum.
    pub strata: Vec<u32>,
}

impl Cohort {
    /// `study` is bound to the table's types. A variant gives its `base`, whose rows keep their partition.
    pub fn new(study: &Study, table: &Table, base: Option<&Cohort>) -> Result<Self, Errors> {
        let mut flow = Flow { source: table.rows, steps: Vec::new() };
        let eligible = flow::eligible(study, table, &mut flow).map_err(|error| vec![error])?;
        let (source_rows, outcome, unknown_outcome) = outcome::classify(study, table, eligible, &mut flow)?;
        flow.check_not_empty().map_err(|error| vec![error])?;

        let mut members = Members::new(study, table, &source_rows);
        let columns = all(study
            .columns
            .iter()
            .map(|(name, expression)| Ok((name.clone(), members.evaluate(expression).map_err(|error| vec![error])?))));
        let survey = design::survey(study, &mut members);
        let person = identity::persons(study, table, &source_rows);
        let (columns, survey, person) = match (columns, survey, person) {
            (Ok(columns), Ok(survey), Ok(person)) => (columns, survey, person),
            (columns, survey, person) => {
                return Err([columns.err(), survey.err(), person.err()].into_iter().flatten().flatten().collect());
            }
        };
        let mut cohort = Self {
            source_rows: source_rows.clone(),
            flow,
            outcome,
            weight: survey.weight,
            person,
            columns: columns.into_iter().collect(),
            partitions: Vec::new(),
            unknown_outcome,
            design_columns: survey.columns,
            sampling: survey.sampling,
            split_rules: split::rules(study),
        };
        cohort.partitions = split::partitions(study, &cohort, &mut members, base).map_err(|error| vec![error])?;
        split::check(study, &cohort)?;
        Ok(cohort)
    }

    pub fn rows(&self) -> usize {
        self.source_rows.len()
    }

    pub fn partition(&self, name: &str) -> Option<&Partition> {
        self.partitions.iter().find(|partition| partition.name == name)
    }

    pub fn test_partitions(&self) -> impl Iterator<Item = &Partition> {
        self.partitions.iter().filter(|partition| partition.role == Role::Test)
    }

    /// The rows in no test partition, in rising order.
    pub fn development_rows(&self) -> Vec<u32> {
        let developing = self.partitions.iter().filter(|partition| partition.role != Role::Test);
        let mut rows: Vec<u32> = developing.flat_map(|partition| &partition.rows).copied().collect();
        rows.sort();
        rows
    }

    /// The person of each of these rows, or else the row itself, numbered from zero; and their number.
    fn units(&self, rows: &[u32]) -> (Vec<u32>, u32) {
        renumber(rows.iter().map(|&row| self.person.as_ref().map_or(row, |person| person[row as usize])))
    }

    /// Those of `weight`, `strata` and `cluster` that the study sets, as it evaluates them.
    pub fn design_columns(&self) -> Vec<(&'static str, Arc<Column>)> {
        self.design_columns.clone()
    }
}

/// Some rows of the table, on all of which a value must be defined.
struct Members<'a> {
    table: &'a Table,
    rows: &'a [u32],
    evaluator: Evaluator<'a>,
}

impl<'a> Members<'a> {
    fn new(study: &'a Study, table: &'a Table, rows: &'a [u32]) -> Self {
        Self { table, rows, evaluator: table.evaluator(&study.variables).on(rows) }
    }

    fn evaluate(&mut self, expression: &Expression) -> Result<Arc<Column>, Diagnostic> {
        self.evaluate_where(expression, |_| true)
    }

    fn evaluate_where(
        &mut self,
        expression: &Expression,
        matters: impl Fn(usize) -> bool,
    ) -> Result<Arc<Column>, Diagnostic> {
        self.evaluator.evaluate(expression)?.checked(matters, |row| self.table.place(self.rows[row] as usize))
    }

    fn condition(
        &mut self,
        expression: &Expression,
        matters: impl Fn(usize) -> bool,
    ) -> Result<Vec<Option<bool>>, Diagnostic> {
        Ok(logicals(&*self.evaluate_where(expression, matters)?, expression)?.into_owned())
    }

    fn numbers(&mut self, expression: &Expression) -> Result<Vec<f64>, Diagnostic> {
        Ok(numbers(&*self.evaluate(expression)?, expression)?.into_owned())
    }

    /// An error that states the problem and where it is, if any of these rows is bad.
    fn refuse(&self, is_bad: impl Fn(usize) -> bool, span: Span, problem: &str, hint: &str) -> Result<(), Diagnostic> {
        let bad = (0..self.rows.len()).filter(|&row| is_bad(row)).map(|row| self.rows[row]);
        self.table
            .in_rows(bad)
            .map_or(Ok(()), |rows| Err(Diagnostic::error(span, format!("{problem} {rows}")).hint(hint)))
    }
}

/// The hint for rows that lack something which every row needs.
fn include_known(what: impl std::fmt::Display) -> String {
    format!("to leave such rows out, add to `cohort`: `include when not missing({what})`")
}
