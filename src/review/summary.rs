//! A review's verdict and notes, in words.

use super::claims::CheckedClaim;
use super::compare::{Comparison, TOLERANCE};
use super::recompute::Recomputed;
use super::submission::Submission;
use crate::report;

pub fn summary(
    recomputed: Option<&Recomputed>,
    comparison: &Comparison,
    claims: &[CheckedClaim],
    problems: usize,
) -> String {
    let [numbers, differing] =
        [comparison.numbers, comparison.differences.len()].map(|count| report::number::count(count as f64));
    let afresh = "The study was recomputed from the hashed data with an empty cache";
    let results = match recomputed {
        None => "The data were not at hand, so nothing was recomputed.".to_owned(),
        Some(Recomputed::Faults(_)) => "The author's results cannot be recomputed from these data.".to_owned(),
        Some(_) if comparison.differences.is_empty() => {
            format!("{afresh}, and all {numbers} numbers equal the author's within a relative {TOLERANCE:e}.")
        }
        Some(_) => format!("{afresh}. Places where the author's results differ: {differing}."),
    };
    let whose = if matches!(recomputed, Some(Recomputed::Results { .. })) { "recomputed" } else { "author's" };
    let tolerances = match claims.iter().filter(|claim| claim.within.is_some()).count() {
        0 => String::new(),
        count => format!(" The claims file allows a tolerance for {count} of them."),
    };
    let claims = match (claims.len(), claims.iter().filter(|claim| !claim.matches).count()) {
        (0, _) => "There is no claims file, so no number of the manuscript was checked.".to_owned(),
        (1, 0) => format!("The one claim matches the {whose} results."),
        (all, 0) => format!("All {all} claims match the {whose} results."),
        (all, 1) => format!("1 claim of {all} does not match the {whose} results."),
        (all, wrong) => format!("{wrong} claims of {all} do not match the {whose} results."),
    };
    let faults = if problems > 0 { " The submitted files do not agree, as set out below." } else { "" };
    format!("{results} {claims}{tolerances}{faults}")
}

pub fn notes(submission: &Submission) -> Vec<String> {
    let stated = &submission.results.study;
    let overrides = Vec::from_iter(stated.overrides.iter().map(|(name, value)| format!("{name} = {value}")));
    let templates = Vec::from_iter(submission.templates.keys().cloned());
    let release = format!(
        "the results are of prespec {}, and this is {}, so the submitted report and the wording of the results were not checked",
        submission.results.software,
        env!("CARGO_PKG_VERSION")
    );
    [
        (!submission.is_of_this_release(), release),
        (stated.blind, "the run was blind, so it holds no performance in a test partition".to_owned()),
        (!stated.only.is_empty(), format!("the run left out all but these parts: {}", stated.only.join(", "))),
        (!overrides.is_empty(), format!("the run overrode constants: {}", overrides.join(", "))),
        (
            !templates.is_empty(),
            format!(
                "the author's own templates ({}) shaped the submitted report, and may say anything; `--report` writes it with the built-in ones",
                templates.join(", ")
            ),
        ),
    ]
    .into_iter()
    .filter_map(|(applies, note)| applies.then_some(note))
    .collect()
}
