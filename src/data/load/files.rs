//! Reading a study's files, each with its renames and missing codes applied.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::used::{self, Used};
use super::{Errors, all, no_such_column};
use crate::data::lookup::{spelling, without};
use crate::data::read::{Record, Sheet, Sources, Wanted};
use crate::lang::{Dataset, Diagnostic, JoinKind, Literal, Part, Source, Span, Study};

pub struct Input {
    pub sheet: Sheet,
    pub record: Record,
    pub span: Span,
    /// The header before renaming.
    pub written: Vec<String>,
}

/// By dataset and by part: what `read` gave, and then each join.
pub type Inputs = Vec<Vec<Vec<Input>>>;

/// Unless it `decodes`, only the headers.
pub fn read_all(study: &Study, sources: &Sources, used: &Used, decodes: bool) -> Result<Inputs, Errors> {
    let read_dataset = |dataset: &Dataset| {
        let read = |part: &Part| {
            read_part(dataset, part, sources, decodes.then_some(used), &used::spellings(study, dataset, part, used))
        };
        let parts = all(dataset.parts.par_iter().map(read).collect::<Vec<_>>())?;
        check_names(dataset, &parts)?;
        Ok(parts)
    };
    all(study.datasets.par_iter().map(read_dataset).collect::<Vec<_>>())
}

fn read_part(
    dataset: &Dataset,
    part: &Part,
    sources: &Sources,
    used: Option<&Used>,
    spellings: &[String],
) -> Result<Vec<Input>, Errors> {
    let mut names = Vec::new();
    if let Some(used) = used {
        names.extend(used.keys().filter(|name| !dataset.variables.contains_key(*name)).cloned());
        names.extend(used::by_variables(dataset).into_keys().chain(used::keys(dataset)));
    }
    let mut files = vec![(&part.read, None)];
    for join in &part.joins {
        let mut own = None;
        if let (JoinKind::Summarise { on, summaries }, Some(_)) = (&join.kind, used) {
            let long = own.insert(used::by_summaries(summaries).into_keys().collect::<Vec<_>>());
            long.push(on.value.clone());
            names.extend(long.iter().cloned());
        }
        files.push((&join.source, own));
    }
    let read = |(source, own): &(&Source, Option<Vec<String>>)| {
        read_file(dataset, part, source, sources, own.as_ref().unwrap_or(&names), spellings)
            .map_err(|error| vec![error])
    };
    all(files.par_iter().map(read).collect::<Vec<_>>())
}

fn read_file(
    dataset: &Dataset,
    part: &Part,
    source: &Source,
    sources: &Sources,
    names: &[String],
    spellings: &[String],
) -> Result<Input, Diagnostic> {
    let renamed =
        |name: &str| part.renames.iter().find(|(from, _)| from.value == name).map_or(name, |(_, to)| to).to_owned();
    // The names that a file may have for one of the study's.
    let origins = |name: &String| {
        let sources = part.renames.iter().filter(|(_, to)| to == name).map(|(from, _)| from.value.clone());
        sources.chain((renamed(name) == *name).then(|| name.clone())).collect::<Vec<_>>()
    };
    let mut wanted = Wanted {
        columns: Some(names.iter().flat_map(origins).collect()),
        keys: used::keys(dataset).iter().flat_map(origins).collect(),
        spellings: spellings.to_vec(),
        ..Wanted::default()
    };
    for name in wanted.columns.iter().flatten() {
        let codes = missing_codes(dataset, [name, &renamed(name)]);
        if !codes.is_empty() {
            wanted.missing.insert(name.clone(), codes.into_iter().filter_map(spelling).collect());
        }
    }
    let (mut sheet, record) = sources
        .read(&source.location, &source.options, &wanted)
        .map_err(|error| error.diagnostic(Some(source.span)))?;

    let mut columns = IndexMap::new();
    for (old, column) in std::mem::take(&mut sheet.columns) {
        let name = renamed(&old);
        let codes = missing_codes(dataset, [&old, &name]);
        let column = if codes.is_empty() { column } else { without(column, &codes) };
        if columns.insert(name.clone(), column).is_some() {
            let rename = part.renames.iter().find(|(_, to)| *to == name).map(|(from, _)| from.span);
            let message = format!("after renaming, {} has two columns named `{name}`", record.name);
            return Err(
                Diagnostic::error(rename, message).hint(format!("move the other aside: `rename {name} to old_{name}`"))
            );
        }
    }
    let header = sheet.header.iter().map(|name| renamed(name)).collect();
    let written = std::mem::replace(&mut sheet.header, header);
    sheet.labels = sheet.labels.into_iter().map(|(name, label)| (renamed(&name), label)).collect();
    sheet.padded = sheet.padded.into_iter().map(|(name, cells)| (renamed(&name), cells)).collect();
    sheet.columns = columns;
    Ok(Input { sheet, record, span: source.span, written })
}

/// A declaration may name a column as the file does or as the study does.
fn missing_codes<'a>(dataset: &'a Dataset, names: [&String; 2]) -> Vec<&'a Literal> {
    let declared =
        dataset.missing.iter().filter(|missing| missing.columns.iter().any(|column| names.contains(&&column.value)));
    declared.flat_map(|missing| &missing.codes).collect()
}

/// A `rename` or a `missing` that finds no column would be passed over in silence.
fn check_names(dataset: &Dataset, parts: &[Vec<Input>]) -> Result<(), Errors> {
    let mut renames = IndexMap::new();
    for (part, inputs) in dataset.parts.iter().zip(parts) {
        for (from, _) in &part.renames {
            let found = inputs.iter().any(|input| input.written.contains(&from.value));
            renames.entry(from.span.start).or_insert((from, false)).1 |= found;
        }
    }
    let names = || parts.iter().flatten().flat_map(|input| input.written.iter().chain(&input.sheet.header));
    let absent = || dataset.parts.iter().flat_map(|part| &part.absent).map(|name| &name.value);
    let declared = dataset.missing.iter().flat_map(|missing| &missing.columns);
    let unmatched = declared.filter(|column| !names().chain(absent()).any(|name| *name == column.value));
    let unmatched = renames.into_values().filter(|(_, found)| !found).map(|(from, _)| from).chain(unmatched);
    let errors: Errors =
        unmatched.map(|name| no_such_column("no file that this applies to has a", name, names())).collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
