//! From a study's files to its table.

mod cases;
mod codes;
mod dataset;
mod except;
mod files;
mod keys;
mod part;
mod pieces;
mod summarise;
mod used;

use indexmap::IndexSet;
use rayon::prelude::*;

use dataset::Loaded;
use except::unexcepted;
use part::Frame;
use pieces::{Piece, append};
use used::Used;

use super::errors::{Errors, all};
use super::read::Sources;
use super::table::Block;
use super::{Column, Levels, Table};
use crate::lang::{DATASET, Dataset, Diagnostic, Located, Study};

/// Reads, joins and appends what the study and its variants use. A column that no file has is left for
/// `lang::bind` to report.
pub fn load(study: &Study, sources: &Sources) -> Result<Table, Errors> {
    let mut used = used::by_study(study);
    let others = unexcepted(study, sources, &used)?;
    used.extend(others.into_iter().filter(|(name, _)| !used.contains_key(name)).collect::<Used>());
    let inputs = files::read_all(study, sources, &used, true)?;
    codes::check(study, &inputs)?;
    let mut records = Vec::new();
    for input in inputs.iter().flatten().flatten() {
        if !records.contains(&input.record) {
            records.push(input.record.clone());
        }
    }
    let build = |(dataset, parts): (&Dataset, Vec<Vec<files::Input>>)| {
        let frames = dataset.parts.par_iter().zip(parts).map(|(part, inputs)| Frame::new(dataset, part, inputs));
        Loaded::new(dataset, all(frames.collect::<Vec<_>>())?, &used)
    };
    let mut loaded = all(study.datasets.par_iter().zip(inputs).map(build).collect::<Vec<_>>())?;

    let mut table = Table { sources: records, ..Table::default() };
    let mut header = IndexSet::new();
    for (dataset, loaded) in study.datasets.iter().zip(&mut loaded) {
        table.datasets.push(Block { start: table.rows, ..std::mem::take(&mut loaded.block) });
        for frame in &mut loaded.frames {
            table.parts.push((table.rows, table.files.len()));
            table.rows += frame.rows;
            table.files.append(&mut frame.files);
            table.joins.append(&mut frame.joins);
            header.extend(std::mem::take(&mut frame.header));
        }
        header.extend(dataset.variables.keys().cloned());
        let own = dataset.variables.iter().filter_map(|(name, variable)| Some((name, variable.label.as_ref()?)));
        let read = loaded
            .frames
            .iter()
            .flat_map(|frame| &frame.labels)
            .filter(|(name, _)| !dataset.variables.contains_key(*name));
        for (name, label) in own.chain(read) {
            table.labels.entry(name.clone()).or_insert_with(|| label.clone());
        }
    }
    let keys: Vec<String> = study.datasets.iter().flat_map(used::keys).collect();
    let append = |name: &String| {
        let pieces = study.datasets.iter().zip(&mut loaded).map(|(dataset, loaded)| Piece {
            values: loaded.columns.swap_remove(name),
            name: format!("the dataset `{}`", dataset.name),
            span: dataset.span,
        });
        Ok(append(name, used[name], keys.contains(name), pieces.collect())?.map(|values| (name.clone(), values)))
    };
    table.columns =
        all(header.iter().filter(|name| used.contains_key(*name)).map(append))?.into_iter().flatten().collect();
    if header.insert(DATASET.into()) {
        let rows = (0..table.rows).map(|row| table.block_position(row) as u32).collect();
        let names = study.datasets.iter().map(|dataset| dataset.name.clone()).collect();
        table.columns.insert(DATASET.into(), Column::Category(Levels { names, codes: None, rows }).into());
    } else if let (Some(&span), 2..) = (used.get(DATASET), study.datasets.len()) {
        let message = "`dataset` holds the name of each row's dataset, but a file has a column of that name too";
        return Err(vec![Diagnostic::error(span, message).hint("in its dataset, write `rename dataset to source`")]);
    }
    table.header = header.into_iter().collect();
    cases::check(study, &table, &used)?;
    Ok(table)
}

/// `opening` runs up to the word "column".
fn no_such_column<'a>(
    opening: &str,
    name: &Located<String>,
    header: impl IntoIterator<Item = &'a String>,
) -> Diagnostic {
    let error = Diagnostic::error(name.span, format!("{opening} column `{}`", name.value));
    error.suggest(&name.value, header.into_iter().map(String::as_str))
}
