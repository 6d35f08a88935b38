//! Lists, counts, names and excerpts, as messages and the methods text word them.

use std::fmt::Display;

use indicatif::HumanCount;

/// "a, b or c", cut short where there are many.
pub fn list(mut items: Vec<String>, conjunction: &str) -> String {
    const SHOWN: usize = 24;
    if items.len() > SHOWN {
        let more = items.split_off(SHOWN - 1).len();
        items.push(format!("{more} more"));
    }
    if items.is_empty() { "nothing".to_owned() } else { crate::words::joined(&items, conjunction) }
}

/// "`a`, `b` or `c`".
pub fn alternatives(names: impl IntoIterator<Item: Display>) -> String {
    list(names.into_iter().map(|name| format!("`{name}`")).collect(), "or")
}

pub fn thousands(count: usize) -> String {
    HumanCount(count as u64).to_string()
}

/// "1 fit" or "1,200 fits".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// Cut after `most` characters.
pub fn shorten(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// What the spellings of a column's name in every letter case have in common.
pub fn folded(name: &str) -> String {
    name.to_lowercase()
}
