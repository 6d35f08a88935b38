//! A learner in words, for the methods text.

use super::{declarations, unlisted};
use crate::schema::{Call, Setting, Value};

/// A noun phrase that names every setting and grid, such as "logistic regression, with the inverse
/// strength of the penalty (c) tuned over 0.1, 1 and 10".
pub fn describe(call: &Call) -> String {
    let declaration =
        declarations().into_iter().find(|known| known.name == call.name).unwrap_or_else(|| unlisted(call));
    let phrase = |setting: &Setting| {
        let value = match call.settings.get(setting.name)? {
            Value::Tune(values) => format!("tuned over {}", listed(values.iter().map(words).collect())),
            value => format!("set to {}", words(value)),
        };
        Some(format!("{} ({}) {value}", setting.help, setting.name))
    };
    let phrases: Vec<String> = declaration.settings.iter().filter_map(phrase).collect();
    match phrases.as_slice() {
        [] => declaration.summary.to_owned(),
        [_] | [_, _] => format!("{}, with {}", declaration.summary, phrases.join(", and ")),
        [first @ .., last] => format!("{}, with {}; and {last}", declaration.summary, first.join("; ")),
    }
}

fn words(value: &Value) -> String {
    match value {
        Value::Call(call) if call.settings.0.is_empty() => describe(call),
        Value::Call(call) => format!("[{}]", describe(call)),
        other => other.to_string(),
    }
}

fn listed(items: Vec<String>) -> String {
    match items.as_slice() {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
