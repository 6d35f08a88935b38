//! A learner in words, for the methods text.

use super::{declarations, unlisted};
use crate::schema::{Call, Setting, Value};
use crate::words::joined;

/// A noun phrase that names every setting and grid, such as "logistic regression, tuned over the inverse
/// strength of the penalty (c = 0.1, 1 or 10)".
pub fn describe(call: &Call) -> String {
    let declaration =
        declarations().into_iter().find(|known| known.name == call.name).unwrap_or_else(|| unlisted(call));
    let (mut tuned, mut fixed, mut inner) = (Vec::new(), Vec::new(), Vec::new());
    for Setting { name, help, .. } in declaration.settings {
        match call.settings.get(name) {
            None => {}
            Some(Value::Tune(values)) => {
                tuned.push(format!("{help} ({name} = {})", joined(&values.iter().map(words).collect::<Vec<_>>(), "or")))
            }
            Some(Value::Call(member)) => inner.push(describe(member)),
            Some(value) => fixed.push(format!("{help} ({name} = {value})")),
        }
    }
    let held = if fixed.len() == 1 { ", with a fixed value for " } else { ", with fixed values for " };
    let clauses = [(", tuned over ", tuned), (held, fixed), ("; each fit was ", inner)];
    let clauses = clauses.into_iter().filter(|(_, items)| !items.is_empty());
    clauses.fold(declaration.summary.to_owned(), |text, (opening, items)| text + opening + &joined(&items, "and"))
}

fn words(value: &Value) -> String {
    match value {
        Value::Call(call) => format!("[{}]", describe(call)),
        other => other.to_string(),
    }
}
