//! Methodological findings: one small rule each, over a study, its data or its fits.

mod evidence;
mod reading;
mod rule;
mod rules;
mod wording;

use std::collections::HashSet;

use indexmap::IndexMap;
use rayon::prelude::*;

pub use evidence::Fit;
use evidence::{Data, Fits};
use rule::{Check, Concern};
pub use rule::{Needs, Rule, manual};
pub use rules::{RULES, sentinels};

use crate::analyses::refit;
use crate::data::{Cohort, Table};
use crate::lang::{Diagnostic, Level, Study};
use crate::results::{self, Results};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// It carries the rule's name and level.
    pub diagnostic: Diagnostic,
    pub waived: bool,
    /// The variant that raised it. `None` is the base study.
    pub variant: Option<String>,
}

impl Finding {
    /// Whether it stops the run.
    pub fn blocks(&self) -> bool {
        self.diagnostic.level == Level::Error && !self.waived
    }
}

impl From<&Finding> for results::Finding {
    fn from(Finding { diagnostic, waived, variant }: &Finding) -> Self {
        Self {
            name: diagnostic.name.unwrap_or("unknown_waiver").to_owned(),
            level: match diagnostic.level {
                Level::Error => results::Level::Error,
                Level::Warning => results::Level::Warning,
                Level::Note => results::Level::Note,
            },
            message: diagnostic.message.clone(),
            waived: *waived,
            variant: variant.clone(),
        }
    }
}

pub fn unwaived(findings: &[Finding]) -> Vec<Diagnostic> {
    findings.iter().filter(|finding| !finding.waived).map(|finding| finding.diagnostic.clone()).collect()
}

pub fn rule(name: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.name == name)
}

/// What the study's text alone shows. Give it the bound study where there is one, as binding fills in
/// `columns(except = …)`. A waiver that names no finding is an error with no name, which nothing waives.
pub fn of_study(study: &Study) -> Vec<Finding> {
    let unknown =
        study.waivers.iter().map(|waiver| &waiver.finding).filter(|name| rule(&name.value).is_none()).map(|name| {
            let error = Diagnostic::error(name.span, format!("there is no finding `{}` to waive", name.value));
            let error = error
                .hint("`prespec explain` lists the findings")
                .suggest(&name.value, RULES.iter().map(|rule| rule.name));
            Finding { diagnostic: error, waived: false, variant: None }
        });
    let raise =
        |version: &Study| raise(|check| if let Check::Study(check) = check { check(version) } else { Vec::new() });
    let variants = study.variants.iter().map(|(name, variant)| (Some(name), raise(&variant.study)));
    unknown.chain(collect(study, [(None, raise(study))].into_iter().chain(variants))).collect()
}

/// What the data show. A `blind` audit reads no outcome of a test partition.
pub fn of_data(
    study: &Study,
    table: &Table,
    cohort: &Cohort,
    variants: &IndexMap<String, Cohort>,
    blind: bool,
) -> Vec<Finding> {
    let variants =
        study.variants.iter().filter_map(|(name, variant)| Some((Some(name), &variant.study, variants.get(name)?)));
    let versions: Vec<_> = [(None, study, cohort)].into_iter().chain(variants).collect();
    let raised = versions.into_par_iter().map(|(name, version, cohort)| {
        let data = Data::new(version, table, cohort, blind);
        (name, raise(|check| if let Check::Data(check) = check { check(&data) } else { Vec::new() }))
    });
    collect(study, raised.collect::<Vec<_>>())
}

/// What the fitted models show. Of a variant, only the performance that a `refit` reports is known.
pub fn of_fits(study: &Study, results: &Results, fits: &[Fit]) -> Vec<Finding> {
    let raise = |fits: Fits| raise(|check| if let Check::Fits(check) = check { check(&fits) } else { Vec::new() });
    let variants = study.variants.iter().map(|(name, variant)| {
        let results = Results { performance: refit::performance(results, name), ..Results::default() };
        (Some(name), raise(Fits { study: &variant.study, results: &results, fits: &[] }))
    });
    collect(study, [(None, raise(Fits { study, results, fits }))].into_iter().chain(variants))
}

type Raised = Vec<(&'static Rule, Concern)>;

fn raise(run: impl Fn(Check) -> Vec<Concern> + Sync) -> Raised {
    RULES.par_iter().flat_map_iter(|&rule| run(rule.check).into_iter().map(move |concern| (rule, concern))).collect()
}

/// The base study comes first. A variant repeats one of its findings only where that is waived, so that the
/// report can say all that a waiver covered.
fn collect<'a>(study: &Study, versions: impl IntoIterator<Item = (Option<&'a String>, Raised)>) -> Vec<Finding> {
    let (mut in_base, mut findings) = (HashSet::new(), Vec::new());
    for (variant, raised) in versions {
        for (rule, Concern { subject, diagnostic }) in raised {
            let waived = study.waives(rule.name);
            let mut diagnostic = Diagnostic { level: rule.level, name: Some(rule.name), ..diagnostic };
            match variant {
                None => drop(in_base.insert((rule.name, subject))),
                Some(_) if !waived && in_base.contains(&(rule.name, subject)) => continue,
                Some(name) => diagnostic = diagnostic.related(study.variants[name].span, "in this variant"),
            }
            findings.push(Finding { diagnostic, waived, variant: variant.cloned() });
        }
    }
    findings
}
