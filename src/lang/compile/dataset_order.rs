//! The order in which datasets are appended. Rows' places reach folds and resamples, so it must not be the order in
//! which the datasets happen to be declared.

use std::collections::HashMap;

use crate::lang::{Dataset, Expression, Literal, Node, Operator, SplitRule, Study};

/// By name, with those that a test partition names last, so that adding one moves no development row. Where datasets
/// write a variable's levels in different orders the first one's hold, so there the written order is part of the
/// meaning, and stays.
pub fn settle(study: &mut Study) {
    if disagree_on_levels(&study.datasets) {
        return;
    }
    let conditions = study.splits.iter().filter(|split| split.test).filter_map(|split| match &split.rule {
        SplitRule::When(condition) => Some(condition),
        SplitRule::Random { .. } => None,
    });
    let parts: Vec<&Expression> = conditions.flat_map(Expression::walk).collect();
    study.datasets.sort_by_cached_key(|own| (parts.iter().any(|part| picks(part, &own.name)), own.name.clone()));
    study.variants.values_mut().for_each(|variant| variant.study.datasets = study.datasets.clone());
}

fn picks(condition: &Expression, dataset: &str) -> bool {
    let is_dataset = |side: &Expression| matches!(&side.node, Node::Column(name) if name == "dataset");
    let own = Literal::Text(dataset.to_owned());
    match &condition.node {
        Node::Binary(operator @ (Operator::Equal | Operator::Unequal), left, right)
            if is_dataset(left) || is_dataset(right) =>
        {
            (left.literal().or(right.literal()) == Some(&own)) == (*operator == Operator::Equal)
        }
        Node::In(value, names) => is_dataset(value) && names.contains(&own),
        _ => false,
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
