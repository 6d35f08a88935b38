//! Texts that are nearly the same. `Male` and `male` are one level and `AA` and `Aa` two, and no file says which.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::used::{self, Used};
use super::{Errors, all};
use crate::data::{Column, Table};
use crate::lang::{Diagnostic, Expression, Node, Span, Study, folded};

/// Such a column may be used only through `levels`, which lists every spelling.
pub fn check(study: &Study, table: &Table, used: &Used) -> Result<(), Errors> {
    let keys: Vec<String> = study.datasets.iter().flat_map(used::keys).collect();
    let outer: Vec<_> = study.with_variants().flat_map(Study::expressions).collect();
    let columns = table.columns.iter().filter(|(name, _)| !keys.contains(name));
    let mut checks: Vec<_> =
        columns.map(|(name, values)| check_column(name, &values.column, &outer, used.get(name).copied())).collect();
    for (dataset, block) in study.datasets.iter().zip(&table.datasets) {
        let own: Vec<_> = dataset.variables.values().map(|variable| &variable.expression).collect();
        let columns = block.private.iter().filter(|(name, _)| !keys.contains(name));
        checks.extend(columns.map(|(name, values)| check_column(name, &values.column, &own, None)));
    }
    all(checks).map(drop)
}

/// Without capitals, full-width letters or a closing full stop.
fn plainest(text: &str) -> String {
    folded(&text.nfkc().collect::<String>()).trim_end_matches('.').to_owned()
}

fn check_column(name: &str, column: &Column, uses: &[&Expression], used_at: Option<Span>) -> Result<(), Errors> {
    let Column::Text(levels) = column else { return Ok(()) };
    let mut seen = HashMap::new();
    let Some((first, second)) = levels.names.iter().find_map(|text| Some((seen.insert(plainest(text), text)?, text)))
    else {
        return Ok(());
    };
    let is_it = |expression: &Expression| matches!(&expression.node, Node::Column(own) if own == name);
    let nodes = || uses.iter().flat_map(|expression| expression.walk());
    let listed: Vec<Span> = nodes()
        .filter_map(
            |node| if let Node::Levels(inner, _) = &node.node { is_it(inner).then_some(inner.span) } else { None },
        )
        .collect();
    let bare = nodes().filter(|node| is_it(node)).map(|node| node.span).find(|span| !listed.contains(span));
    if bare.is_none() && !listed.is_empty() {
        return Ok(());
    }
    let how = if folded(first) == folded(second) { "letter case" } else { "the form of a letter or a full stop" };
    let message = format!("`{name}` holds {first:?} and {second:?}, which differ only in {how}");
    let hint = format!(
        "say whether they are one level or two, with a variable that lists every value: \
         `{name} = levels({name}, {{ {first:?}: {first:?}, {second:?}: {first:?}, … }})`"
    );
    Err(vec![Diagnostic::error(bare.or(used_at), message).hint(hint)])
}
