//! What a bundle holds, and whether its parts agree with one another.

use indexmap::IndexMap;
use serde_json::Value;

use super::bundle::{Bundle, MANUSCRIPT, RESULTS, TEMPLATES};
use super::error::{Error, check_version};
use super::{FrozenPlan, Owner, digest};
use crate::data::read::sha256;
use crate::lang::Study;
use crate::plan;
use crate::report::{self, Manuscript};
use crate::results::{FORMAT_VERSION, Results};
use crate::words::list;

pub struct Submission {
    pub bundle: Bundle,
    pub text: String,
    pub study: Study,
    pub plan: Option<Study>,
    pub manuscript: Manuscript,
    /// The author's own templates.
    pub templates: IndexMap<String, String>,
    pub results: Results,
    /// The results as the file has them, with any field that this release does not know.
    pub stored: Value,
}

pub type Files = Vec<(String, Vec<u8>)>;

impl Bundle {
    fn stored(&self) -> Result<Value, Error> {
        let bytes = self.files.get(RESULTS).ok_or_else(|| Error(format!("it has no {RESULTS}")))?;
        serde_json::from_slice(bytes).map_err(Error::after(format!("its {RESULTS} is damaged")))
    }

    pub(super) fn results(&self) -> Result<Results, Error> {
        let stored = self.stored()?;
        check_version(RESULTS, stored["format_version"].as_u64().unwrap_or(0) as u32, FORMAT_VERSION)?;
        serde_json::from_value(stored).map_err(Error::after(format!("its {RESULTS} is damaged")))
    }
}

impl Submission {
    pub fn new(bundle: Bundle) -> Result<Self, Error> {
        let text = bundle.text(&bundle.study).ok_or_else(|| Error(format!("it has no {:?}", bundle.study)))?;
        let results = bundle.results()?;
        let study = plan::compile(&text, &Vec::from_iter(results.study.overrides.clone())).map_err(|problems| {
            let line = problems[0].span.unwrap_or_default().line_and_column(&text).0;
            Error(format!("its study is not valid, so it cannot have run: line {line}: {}", problems[0].message))
        })?;
        let manuscript = bundle.text(MANUSCRIPT).map(|text| Manuscript::parse(&text)).transpose();
        let template = |name: &String| Some((name.strip_prefix(TEMPLATES)?.to_owned(), bundle.text(name)?));
        // An unedited copy shapes nothing, so it does not spare the report its check.
        let is_edited = |(name, text): &(String, String)| {
            report::TEMPLATES.iter().all(|(own, built_in)| own != name || built_in != text)
        };
        Ok(Self {
            plan: bundle.text(&bundle.frozen_name()).map(|json| FrozenPlan::read(&json)).transpose()?,
            manuscript: manuscript.map_err(|error| Error(error.to_string()))?.unwrap_or_default(),
            templates: bundle.files.keys().filter_map(template).filter(is_edited).collect(),
            stored: bundle.stored()?,
            bundle,
            text,
            study,
            results,
        })
    }

    /// Another release may word and draw things in another way.
    pub fn is_of_this_release(&self) -> bool {
        self.results.software == env!("CARGO_PKG_VERSION")
    }

    pub fn render(&self, results: &Results, templates: &IndexMap<String, String>) -> Result<Files, report::Error> {
        let input = report::Input {
            results,
            study_name: &self.bundle.study,
            study_text: &self.text,
            study_sha256: &sha256(&self.bundle.files[&self.bundle.study]),
            manuscript: &self.manuscript,
            templates,
        };
        // Pixels may differ between machines, so the author's stand. The SVG figures are drawn afresh.
        report::render(&input, &|png, _| self.bundle.files.get(png).cloned())
    }

    /// The report that the bundle's own parts give, or else in words each way in which they are not of one run.
    /// A stranger's templates are never run, so of a report that they shaped only the figures and tables are compared.
    pub fn coherent_report(&self, owner: Owner) -> Result<Files, Vec<String>> {
        let mut faults = Vec::new();
        let (now, then) = (digest(&self.study), &self.results.study.digest);
        if now != *then {
            faults
                .push(format!("the study was edited after its run: its digest is {now}, and the results have {then}"));
        }
        if self.plan.as_ref().map(digest).as_ref() != self.results.frozen.as_ref().map(|frozen| &frozen.digest) {
            faults.push("the frozen plan was added, changed or removed after the run".to_owned());
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        if !self.is_of_this_release() {
            return Ok(Files::new());
        }
        let skips_templates = owner == Owner::Stranger && !self.templates.is_empty();
        let templates = if skips_templates { &IndexMap::new() } else { &self.templates };
        let mut files = self
            .render(&self.results, templates)
            .map_err(|error| vec![format!("the results and the manuscript give no report: {error}")])?;
        files.retain(|(name, _)| is_exhibit(name) || name.starts_with("report.") && !skips_templates);
        let stale = files.iter().filter(|(name, bytes)| self.bundle.files.get(name) != Some(bytes));
        let stale: Vec<String> = stale.map(|(name, _)| name.clone()).collect();
        if stale.is_empty() {
            return Ok(files);
        }
        Err(vec![format!(
            "the study, the manuscript and {RESULTS} do not give the submitted {}: something was edited after the run",
            list(stale, "and")
        )])
    }

    /// The bundle to send. Of the files among the figures and tables, only the report's own go: another may hold rows.
    pub fn pack(mut self) -> Result<Bundle, Error> {
        let again = |fault: &str| Error(format!("{fault}; run the study again"));
        if !self.is_of_this_release() {
            return Err(again(&format!("the results are of prespec {}", self.results.software)));
        }
        let report = self.coherent_report(Owner::User).map_err(|faults| again(&faults[0]))?;
        self.bundle.files.retain(|name, _| !is_exhibit(name) || report.iter().any(|(own, _)| own == name));
        Ok(self.bundle)
    }

    /// In words, each waiver and deviation that the author's report does not print.
    pub fn hidden(&self, deviations: &[String]) -> Vec<String> {
        // The report ends with the study's own text, which does not count as telling the reader.
        let listing: std::collections::HashSet<&str> = self.text.lines().map(str::trim).collect();
        let report = self.bundle.text("report.md").unwrap_or_default();
        let shown = words(&Vec::from_iter(report.lines().filter(|line| !listing.contains(line.trim()))).join(" "));
        let is_hidden = |text: &&str| !shown.contains(&words(text));
        let waivers = self.study.waivers.iter().filter(|waiver| is_hidden(&waiver.reason.as_str()));
        let waivers = waivers.map(|waiver| format!("the waiver of {}", waiver.finding.value));
        let deviations = deviations.iter().map(String::as_str).filter(is_hidden).filter(|_| self.is_of_this_release());
        let cause = if self.templates.is_empty() { "" } else { ", made with the author's own templates," };
        waivers
            .chain(deviations.map(|deviation| format!("the deviation that {deviation}")))
            .map(|what| format!("the submitted report{cause} hides {what}"))
            .collect()
    }
}

fn is_exhibit(name: &str) -> bool {
    name.starts_with("figures/") || name.starts_with("tables/")
}

/// Letters and digits alone, which no escaping or wrapping changes.
fn words(text: &str) -> String {
    text.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}
