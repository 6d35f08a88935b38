//! Which columns a study asks of its data.

use indexmap::IndexMap;

use crate::lang::{Dataset, Expression, JoinKind, Located, Span, Study, Summary, Term};

/// Columns, each with a place that names it.
pub type Used = IndexMap<String, Span>;

fn from(columns: impl IntoIterator<Item = Located<String>>) -> Used {
    let mut used = Used::new();
    for column in columns {
        used.entry(column.value).or_insert(column.span);
    }
    used
}

/// What the study and its variants name outside the datasets.
pub fn by_study(study: &Study) -> Used {
    from(study.named_columns())
}

/// Each `columns(except = […])`, with the span of its scenario.
pub fn exceptions(study: &Study) -> Vec<(&[String], Span)> {
    let scenarios = study.with_variants().flat_map(|study| study.scenarios.values());
    let terms = scenarios.flat_map(|scenario| scenario.terms.iter().map(|term| (term, scenario.span)));
    terms
        .filter_map(|(term, span)| if let Term::AllExcept(names) = term { Some((&names[..], span)) } else { None })
        .collect()
}

pub fn by_variables(dataset: &Dataset) -> Used {
    from(dataset.variables.values().flat_map(|variable| variable.expression.columns()))
}

pub fn by_summaries(summaries: &[Summary]) -> Used {
    from(summaries.iter().flat_map(Summary::expressions).flat_map(Expression::columns))
}

/// The `id`, the `person`, and what joins match on.
pub fn keys(dataset: &Dataset) -> Vec<String> {
    let joins = dataset.parts.iter().flat_map(|part| &part.joins).filter_map(|join| match &join.kind {
        JoinKind::OneToOne => None,
        JoinKind::ManyToOne { on } | JoinKind::Summarise { on, .. } => Some(on),
    });
    let mut keys: Vec<String> =
        dataset.id.iter().chain(&dataset.person).chain(joins).map(|key| key.value.clone()).collect();
    keys.sort();
    keys.dedup();
    keys
}
