//! The pieces of the language that outlive a study: a model file's rules, and the options for reading new rows.

use crate::lang::{self, Diagnostic, Expression, Node, Span, Study};
use crate::schema::Settings;

/// Variables that each use the one before twice would double a rule's length at every step.
const MOST_STEPS: usize = 1000;

/// The least study that holds these declarations. Its own names are ones that no column has.
pub fn least_study(declarations: &str) -> Result<Study, Vec<Diagnostic>> {
    let text = format!(
        "{declarations}
         outcome prespec_outcome {{ positive = prespec_case == 1 }}
         model prespec_model = score(prespec_score)"
    );
    lang::compile(&text, &super::registry(), &[])
}

fn within_study(options: &str, rule: &str) -> Result<Study, Diagnostic> {
    let declarations = format!(
        "dataset prespec_rows {{ read \"rows\" {{\n{options}\n}} }}
         variables {{\nprespec_value = {rule}\n}}"
    );
    least_study(&declarations).map_err(|mut problems| problems.swap_remove(0))
}

/// Every name in it is a column.
pub fn parse(rule: &str) -> Result<Expression, Diagnostic> {
    let variable = within_study("", rule)?.variables.swap_remove("prespec_value");
    variable.map(|variable| variable.expression).ok_or_else(|| Diagnostic::error(None, "this is no expression"))
}

/// From settings as they stand in the block after `read`.
pub fn read_options(options: &str) -> Result<Settings, Diagnostic> {
    let study = within_study(options, "0")?;
    let part = study.datasets.iter().flat_map(|dataset| &dataset.parts).next();
    Ok(part.map(|part| part.read.options.clone()).unwrap_or_default())
}

/// With the study's functions written out, and each node that has a `meaning` replaced by it, again and again.
pub fn substituted(mut whole: Expression, meaning: impl Fn(&Node) -> Option<Node>) -> Option<Expression> {
    let (mut pending, mut steps) = (vec![&mut whole], 0..MOST_STEPS);
    while let Some(next) = pending.pop() {
        steps.next()?;
        let replacement = match &next.node {
            Node::Applied { body, .. } => Some(body.node.clone()),
            node => meaning(node),
        };
        if let Some(node) = replacement {
            next.node = node;
            pending.push(next);
        } else {
            pending.extend(next.children_mut());
        }
    }
    Some(whole)
}

/// Reads the columns that are named like one of these variables as that variable.
pub fn with_variables(expression: Expression, is_variable: impl Fn(&str) -> bool) -> Option<Expression> {
    substituted(expression, |node| match node {
        Node::Column(name) if is_variable(name) => Some(Node::Variable(name.clone())),
        _ => None,
    })
}

/// With every part pointing at one place in a study, for an expression that was written elsewhere.
pub fn placed(mut whole: Expression, span: Span) -> Expression {
    let mut pending = vec![&mut whole];
    while let Some(next) = pending.pop() {
        next.span = span;
        pending.extend(next.children_mut());
    }
    whole
}
