//! How an expression reads what is behind it.

use std::collections::HashSet;

use crate::lang::{Expression, Node, Study};

/// An expression, with the dataset whose names it uses, or `None` for the study's.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub dataset: Option<usize>,
    pub expression: &'a Expression,
}

/// Every site that is reached from the expression, through variables and through the children that `descend` picks.
pub fn sites<'a>(
    study: &'a Study,
    start: Site<'a>,
    descend: fn(&'a Expression) -> Vec<&'a Expression>,
) -> Vec<Site<'a>> {
    let (mut pending, mut found, mut followed) = (vec![start], Vec::new(), HashSet::new());
    while let Some(site) = pending.pop() {
        found.push(site);
        let (name, scopes): (_, Vec<_>) = match (&site.expression.node, site.dataset) {
            (Node::Variable(name), dataset) => (name, vec![dataset]),
            (Node::Column(name), None) => (name, (0..study.datasets.len()).map(Some).collect()),
            _ => {
                pending
                    .extend(descend(site.expression).into_iter().rev().map(|expression| Site { expression, ..site }));
                continue;
            }
        };
        for dataset in scopes.into_iter().filter(|&dataset| followed.insert((dataset, name))) {
            let variables = dataset.map_or(&study.variables, |dataset| &study.datasets[dataset].variables);
            pending.extend(variables.get(name).map(|variable| Site { dataset, expression: &variable.expression }));
        }
    }
    found
}

impl<'a> Site<'a> {
    pub fn new(expression: &'a Expression) -> Self {
        Self { dataset: None, expression }
    }

    /// The column of the data that it is, unless that is a variable of every dataset.
    pub fn column(&self, study: &Study) -> Option<&'a str> {
        let Node::Column(name) = &self.expression.node else { return None };
        let defined =
            self.dataset.is_none() && study.datasets.iter().all(|dataset| dataset.variables.contains_key(name));
        (!defined).then_some(name)
    }
}

/// The children that give a value, without the conditions that choose among them.
pub fn values(expression: &Expression) -> Vec<&Expression> {
    match &expression.node {
        Node::Case { branches, otherwise } => {
            branches.iter().map(|(_, value)| value).chain(otherwise.as_deref()).collect()
        }
        _ => expression.children(),
    }
}
