//! Which columns a study asks of its data.

use indexmap::IndexMap;

use crate::lang::{DATASET, Dataset, Expression, Join, Located, Part, Span, Study, Summary, distinct_columns};

/// Columns, each with a place that names it.
pub type Used = IndexMap<String, Span>;

fn from(columns: Vec<Located<String>>) -> Used {
    columns.into_iter().map(|column| (column.value, column.span)).collect()
}

/// What the study and its variants name outside the datasets.
pub fn by_study(study: &Study) -> Used {
    from(study.named_columns())
}

pub fn by_variables(dataset: &Dataset) -> Used {
    from(distinct_columns(dataset.variables.values().map(|variable| &variable.expression)))
}

pub fn by_summaries(summaries: &[Summary]) -> Used {
    from(distinct_columns(summaries.iter().flat_map(Summary::expressions)))
}

/// Every name by which the study may mean a column of this part's files.
pub fn spellings(study: &Study, dataset: &Dataset, part: &Part, used: &Used) -> Vec<String> {
    let summaries = part.joins.iter().flat_map(Join::summaries);
    // What the study makes itself has its name exactly, so it stands for no column of a file.
    let is_made = |name: &String| {
        part.constants.iter().any(|(own, _)| own == name)
            || summaries.clone().any(|summary| summary.name == *name)
            || name == DATASET && study.datasets.len() > 1
    };
    let outer = used.keys().chain(study.exceptions().into_iter().flat_map(|(names, _)| names));
    let outer = outer.filter(|name| !dataset.variables.contains_key(*name)).cloned();
    let mut names: Vec<String> = outer.chain(by_variables(dataset).into_keys()).filter(|name| !is_made(name)).collect();
    let declared = dataset.missing.iter().flat_map(|missing| &missing.columns).chain(&part.absent);
    names.extend(declared.map(|name| name.value.clone()).chain(keys(dataset)));
    names.extend(part.renames.iter().flat_map(|(from, to)| [from.value.clone(), to.clone()]));
    names.extend(summaries.flat_map(Summary::expressions).flat_map(Expression::columns).map(|name| name.value));
    names
}

/// The `id`, the `person`, and what joins match on.
pub fn keys(dataset: &Dataset) -> Vec<String> {
    let joins = dataset.parts.iter().flat_map(|part| &part.joins).filter_map(Join::on);
    let mut keys: Vec<String> = dataset.row_keys().chain(joins.map(|key| &key.value)).cloned().collect();
    keys.sort();
    keys.dedup();
    keys
}
