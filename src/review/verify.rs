//! The review of a submission, which the text, the JSON and the page all print.

use serde::Serialize;

use super::claims::{CheckedClaim, Claim};
use super::compare::{Comparison, Difference, TOLERANCE};
use super::probast::{self, Question};
use super::publish::against_plan;
use super::recompute::Recomputed;
use super::submission::Submission;
use super::summary::{notes, summary};
use super::{Owner, Policy, digest};
use crate::audit;
use crate::report::{self, Item, State};
use crate::results::{Finding, Frozen, Level, Results, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Reproduced,
    Consistent,
    Differs,
}

#[derive(Serialize)]
pub struct Review {
    pub format_version: u32,
    pub verdict: Verdict,
    /// What the verdict means here, as a sentence.
    pub summary: String,
    pub title: String,
    pub study: String,
    pub digest: String,
    pub submitted_software: String,
    pub software: &'static str,
    /// How many were recomputed. Null where nothing was.
    pub fits: Option<usize>,
    pub tolerance: f64,
    /// In words, each way in which the submission disagrees with itself or with the data.
    pub problems: Vec<String>,
    pub differences: Vec<Difference>,
    pub claims: Vec<CheckedClaim>,
    /// What a reader should know, though it changes no verdict.
    pub notes: Vec<String>,
    pub findings: Vec<Finding>,
    pub waivers: Vec<Waiver>,
    pub frozen: Option<Frozen>,
    pub policy: Option<Compliance>,
    /// The TRIPOD+AI items that await the author.
    pub gaps: Vec<Item>,
    pub probast: Vec<Question>,
    pub sources: Vec<Source>,
    pub does_not_show: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Waiver {
    pub finding: String,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Compliance {
    pub name: Option<String>,
    pub breaches: Vec<String>,
}

const UNSHOWN: [&str; 5] = [
    "that the data are genuine",
    "that the plan came before the results",
    "that no other analysis was tried",
    "that the predictors were known before the outcome",
    "that given models never saw these rows",
];
const UNSHOWN_WITHOUT_DATA: &str =
    "that the results came from the data: a forged bundle which agrees with itself would pass this check";

impl Review {
    /// Waivers, deviations and the digest come from the study itself. The rest comes from the recomputed results where
    /// there are any, and else from the author's.
    pub fn new(
        submission: &Submission,
        recomputed: Option<&Recomputed>,
        claims: &[Claim],
        policy: Option<&Policy>,
    ) -> Self {
        let Submission { study, bundle, manuscript, plan, .. } = submission;
        let frozen = plan.as_ref().map(|plan| against_plan(plan, study));
        let altered = bundle.altered.iter().map(|name| format!("{name} was added, changed or removed after bundling"));
        let mut problems =
            Vec::from_iter(altered.chain(submission.coherent_report(Owner::Stranger).err().into_iter().flatten()));
        problems.extend(submission.hidden(frozen.as_ref().map_or(&[], |frozen| &frozen.deviations)));

        let (results, fits) = match recomputed {
            Some(Recomputed::Results { results, fits }) => (&**results, Some(*fits)),
            Some(Recomputed::Faults(faults)) => {
                problems.extend(faults.iter().cloned());
                (&submission.results, None)
            }
            None => (&submission.results, None),
        };
        let json = serde_json::to_value(results).expect("every key is text");
        let comparison =
            if fits.is_some() { Comparison::new(&submission.stored, &json) } else { Comparison::default() };
        let claims: Vec<CheckedClaim> = claims.iter().map(|claim| claim.check(&json)).collect();
        let agrees = problems.is_empty() && comparison.differences.is_empty() && claims.iter().all(|own| own.matches);
        let verdict = match (agrees, fits) {
            (false, _) => Verdict::Differs,
            (true, Some(_)) => Verdict::Reproduced,
            (true, None) => Verdict::Consistent,
        };
        let mut summary = summary(recomputed, &comparison, &claims, problems.len());
        if !submission.is_of_this_release() || !submission.templates.is_empty() {
            summary += " The submitted report itself was not checked, and may print other numbers.";
        }
        let mut findings = findings(submission, results);
        let waiver =
            |own: &crate::lang::Waiver| Waiver { finding: own.finding.value.clone(), reason: own.reason.clone() };
        Self {
            format_version: 1,
            verdict,
            summary,
            title: study.title.clone().unwrap_or_else(|| bundle.study.clone()),
            study: bundle.study.clone(),
            digest: digest(study),
            submitted_software: submission.results.software.clone(),
            software: env!("CARGO_PKG_VERSION"),
            fits,
            tolerance: TOLERANCE,
            problems,
            differences: comparison.differences,
            claims,
            notes: notes(submission),
            policy: policy.map(|policy| compliance(policy, submission, &mut findings)),
            waivers: study.waivers.iter().map(waiver).collect(),
            gaps: report::checklist(results, manuscript)
                .into_iter()
                .filter(|item| item.state == State::Awaiting)
                .collect(),
            probast: probast::questions(results, &findings, frozen.as_ref(), manuscript, &json),
            sources: results.sources.clone(),
            does_not_show: fits.is_none().then_some(UNSHOWN_WITHOUT_DATA).into_iter().chain(UNSHOWN).collect(),
            findings,
            frozen,
        }
    }
}

/// What the study's text shows is never taken on the author's word.
fn findings(submission: &Submission, results: &Results) -> Vec<Finding> {
    // A study that has results was loaded.
    let own = audit::of_study(&submission.study.clone().loaded()).iter().map(Finding::from).collect::<Vec<_>>();
    let omitted = own.into_iter().filter(|own| results.findings.iter().all(|told| told.name != own.name));
    let mut findings: Vec<Finding> = results.findings.iter().cloned().chain(omitted).collect();
    for finding in &mut findings {
        finding.waived = submission.study.waives(&finding.name);
    }
    findings.sort_by_key(|finding| finding.level);
    findings
}

fn compliance(policy: &Policy, submission: &Submission, findings: &mut [Finding]) -> Compliance {
    let unmet = policy.unmet(&submission.study, &submission.manuscript, submission.plan.is_some());
    let mut breaches: Vec<String> = unmet.into_iter().map(|problem| problem.message).collect();
    for finding in findings {
        (finding.level, finding.waived) = policy.judge(&finding.name, finding.level, finding.waived);
        if finding.level == Level::Error && !finding.waived {
            breaches.push(format!("{} is an error: {}", finding.name, finding.message));
        }
    }
    Compliance { name: policy.name.clone(), breaches }
}
