//! A change of meaning as a sentence, with no capital and no full stop.

use super::changes::{Change, Edit};
use super::meaning::{Fact, Facts, ITSELF, Kind};
use crate::lang::Study;
use crate::schema::commas;
use crate::words::list;

pub fn sentence(change: &Change, names: &[String], study: &Study) -> String {
    let (part, subject) = (part(change.kind, names), subject(change, names));
    let was = if names.len() > 1 { "were" } else { "was" };
    if let Edit::Replaced(old, new) | Edit::LineReplaced(old, new) = &change.edit
        && let Some((name, old, new)) = moved_limit(old, new)
    {
        let label = study.variables.get(name).and_then(|variable| variable.label.as_deref()).unwrap_or(name);
        return format!("in {subject}, the {label} limit went from {old} to {new}");
    }
    match &change.edit {
        Edit::Added(outline) if outline.is_empty() => format!("{part} {was} added"),
        Edit::Added(outline) => format!("{part} {was} added as {}", quote(outline)),
        Edit::Removed => format!("{part} {was} removed"),
        Edit::Set(new) => format!("{subject} was set to {}", quote(new)),
        Edit::Unset(old) => format!("{subject}, which was {}, was removed", quote(old)),
        Edit::Replaced(old, new) => format!("{subject} went from {} to {}", quote(old), quote(new)),
        Edit::LineAdded(line) => format!("{part} gained {}", quote(line)),
        Edit::LineRemoved(line) => format!("{part} lost {}", quote(line)),
        Edit::LineReplaced(old, new) => format!("in {part}, {} became {}", quote(old), quote(new)),
        Edit::Reordered => format!("the order within {part} changed"),
    }
}

pub fn affected(models: Option<usize>) -> String {
    match models {
        None => String::new(),
        Some(0) => "; no model is affected".to_owned(),
        Some(1) => "; 1 model is affected".to_owned(),
        Some(count) => format!("; {count} models are affected"),
    }
}

/// What a new part is, in brief.
pub fn outline(kind: Kind, facts: &Facts) -> String {
    let settings = facts.iter().filter_map(|(key, fact)| match fact {
        Fact::Stated(value) if key != ITSELF && !key.contains(' ') => Some(format!("{key} = {value}")),
        _ => None,
    });
    match &facts[ITSELF] {
        Fact::Lines(lines) => lines.join(", "),
        Fact::Stated(name) | Fact::Default(name) if kind == Kind::Variable || name.ends_with(')') => name.clone(),
        Fact::Stated(name) | Fact::Default(name) => format!("{name}({})", commas(settings)),
    }
}

fn quote(text: &str) -> String {
    if text.contains(' ') { format!("“{text}”") } else { text.strip_suffix("()").unwrap_or(text).to_owned() }
}

fn part(kind: Kind, names: &[String]) -> String {
    let noun = match (kind, names.len()) {
        (Kind::Analysis, 2..) => "analyses".to_owned(),
        (_, 2..) => format!("{}s", kind.word()),
        _ => kind.word().to_owned(),
    };
    let of = if kind == Kind::Waiver { " of" } else { "" };
    format!("the {noun}{of} {}", list(names.to_vec(), "and")).trim_end().to_owned()
}

fn subject(Change { kind, key, .. }: &Change, names: &[String]) -> String {
    let part = part(*kind, names);
    match (kind, key.split_once(' ').unwrap_or((key, ""))) {
        (_, (ITSELF, _)) => part,
        (Kind::Study, ("replicates", _)) => "the number of replicates for intervals".to_owned(),
        (Kind::Study, ("datasets", _)) => "the order of the datasets".to_owned(),
        (Kind::Study, ("data" | "suppress_below", _)) => format!("the study's setting {key}"),
        (Kind::Outcome, ("positive" | "negative" | "event" | "competing", _)) => format!("{part}'s {key} rule"),
        (Kind::Study | Kind::Outcome | Kind::Survey, _) => format!("{part}'s {key}"),
        (Kind::Dataset, ("missing", column)) => format!("the list of missing codes for {column} in {part}"),
        (Kind::Dataset, ("order", _)) => format!("the order of the variables of {part}"),
        (Kind::Dataset, _) => format!("the {key} of {part}"),
        (_, ("procedure", setting) | (setting, _)) => format!("the setting {setting} of {part}"),
    }
}

/// Where two rules differ only in the number that one name is compared with: that name, and both numbers.
fn moved_limit<'a>(before: &'a str, after: &str) -> Option<(&'a str, String, String)> {
    let (old, new): (Vec<&str>, Vec<&str>) = (before.split(' ').collect(), after.split(' ').collect());
    let differing: Vec<usize> = (0..old.len().max(new.len())).filter(|&at| old.get(at) != new.get(at)).collect();
    let &[at] = &differing[..] else { return None };
    let [name, "<" | "<=" | ">" | ">="] = old.get(at.checked_sub(2)?..at)? else { return None };
    let is_edge =
        |word: Option<&&str>| word.is_none_or(|word| ["and", "or", "not", "when", "if", "then", "="].contains(word));
    let stands_alone = (name.starts_with('(') || is_edge(at.checked_sub(3).map(|at| &old[at])))
        && (old.get(at)?.ends_with(')') || is_edge(old.get(at + 1)));
    let name = name.trim_start_matches('(');
    let [old, new] = [old.get(at)?, new.get(at)?].map(|word| word.trim_end_matches(')'));
    let is_plain = |number: &str| number.parse::<f64>().is_ok() && !number.contains(char::is_alphabetic);
    let is_name = name.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter));
    // Both get as many decimals as the longer has: from 6.5 to 6.0.
    let decimals = |number: &str| number.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let padded = |number: &str| match decimals(old).max(decimals(new)) - decimals(number) {
        0 => number.to_owned(),
        zeros => format!("{number}{}{}", if number.contains('.') { "" } else { "." }, "0".repeat(zeros)),
    };
    (stands_alone && is_name && is_plain(old) && is_plain(new) && old != new).then(|| (name, padded(old), padded(new)))
}
