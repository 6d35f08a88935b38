//! English that messages and reports share.

mod metrics;
mod numbers;

pub use metrics::{CALIBRATION, CLASSIFICATION, DISCRIMINATION, metric_label};
pub use numbers::{fixed, rounded};

use std::fmt::Display;

use indicatif::HumanCount;

/// The candidate that `name` most likely misspells.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = name.chars().count();
    if length > 64 {
        return None;
    }
    let (lower, allowed) = (name.to_lowercase(), (length / 3).min(3));
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 2 * allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// "a, b and c", or with another conjunction.
pub fn joined(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Where there are more, the last item says how many.
pub fn at_most(mut items: Vec<String>, most: usize) -> Vec<String> {
    if items.len() > most {
        let more = items.split_off(most - 1).len();
        items.push(format!("{more} more"));
    }
    items
}

/// "a, b or c", cut short where there are many.
pub fn list(items: Vec<String>, conjunction: &str) -> String {
    let items = at_most(items, 24);
    if items.is_empty() { "nothing".to_owned() } else { joined(&items, conjunction) }
}

/// "`a`, `b` or `c`".
pub fn alternatives(names: impl IntoIterator<Item: Display>) -> String {
    in_backticks(names, "or")
}

pub fn in_backticks(names: impl IntoIterator<Item: Display>, conjunction: &str) -> String {
    list(names.into_iter().map(|name| format!("`{name}`")).collect(), conjunction)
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

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Someone else's text as one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(['\n', '\r', '\t'], " ").replace(char::is_control, "\u{FFFD}")
}
