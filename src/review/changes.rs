//! How one study's meaning differs from another's. There is a change exactly where the digests differ.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::meaning::{Fact, Facts, ITSELF, Kind, Meaning};
use super::{reach, wording};
use crate::lang::Study;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Change {
    pub kind: Kind,
    pub key: String,
    pub edit: Edit,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Edit {
    /// A whole part came, and this is what it is.
    Added(String),
    Removed,
    Set(String),
    Unset(String),
    Replaced(String, String),
    LineAdded(String),
    LineRemoved(String),
    LineReplaced(String, String),
    Reordered,
}

/// Each change, with the names of the parts that it was made to. So a change of `procedure` is told once.
type Changes = IndexMap<Change, Vec<String>>;

/// In words, each change of meaning from `before` to `after`, with how many models it reaches.
pub fn deviations(before: &Study, after: &Study) -> Vec<String> {
    let base = between(before, after);
    let tell = |(change, names): (&Change, &Vec<String>)| {
        wording::sentence(change, names, after) + &wording::affected(reach::models(change, names, before, after))
    };
    let mut sentences: Vec<String> = base.iter().map(tell).collect();
    for name in BTreeSet::from_iter(before.variants.keys().chain(after.variants.keys())) {
        match (before.variants.get(name), after.variants.get(name)) {
            (Some(old), Some(new)) => {
                // A variant inherits the base study's changes, which are already told.
                let own = between(&old.study, &new.study).into_iter().filter(|(change, names)| {
                    base.get(change).is_none_or(|told| names.iter().any(|name| !told.contains(name)))
                });
                let told = own.map(|(change, names)| wording::sentence(&change, &names, &new.study));
                sentences.extend(told.map(|sentence| format!("under the variant {name}, {sentence}")));
            }
            (None, Some(new)) => {
                let changes = of_variant(after, &new.study).into_iter().map(|change| format!("; there, {change}"));
                sentences.push(format!("the variant {name} was added{}", String::from_iter(changes)));
            }
            _ => sentences.push(format!("the variant {name} was removed")),
        }
    }
    sentences
}

/// In words, what a variant changes.
pub fn of_variant(base: &Study, variant: &Study) -> Vec<String> {
    let changes = between(base, variant).into_iter().filter(|(change, _)| change.kind != Kind::Analysis);
    changes.map(|(change, names)| wording::sentence(&change, &names, variant)).collect()
}

fn between(before: &Study, after: &Study) -> Changes {
    let (before, after, mut changes) = (Meaning::of(before).0, Meaning::of(after).0, Changes::new());
    for part @ (kind, name) in BTreeSet::from_iter(before.keys().chain(after.keys())) {
        let edits = match (before.get(part), after.get(part)) {
            (Some(old), Some(new)) => of_facts(old, new),
            (None, Some(new)) => vec![(ITSELF, Edit::Added(wording::outline(*kind, new)))],
            _ => vec![(ITSELF, Edit::Removed)],
        };
        for (key, edit) in edits {
            changes.entry(Change { kind: *kind, key: key.to_owned(), edit }).or_default().push(name.clone());
        }
    }
    // A dataset that comes or goes changes their list as a matter of course.
    if changes
        .keys()
        .any(|change| change.kind == Kind::Dataset && matches!(change.edit, Edit::Added(_) | Edit::Removed))
    {
        changes.retain(|change, _| (change.kind, change.key.as_str()) != (Kind::Study, "datasets"));
    }
    changes
}

fn of_facts<'a>(before: &'a Facts, after: &'a Facts) -> Vec<(&'a str, Edit)> {
    use Fact::{Default, Lines, Stated};
    let mut edits = Vec::new();
    for key in BTreeSet::from_iter(before.keys().chain(after.keys())) {
        let own = match (before.get(key), after.get(key)) {
            (Some(Lines(old)), Some(Lines(new))) => of_lines(old, new),
            // These differ only where one learner or analysis took the place of another, which is told.
            (None | Some(Default(_)), None | Some(Default(_))) => Vec::new(),
            (Some(Stated(old) | Default(old)), Some(Stated(new) | Default(new))) => {
                Vec::from_iter((old != new).then(|| Edit::Replaced(old.clone(), new.clone())))
            }
            (_, Some(Stated(new))) => vec![Edit::Set(new.clone())],
            (Some(Stated(old)), _) => vec![Edit::Unset(old.clone())],
            _ => unreachable!("every part of a kind has lines under the same key"),
        };
        edits.extend(own.into_iter().map(|edit| (key.as_str(), edit)));
    }
    edits
}

fn of_lines(before: &[String], after: &[String]) -> Vec<Edit> {
    let ((kept_before, removed), (kept_after, added)) = (shared(before, after), shared(after, before));
    let same_place = |(old, new): (&String, &String)| old == new || removed.contains(&old) && added.contains(&new);
    let mut edits = IndexSet::new();
    if before.len() == after.len() && before.iter().zip(after).all(same_place) {
        let replaced = before.iter().zip(after).filter(|(old, new)| old != new);
        edits.extend(replaced.map(|(old, new)| Edit::LineReplaced(old.clone(), new.clone())));
    } else {
        edits.extend(removed.into_iter().map(|line| Edit::LineRemoved(line.clone())));
        edits.extend(added.into_iter().map(|line| Edit::LineAdded(line.clone())));
        edits.extend((kept_before != kept_after).then_some(Edit::Reordered));
    }
    edits.into_iter().collect()
}

/// The lines that the others have too, as often as they have them, and then the rest.
fn shared<'a>(lines: &'a [String], others: &[String]) -> (Vec<&'a String>, IndexSet<&'a String>) {
    let mut spare: IndexMap<&String, usize> = IndexMap::new();
    others.iter().for_each(|line| *spare.entry(line).or_default() += 1);
    let mut take = |line: &String| spare.get_mut(line).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    let (kept, rest): (Vec<_>, Vec<_>) = lines.iter().partition(|line| take(line));
    (kept, rest.into_iter().collect())
}
