//! From a study's files to its table.

mod cases;
mod files;
mod keys;
mod part;
mod summarise;
mod used;

use std::collections::HashSet;

use indexmap::IndexSet;
use rayon::prelude::*;

pub(super) use keys::plain_number;
use part::{Frame, check_unique};
use used::Used;

use super::evaluate::{Columns, Evaluator, Values, types};
use super::read::Sources;
use super::table::{Block, place};
use super::{Column, Levels, Table};
use crate::lang::{self, Dataset, Diagnostic, JoinKind, Located, Span, Study, folded};

type Errors = Vec<Diagnostic>;

/// The column that holds each row's dataset.
const DATASET: &str = "dataset";

/// Reads, joins and appends what the study and its variants use. A column that no file has is left for
/// `lang::bind` to report.
pub fn load(study: &Study, sources: &Sources) -> Result<Table, Errors> {
    let mut used = used::by_study(study);
    let others = unexcepted(study, sources, &used)?;
    used.extend(others.into_iter().filter(|(name, _)| !used.contains_key(name)).collect::<Used>());
    let inputs = files::read_all(study, sources, &used, true)?;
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

/// What `columns(except = […])` stands for, from the files' headers: an excepted column is never decoded.
/// Ids, persons, and columns that are private to a dataset are no part of it.
fn unexcepted(study: &Study, sources: &Sources, named: &Used) -> Result<Used, Errors> {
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
        let names_rows = |name: &String| dataset.id.iter().chain(&dataset.person).any(|key| key.value == *name);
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

/// One dataset, its parts appended and its variables evaluated.
struct Loaded {
    /// Without their columns.
    frames: Vec<Frame>,
    columns: Columns,
    block: Block,
}

impl Loaded {
    fn new(dataset: &Dataset, mut frames: Vec<Frame>, used: &Used) -> Result<Self, Errors> {
        let key = |key: &Option<Located<String>>| {
            let Some(key) = key else { return Ok(None) };
            let pieces = all(frames.iter().map(|frame| frame.key(key).cloned().map_err(|error| vec![error])))?;
            Ok::<_, Errors>(Some((key.value.clone(), Values::append_keys(&pieces).column)))
        };
        let (ids, persons) = (key(&dataset.id)?.map(|(_, ids)| ids), key(&dataset.person)?);
        if let (Some(id), Some(ids)) = (&dataset.id, &ids) {
            let hint = "`id` names one row; for rows that belong together, write `person = COLUMN`";
            check_unique(ids, &id.value, id.span, |row| place_in(&frames, row))
                .map_err(|error| vec![error.hint(hint)])?;
        }

        let mut needed = used::by_variables(dataset);
        needed.extend(
            used.iter()
                .filter(|(name, _)| !dataset.variables.contains_key(*name))
                .map(|(name, span)| (name.clone(), *span)),
        );
        let keys = used::keys(dataset);
        let append = |(name, span): (String, Span)| {
            let piece = |frame: &mut Frame| {
                let values = frame.get(&name).map_err(|error| vec![error])?;
                frame.columns.swap_remove(&name);
                Ok(Piece { values, name: frame.describe(), span: frame.files[0].span })
            };
            Ok(append(&name, span, keys.contains(&name), all(frames.iter_mut().map(piece))?)?
                .map(|values| (name, values)))
        };
        let mut columns: Columns = all(needed.into_iter().map(append))?.into_iter().flatten().collect();

        let header: IndexSet<String> = frames.iter().flat_map(|frame| frame.header.iter().cloned()).collect();
        lang::bind_variables(&dataset.variables, &types(&columns), &Vec::from_iter(header))?;
        let mut evaluator = Evaluator::new(&columns, frames.iter().map(|frame| frame.rows).sum(), &dataset.variables);
        let own = dataset.variables.keys().filter(|name| used.contains_key(*name));
        let own = all(own.filter_map(|name| {
            Some(evaluator.variable(name)?.map(|values| (name.clone(), values)).map_err(|error| vec![error]))
        }))?;
        let private =
            used::by_variables(dataset).into_keys().filter_map(|name| Some((columns.get(&name)?.clone(), name)));
        let private = private.map(|(values, name)| (name, values)).collect();
        columns.extend(own);
        Ok(Self { frames, columns, block: Block { name: dataset.name.clone(), start: 0, ids, persons, private } })
    }
}

fn place_in(frames: &[Frame], mut row: usize) -> String {
    for frame in frames {
        if row < frame.rows {
            return place(row, frame.name());
        }
        row -= frame.rows;
    }
    String::new()
}

/// A column of one part or one dataset.
struct Piece {
    values: Option<Values>,
    name: String,
    span: Span,
}

/// The column from every piece, unless none has it.
fn append(name: &str, used_at: Span, is_key: bool, pieces: Vec<Piece>) -> Result<Option<Values>, Errors> {
    let Some(having) = pieces.iter().find(|piece| piece.values.is_some()) else { return Ok(None) };
    let lacking: Vec<&Piece> = pieces.iter().filter(|piece| piece.values.is_none()).collect();
    if let Some(first) = lacking.first() {
        let names: Vec<&str> = lacking.iter().map(|piece| piece.name.as_str()).collect();
        let message = format!("`{name}` is in {}, but not in {}", having.name, names.join(", nor in "));
        let hint = format!(
            "if it has another name there, write `rename OTHER to {name}`; if it was not recorded, `absent [{name}]`"
        );
        return Err(vec![Diagnostic::error(first.span, message).related(used_at, "used here").hint(hint)]);
    }
    let values: Vec<Values> = pieces.iter().filter_map(|piece| piece.values.clone()).collect();
    let appended = if is_key { Ok(Values::append_keys(&values)) } else { Values::append(&values, Column::append) };
    appended.map(Some).map_err(|(first, second)| {
        let holds = |piece: usize| format!("{} in {}", values[piece].column.kind(), pieces[piece].name);
        let error =
            Diagnostic::error(pieces[second].span, format!("`{name}` holds {}, but {}", holds(first), holds(second)));
        let hint = format!("read them as separate datasets, each with `variables {{ {name} = … }}` that give one type");
        vec![error.related(used_at, "used here").hint(hint)]
    })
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

/// Every value, or else every distinct error.
pub(super) fn all<T>(results: impl IntoIterator<Item = Result<T, Errors>>) -> Result<Vec<T>, Errors> {
    let (mut values, mut errors) = (Vec::new(), Errors::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(new) => new.into_iter().for_each(|error| errors.extend((!errors.contains(&error)).then_some(error))),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(errors) }
}
