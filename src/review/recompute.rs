//! Running a submitted study afresh, on data that are found by name and hash.

use std::path::Path;

use indexmap::IndexSet;

use super::error::Error;
use super::submission::Submission;
use crate::data::read::{Cause, Sources, file_name};
use crate::engine::{self, Observer, Store};
use crate::lang::{Diagnostic, Study};
use crate::plan::{self, Checked, Plan};
use crate::report::number;
use crate::results::{Results, Source};

pub struct Recomputation<'a> {
    pub data: Option<&'a Path>,
    pub allow_download: bool,
    pub max_fits: usize,
    /// An empty folder for the cache, so that nothing of the author's is reused.
    pub scratch: &'a Path,
    pub observer: &'a dyn Observer,
}

pub enum Recomputed {
    Results {
        results: Box<Results>,
        fits: usize,
    },
    /// In words, why this study and these data cannot have given the author's results.
    Faults(Vec<String>),
}

impl Recomputation<'_> {
    /// An error is no fault of the results: a source is not at hand, or the work is more than was allowed.
    pub fn run(&self, submission: &Submission) -> Result<Recomputed, Error> {
        let (study, stated) = (&submission.study, &submission.results.study);
        let expected = expected(study, &submission.results.sources);
        let sources = Sources::by_hash(self.data, expected, self.allow_download, self.scratch);
        let checked = match plan::only(study, &stated.only).and_then(|cut| Checked::new(&cut, &sources, stated.blind)) {
            Ok(checked) => checked,
            Err(problems) => return refuse_absent(study, &sources).map(|()| Recomputed::Faults(messages(problems))),
        };
        let errors = checked.findings.iter().filter(|finding| finding.blocks());
        let errors = messages(errors.map(|finding| finding.diagnostic.clone()));
        if !errors.is_empty() {
            let told =
                errors.iter().map(|error| format!("the study stops at an error that it does not waive: {error}"));
            return Ok(Recomputed::Faults(told.collect()));
        }
        let plan = Plan::new(&checked).map_err(|problems| Error(messages(problems).join("; ")))?;
        let [fits, most] = [plan.graph.fits(), self.max_fits].map(|count| number::count(count as f64));
        if plan.graph.fits() > self.max_fits {
            return Err(Error(format!("recomputing takes {fits} fits, and `--max-fits` allows {most}")));
        }
        self.observer
            .notice(&format!("recomputing from the data with an empty cache; the most fits that it may take: {fits}"));
        let store = Store::open(self.scratch).map_err(Error::after("cannot make a cache"))?;
        let run = engine::run(&plan.graph, &store, &engine::Options::default(), self.observer)
            .map_err(Error::after("cannot recompute"))?;
        if let Some((label, message)) = run.failures.first() {
            return Ok(Recomputed::Faults(vec![format!("the {label} failed: {message}")]));
        }
        let collected = super::results(&plan, &run, study, &stated.only, submission.plan.as_ref());
        let results = collected.map_err(Error::after("cannot recompute"))?.results;
        Ok(Recomputed::Results { results: Box::new(results), fits: run.summary.fits })
    }
}

fn messages(problems: impl IntoIterator<Item = Diagnostic>) -> Vec<String> {
    problems.into_iter().map(|problem| problem.message).collect()
}

/// Each source's hash by its name. Namesakes in different folders are told apart by their order.
fn expected(study: &Study, sources: &[Source]) -> Vec<(String, String)> {
    let locations: IndexSet<&str> = study.locations().collect();
    let mut expected = Vec::from_iter(sources.iter().map(|source| (source.name.clone(), source.sha256.clone())));
    for name in IndexSet::<&str>::from_iter(sources.iter().map(|source| source.name.as_str())) {
        let places = Vec::from_iter(locations.iter().filter(|location| file_name(location) == name));
        let hashes =
            IndexSet::<&String>::from_iter(sources.iter().filter(|own| own.name == name).map(|own| &own.sha256));
        if places.len() == hashes.len() {
            expected.extend(places.into_iter().zip(hashes).map(|(place, hash)| (place.to_string(), hash.clone())));
        }
    }
    expected
}

fn refuse_absent(study: &Study, sources: &Sources) -> Result<(), Error> {
    let mut errors =
        IndexSet::<&str>::from_iter(study.locations()).into_iter().filter_map(|location| sources.bytes(location).err());
    let Some(error) = errors.find(|error| matches!(*error.cause, Cause::Absent { .. })) else { return Ok(()) };
    Err(Error(format!("{error}{}", error.hint().map(|hint| format!("; {hint}")).unwrap_or_default())))
}
