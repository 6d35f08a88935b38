//! A study bound to its data: everything that is known before any fit.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{checks, saved};
use crate::audit::{self, Finding};
use crate::data::read::{Record, Sources};
use crate::data::{self, Cohort, Table};
use crate::lang::{self, Diagnostic, Study};
use crate::tasks::{ModelFile, Population};

pub struct Checked {
    pub study: Study,
    pub table: Table,
    pub cohort: Cohort,
    pub variants: IndexMap<String, Cohort>,
    /// The files of the `saved` models, by the models' names.
    pub saved: IndexMap<String, ModelFile>,
    pub saved_sources: Vec<Record>,
    /// For each variable and each key of the study's `columns`.
    pub labels: IndexMap<String, String>,
    /// Those of the study and of its data.
    pub findings: Vec<Finding>,
    pub blind: bool,
}

impl Checked {
    pub fn new(study: &Study, sources: &Sources, blind: bool) -> Result<Self, Vec<Diagnostic>> {
        let mut study = study.clone();
        let (saved, saved_sources) = saved::load(&mut study, sources)?;
        let table = data::load(&study, sources)?;
        saved::find_predictors(&study, &saved, &table)?;
        study.note_long_columns(&table.files.iter().map(|file| file.header.as_slice()).collect::<Vec<_>>());
        let study = lang::bind(&study, &table.types(), table.header())?;
        let cohort = cohort(&study, &table, None, &saved)?;
        let variant = |(name, variant): (&String, &lang::Variant)| {
            let within = |problem: Diagnostic| problem.related(variant.span, format!("in the variant `{name}`"));
            let cohort = self::cohort(&variant.study, &table, Some(&cohort), &saved);
            cohort
                .map(|cohort| (name.clone(), cohort))
                .map_err(|problems| problems.into_iter().map(within).collect::<Vec<_>>())
        };
        let variants: Vec<_> = study.variants.iter().collect::<Vec<_>>().into_par_iter().map(variant).collect();
        let variants = variants.into_iter().collect::<Result<_, _>>()?;
        let mut findings = audit::of_study(&study);
        findings.extend(audit::of_data(&study, &table, &cohort, &variants, blind));
        Ok(Self {
            labels: labels(&study, &table),
            study,
            table,
            cohort,
            variants,
            saved,
            saved_sources,
            findings,
            blind,
        })
    }

    /// Roughly the memory that the data take while a run goes on: the table, the cohort and each scenario's copy.
    pub fn bytes(&self) -> u64 {
        let copies: usize = self.study.scenarios.values().map(|scenario| scenario.predictors().len()).sum();
        8 * (self.table.rows * self.table.types().len()
            + self.cohort.weight.len() * (self.cohort.columns.len() + copies)) as u64
    }

    pub fn base(&self) -> Population<'_> {
        Population { variant: None, study: &self.study, cohort: &self.cohort }
    }

    pub fn variant_populations(&self) -> Vec<Population<'_>> {
        let variants = self.study.variants.iter().zip(self.variants.values());
        variants
            .map(|((name, variant), cohort)| Population { variant: Some(name), study: &variant.study, cohort })
            .collect()
    }
}

fn cohort(
    study: &Study,
    table: &Table,
    base: Option<&Cohort>,
    saved: &IndexMap<String, ModelFile>,
) -> Result<Cohort, Vec<Diagnostic>> {
    let cohort = Cohort::new(study, table, base)?;
    let problems = checks::of_cohort(study, &cohort, saved);
    if problems.is_empty() { Ok(cohort) } else { Err(problems) }
}

/// The study's label, or else the file's, or else the name.
fn labels(study: &Study, table: &Table) -> IndexMap<String, String> {
    let label = |name: &String| {
        let own = study.variables.get(name).map(|variable| variable.label.as_ref());
        (name.clone(), own.unwrap_or_else(|| table.labels.get(name)).unwrap_or(name).clone())
    };
    study.variables.keys().chain(study.columns.keys()).map(label).collect()
}
