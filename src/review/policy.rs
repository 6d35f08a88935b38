//! A journal's own rules for the studies that it takes.

use indexmap::IndexMap;
use serde::Deserialize;

use super::error::{Error, check_version, from_yaml};
use crate::analyses::ANALYSES;
use crate::audit::{Finding, RULES};
use crate::lang::{self, Diagnostic, Level, ModelKind, Study};
use crate::learn::learners;
use crate::report::{self, Manuscript, State};
use crate::results::{self, Results};
use crate::stats::Metric;

const VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    version: u32,
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    levels: IndexMap<String, results::Level>,
    #[serde(default)]
    forbid_waivers: Vec<String>,
    #[serde(default)]
    require: Required,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Required {
    analyses: Vec<String>,
    metrics: Vec<String>,
    checklist: Vec<String>,
    frozen_plan: bool,
}

impl Policy {
    /// The name under which its own demands are reported.
    pub const FINDING: &str = "policy";

    /// A misspelt name would leave a rule unenforced, so it is an error.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let policy: Self = from_yaml(text)?;
        check_version("the policy", policy.version, VERSION)?;
        let items = report::checklist(&Results::default(), &Manuscript::default());
        let findings = policy.levels.keys().chain(&policy.forbid_waivers);
        known("finding", findings, RULES.iter().map(|rule| rule.name))?;
        known("analysis", &policy.require.analyses, ANALYSES.iter().map(|analysis| analysis.declaration.name))?;
        known("metric", &policy.require.metrics, Metric::ALL.map(Metric::name))?;
        known("TRIPOD+AI item", &policy.require.checklist, items.iter().map(|item| item.number))?;
        Ok(policy)
    }

    /// A finding's level under this policy, and whether a waiver of it counts.
    pub fn judge(&self, name: &str, level: results::Level, waived: bool) -> (results::Level, bool) {
        (self.levels.get(name).copied().unwrap_or(level), waived && !self.forbid_waivers.iter().any(|own| own == name))
    }

    pub fn apply(&self, finding: &mut Finding) {
        let stored = results::Finding::from(&*finding);
        let (level, waived) = self.judge(&stored.name, stored.level, stored.waived);
        finding.waived = waived;
        finding.diagnostic.level = match level {
            results::Level::Error => Level::Error,
            results::Level::Warning => Level::Warning,
            results::Level::Note => Level::Note,
        };
    }

    /// Each demand that the study does not meet. It needs no data.
    pub fn unmet(&self, study: &Study, manuscript: &Manuscript, is_frozen: bool) -> Vec<Diagnostic> {
        let mut unmet = Vec::new();
        let mut add = |span, demand: String, hint: String| {
            let problem = Diagnostic::error(span, format!("the policy {demand}")).hint(hint);
            unmet.push(Diagnostic { name: Some(Self::FINDING), ..problem });
        };
        for name in study.waivers.iter().map(|waiver| &waiver.finding) {
            if self.forbid_waivers.contains(&name.value) {
                let hint = format!("remove the waiver; `prespec explain {}` says how to mend the study", name.value);
                add(Some(name.span), format!("allows no waiver of `{}`", name.value), hint);
            }
        }
        for kind in &self.require.analyses {
            if study.analyses.values().all(|analysis| analysis.call.name != *kind) {
                add(None, format!("requires the analysis `{kind}`"), format!("add `analysis NAME = {kind}(…)`"));
            }
        }
        for metric in self.require.metrics.iter().filter_map(|name| Metric::from_name(name)) {
            for (name, model) in &study.models {
                if let Some(hint) = lacks(study, model, metric) {
                    let demand = format!("requires the metric `{}`, which `{name}` does not give", metric.name());
                    add(Some(model.span), demand, hint.to_owned());
                }
            }
        }
        for item in report::checklist(&planned(study), manuscript) {
            if item.state == State::Awaiting && self.require.checklist.iter().any(|number| number == item.number) {
                let hint = match (item.section.as_str(), item.awaits.as_slice()) {
                    ("title", []) => "write a title after `study`".to_owned(),
                    (_, []) => "write the abstract's keys in the manuscript".to_owned(),
                    (_, keys) => format!("write `{}` in the manuscript", keys.join("` and `")),
                };
                let span = study.manuscript.as_ref().map(|path| path.span);
                add(span, format!("requires TRIPOD+AI item {} ({})", item.number, item.asks), hint);
            }
        }
        if self.require.frozen_plan && !is_frozen {
            add(None, "requires a frozen plan".to_owned(), "put the `.frozen` file beside the study".to_owned());
        }
        unmet
    }
}

fn known<'a>(
    noun: &str,
    names: impl IntoIterator<Item = &'a String>,
    known: impl IntoIterator<Item = &'static str>,
) -> Result<(), Error> {
    let known: Vec<&str> = known.into_iter().collect();
    let Some(name) = names.into_iter().find(|name| !known.contains(&name.as_str())) else { return Ok(()) };
    let hint = crate::words::nearest(name, known.iter().copied())
        .map_or_else(|| format!("choose from {}", known.join(", ")), |nearest| format!("did you mean `{nearest}`?"));
    Err(Error(format!("there is no {noun} `{name}`: {hint}")))
}

/// What to do, where a model will not report a metric. One that no study with this kind of outcome has is not asked for.
fn lacks(study: &Study, model: &lang::Model, metric: Metric) -> Option<&'static str> {
    let is_foreign = metric == Metric::Citl && study.has_time();
    if metric.needs_probabilities() && !is_foreign && matches!(model.kind, ModelKind::Score(_)) {
        return Some("give its probabilities with `risk(…)`");
    }
    (metric.needs_threshold() && !has_threshold(model)).then_some("set a `threshold` in `procedure`")
}

fn has_threshold(model: &lang::Model) -> bool {
    model.procedure.get("threshold").is_some()
}

/// As much of the results as the checklist needs, which the study's text settles.
fn planned(study: &Study) -> Results {
    let mut results = Results::default();
    results.study.title = study.title.clone();
    for (name, model) in &study.models {
        let own = results.study.models.entry(name.clone()).or_default();
        if let ModelKind::Learner(call) = &model.kind {
            (own.fitted, own.rebalances) = (true, learners::traits(call).rebalances);
        }
        own.procedure.extend(has_threshold(model).then(|| ("threshold".to_owned(), String::new())));
    }
    for split in &study.splits {
        results.study.splits.entry(split.name.clone()).or_default().test = split.test;
    }
    for (name, analysis) in &study.analyses {
        results.analyses.entry(name.clone()).or_default().kind = analysis.call.name.clone();
    }
    results
}
