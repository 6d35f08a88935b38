//! The order in which datasets are appended. Rows' places reach folds and resamples, so it must not be the order in
//! which the datasets happen to be declared.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::lang::{DATASET, Dataset, Expression, Literal, Node, Operator, SplitRule, Study, Variable};

/// By name, with those that a test partition names last, so that adding one moves no development row. Where datasets
/// write a variable's levels in different orders the first one's hold, so there the written order is part of the
/// meaning, and stays.
pub fn settle(study: &mut Study) {
    if disagree_on_levels(&study.datasets) {
        return;
    }
    let tests = study.splits.iter().filter(|split| split.test).filter_map(|split| match &split.rule {
        SplitRule::When(condition) => Some(condition),
        SplitRule::Random { .. } => None,
    });
    let parts = signed_parts(tests, &study.variables);
    let is_named = |name: &str| parts.iter().any(|&(part, wanted)| holds_in(part, name) == Some(wanted));
    study.datasets.sort_by_cached_key(|own| (is_named(&own.name), own.name.clone()));
    study.variants.values_mut().for_each(|variant| variant.study.datasets = study.datasets.clone());
}

/// The comparisons that these conditions are made of, each with the value that speaks for the condition: false under
/// a `not`, and else true.
fn signed_parts<'a>(
    conditions: impl Iterator<Item = &'a Expression>,
    variables: &'a IndexMap<String, Variable>,
) -> Vec<(&'a Expression, bool)> {
    let mut pending: Vec<_> = conditions.map(|condition| (condition, true)).collect();
    let (mut parts, mut followed) = (Vec::new(), HashSet::new());
    while let Some((part, wanted)) = pending.pop() {
        match &part.node {
            Node::Not(inner) => pending.push((inner, !wanted)),
            Node::Variable(name) if followed.insert((name, wanted)) => {
                pending.push((&variables[name].expression, wanted))
            }
            Node::Binary(operator, left, right) if operator.compares() => match right.literal() {
                Some(&Literal::Logical(truth)) => {
                    pending.push((left, wanted == (truth == (*operator == Operator::Equal))))
                }
                _ => parts.push((part, wanted)),
            },
            Node::In(..) => parts.push((part, wanted)),
            _ => pending.extend(part.children().into_iter().map(|child| (child, wanted))),
        }
    }
    parts
}

/// The value of a comparison in this dataset's rows, where it compares the column `dataset`.
fn holds_in(comparison: &Expression, dataset: &str) -> Option<bool> {
    let is_dataset = |side: &Expression| matches!(&side.node, Node::Column(name) if name == DATASET);
    let own = Literal::Text(dataset.to_owned());
    match &comparison.node {
        Node::Binary(operator, left, right) if is_dataset(left) || is_dataset(right) => {
            Some((*left.literal().or(right.literal())? == own) == (*operator == Operator::Equal))
        }
        Node::In(value, names) if is_dataset(value) => Some(names.contains(&own)),
        _ => None,
    }
}

fn disagree_on_levels(datasets: &[Dataset]) -> bool {
    let mut first: HashMap<&String, Vec<String>> = HashMap::new();
    datasets.iter().flat_map(|dataset| &dataset.variables).any(|(name, variable)| {
        let own: Vec<String> = variable.expression.walk().flat_map(written_levels).collect();
        *first.entry(name).or_insert_with(|| own.clone()) != own
    })
}

fn written_levels(expression: &Expression) -> Vec<String> {
    match &expression.node {
        Node::Levels(_, levels) => levels.iter().map(|(_, level)| level.clone()).collect(),
        Node::Bands(_, cuts) => crate::lang::band_names(cuts),
        Node::Case { branches, otherwise } => {
            let values = branches.iter().map(|(_, value)| value).chain(otherwise.as_deref());
            let texts = values.filter_map(Expression::literal).filter(|value| matches!(value, Literal::Text(_)));
            texts.map(Literal::plain).collect()
        }
        _ => Vec::new(),
    }
}
