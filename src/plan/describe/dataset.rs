//! How a dataset was put together, in sentences for the methods section.

use indexmap::{IndexMap, IndexSet};

use super::label;
use crate::data::read::file_name;
use crate::lang::{self, JoinKind, written};
use crate::results;
use crate::words::list;

pub fn dataset(dataset: &lang::Dataset) -> results::Dataset {
    let file = |source: &lang::Source| file_name(&source.location).to_owned();
    let names =
        |names: &[lang::Located<String>]| names.iter().map(|name| name.value.as_str()).collect::<Vec<_>>().join(", ");
    // Stacked parts repeat one another, and each sentence is said once.
    let mut sentences = IndexSet::new();
    if dataset.parts.len() > 1 {
        let files: Vec<String> = dataset.parts.iter().map(|part| file(&part.read)).collect();
        sentences.insert(format!("The rows of {} files were appended ({}).", files.len(), files.join(", ")));
    }
    let one_to_one = dataset
        .parts
        .iter()
        .flat_map(|part| &part.joins)
        .filter(|join| matches!(join.kind, JoinKind::OneToOne))
        .count();
    if let (Some(id), 1..) = (&dataset.id, one_to_one) {
        let files = if one_to_one == 1 {
            "One further file was".to_owned()
        } else {
            format!("{one_to_one} further files were")
        };
        sentences.insert(format!("{files} joined one to one on {}, keeping rows with no match.", id.value));
    }
    let mut files_by_cells = IndexMap::<String, IndexSet<String>>::new();
    for part in &dataset.parts {
        let part_name = file(&part.read);
        sentences.extend(part.joins.iter().filter_map(|join| match &join.kind {
            JoinKind::OneToOne => None,
            JoinKind::ManyToOne { on } => {
                Some(format!("{} was joined many to one on {}.", file(&join.source), on.value))
            }
            JoinKind::Summarise { on, summaries } => {
                let summaries: Vec<String> =
                    summaries.iter().map(|summary| summary.written(ToString::to_string)).collect();
                Some(format!(
                    "{} was reduced to one row for each {}: {}.",
                    file(&join.source),
                    on.value,
                    summaries.join("; ")
                ))
            }
        }));
        sentences.extend(
            part.renames
                .iter()
                .map(|(from, to)| format!("For the rows of {part_name}, {} was renamed {to}.", from.value)),
        );
        sentences.extend((!part.absent.is_empty()).then(|| {
            format!(
                "For the rows of {part_name}, {} could be absent, and then counted as missing.",
                names(&part.absent)
            )
        }));
        for source in part.sources() {
            if let Some(cells) = source.options.get("missing").filter(|cells| !cells.items().is_empty()) {
                let cells = list(cells.items().iter().map(ToString::to_string).collect(), "or");
                files_by_cells.entry(cells).or_default().insert(file(source));
            }
        }
    }
    for (cells, files) in files_by_cells {
        let files = list(files.into_iter().collect(), "and");
        sentences.insert(format!("In {files}, cells that held {cells} were treated as missing."));
    }
    for missing in &dataset.missing {
        let codes: Vec<String> = missing.codes.iter().map(ToString::to_string).collect();
        let (noun, verb) = if codes.len() == 1 { ("code", "was") } else { ("codes", "were") };
        let columns = list(missing.columns.iter().map(|name| name.value.clone()).collect(), "and");
        sentences.insert(format!("The {noun} {} in {columns} {verb} treated as missing.", list(codes, "and")));
    }
    let definitions: Vec<String> = dataset
        .variables
        .iter()
        .map(|(name, variable)| format!("{} = {}", written(name), variable.expression))
        .collect();
    sentences.extend((!definitions.is_empty()).then(|| format!("Its own variables were: {}.", definitions.join("; "))));
    results::Dataset {
        name: dataset.name.clone(),
        label: label(&dataset.name, &dataset.label),
        id: dataset.id.as_ref().map(|id| id.value.clone()),
        person: dataset.person.as_ref().map(|person| person.value.clone()),
        preparation: sentences.into_iter().collect(),
    }
}
