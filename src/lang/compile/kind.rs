//! What a setting accepts, in words.

use crate::schema::{Declaration, Fallback, Kind, commas};
use crate::words::list;

/// A phrase such as "a number from 0 to 1".
pub fn describe_kind(kind: &Kind) -> String {
    list(choices(kind), "or")
}

/// Such as "required" or "`300`".
pub fn describe_fallback(fallback: &Fallback) -> String {
    match *fallback {
        Fallback::Required => "required".to_owned(),
        Fallback::Absent => "not set".to_owned(),
        Fallback::Number(number) => format!("`{number}`"),
        Fallback::Numbers(numbers) => format!("`[{}]`", commas(numbers)),
        Fallback::Logical(logical) => format!("`{logical}`"),
        Fallback::Word(word) => format!("`{word}`"),
    }
}

fn choices(kind: &Kind) -> Vec<String> {
    let endless = |high: f64| high >= 1e300;
    vec![match *kind {
        Kind::Within(low, high) | Kind::Between(low, high) if endless(-low) && endless(high) => "a number".to_owned(),
        Kind::Within(low, high) if endless(high) => format!("a number of at least {low}"),
        Kind::Within(low, high) => format!("a number from {low} to {high}"),
        Kind::Between(low, high) | Kind::Above(low, high) if endless(high) => format!("a number above {low}"),
        Kind::Between(low, high) => format!("a number above {low} and below {high}"),
        Kind::Above(low, high) => format!("a number above {low} and at most {high}"),
        Kind::Whole(low, high) => format!("a whole number from {low} to {high}"),
        Kind::Logical => return vec!["`true`".to_owned(), "`false`".to_owned()],
        Kind::Text => "text in quotation marks".to_owned(),
        Kind::Word(words) => return words.iter().map(|word| format!("`{word}`")).collect(),
        Kind::List(item) => format!("a list in [ ], each item {}", describe_kind(item)),
        Kind::Map(item) => format!("`{{ name: value, … }}`, each value {}", describe_kind(item)),
        Kind::Either(kinds) => return kinds.iter().flat_map(choices).collect(),
        Kind::Call(calls) => return calls.iter().map(call).collect(),
        Kind::Learner => return vec!["a model's name".to_owned(), "a learner's call".to_owned()],
        Kind::Model => return vec!["a model's name".to_owned(), "`best(scenario)`".to_owned()],
        Kind::Scenario => "a scenario's name".to_owned(),
        Kind::Variant => "a variant's name".to_owned(),
        Kind::Column => "a variable or a column".to_owned(),
        Kind::Condition => "a condition".to_owned(),
    }]
}

fn call(declaration: &Declaration) -> String {
    format!("`{}{}`", declaration.name, if declaration.settings.is_empty() { "" } else { "(…)" })
}
