//! The columns to read for `columns(except = […])`.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::files;
use super::used::{self, Used};
use crate::data::errors::Errors;
use crate::data::read::Sources;
use crate::lang::{Dataset, JoinKind, Study, folded};

/// What `columns(except = […])` stands for, from the files' headers: an excepted column is never decoded.
/// Ids, persons, and columns that are private to a dataset are no part of it.
pub fn unexcepted(study: &Study, sources: &Sources, named: &Used) -> Result<Used, Errors> {
    let exceptions = study.exceptions();
    if exceptions.is_empty() {
        return Ok(Used::new());
    }
    // Spellings that differ only in case are one column, unless some part has them side by side.
    let mut side_by_side = HashSet::new();
    let offered = |(dataset, parts): (&Dataset, Vec<Vec<files::Input>>)| {
        let mut offer = IndexSet::new();
        for (part, inputs) in dataset.parts.iter().zip(parts) {
            let mut names = IndexSet::new();
            names.extend(part.constants.iter().map(|(name, _)| name.clone()));
            names.extend(part.absent.iter().map(|name| name.value.clone()));
            for (kind, input) in [None].into_iter().chain(part.joins.iter().map(|join| Some(&join.kind))).zip(inputs) {
                match kind {
                    Some(JoinKind::Summarise { summaries, .. }) => {
                        names.extend(summaries.iter().map(|summary| summary.name.clone()))
                    }
                    _ => names.extend(input.sheet.header),
                }
            }
            let own = dataset.variables.keys().filter(|name| !names.contains(*name));
            let mut seen = HashSet::new();
            side_by_side
                .extend(names.iter().chain(own).map(|name| folded(name)).filter(|key| !seen.insert(key.clone())));
            offer.extend(names);
        }
        offer.extend(dataset.variables.keys().cloned());
        offer
    };
    let offers: Vec<IndexSet<String>> =
        study.datasets.iter().zip(files::read_all(study, sources, named, false)?).map(offered).collect();
    let mut used = Used::new();
    for (dataset, names) in study.datasets.iter().zip(&offers) {
        let read_here = used::by_variables(dataset);
        let private = |name: &String| read_here.contains_key(name) && !offers.iter().all(|names| names.contains(name));
        let names_rows = |name: &String| dataset.row_keys().any(|key| key == name);
        for name in names.iter().filter(|name| !private(name) && !names_rows(name)) {
            used.extend(
                exceptions.iter().find(|(except, _)| !except.contains(name)).map(|(_, span)| (name.clone(), *span)),
            );
        }
    }
    let mut seen = HashSet::new();
    used.retain(|name, _| seen.insert(folded(name)) || side_by_side.contains(&folded(name)));
    Ok(used)
}
