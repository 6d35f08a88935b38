//! Each finding fires on a small case, and not on its near miss.

mod of_data;
mod of_fits;
mod of_study;
mod reporting;

use prespec::audit::{self, Finding};

use crate::cohorts::folder::{Built, build};

/// The messages of one finding.
fn messages(findings: &[Finding], name: &str) -> Vec<String> {
    assert!(audit::rule(name).is_some(), "there is no finding `{name}`");
    let named = findings.iter().map(|finding| &finding.diagnostic).filter(|diagnostic| diagnostic.name == Some(name));
    named.map(|diagnostic| diagnostic.message.clone()).collect()
}

fn audit_built(Built { study, table, cohort, variants }: &Built, blind: bool) -> Vec<Finding> {
    audit::of_data(study, table, cohort, variants, blind)
}

/// The messages of one finding, for a study of `a.csv`.
fn raised(name: &str, study: &str, rows: &str) -> Vec<String> {
    messages(&audit_built(&build(study, &[("a.csv", rows)]), false), name)
}

const SILENT: [&str; 0] = [];
