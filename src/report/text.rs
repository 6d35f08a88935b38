//! Fitting words into sentences.

use crate::words::{capitalised, joined};

/// "a, b and c", with semicolons where an item has a comma of its own.
pub fn series(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [rest @ .., last] if rest.len() > 1 && items.iter().any(|item| item.contains(", ")) => {
            format!("{}; and {last}", rest.join("; "))
        }
        _ => joined(&items, "and"),
    }
}

/// With a capital first letter and a full stop.
pub fn sentence(text: &str) -> String {
    let mut text = capitalised(text.trim());
    if !text.is_empty() && !text.ends_with(['.', '?', '!']) {
        text.push('.');
    }
    text
}

/// A title as it reads inside a sentence. An abbreviation keeps its capitals.
pub fn uncapitalised(text: &str) -> String {
    let mut characters = text.chars();
    match (characters.next(), characters.clone().next()) {
        (Some(first), Some(second)) if second.is_lowercase() => first.to_lowercase().chain(characters).collect(),
        _ => text.to_owned(),
    }
}

/// With a printer's apostrophe in each possessive.
pub fn curled(text: &str) -> String {
    [" ", ",", "."].iter().fold(text.to_owned(), |text, end| text.replace(&format!("'s{end}"), &format!("’s{end}")))
}
