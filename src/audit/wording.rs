//! Counts and lists in messages. Findings go into the report, so they keep small counts to themselves.

use std::fmt::Display;

use crate::lang::{Model, Span, Study};
use crate::results::GIVEN;
use crate::words::{counted, in_backticks, thousands};

#[derive(Clone, Copy)]
pub struct Counts {
    suppress_below: usize,
}

impl Counts {
    pub fn new(study: &Study) -> Self {
        Self { suppress_below: study.least_shown() }
    }

    pub fn is_small(self, count: usize) -> bool {
        (1..self.suppress_below).contains(&count)
    }

    /// "1 row", "1,200 rows" or "fewer than 10 rows".
    pub fn of(self, count: usize, noun: &str) -> String {
        if self.is_small(count) { format!("fewer than {} {noun}s", self.suppress_below) } else { counted(count, noun) }
    }

    /// "30 of 120 rows (25%)", or as much of that as tells no small count, nor a small remainder.
    pub fn among(self, part: usize, whole: usize, noun: &str) -> String {
        let (limit, all) = (self.suppress_below, self.of(whole, noun));
        if self.is_small(part) {
            self.of(part, noun)
        } else if self.is_small(whole - part) {
            format!("all but fewer than {limit} of {all}")
        } else {
            format!("{} of {all} ({})", thousands(part), percent(part, whole))
        }
    }

    /// A percentage, unless either side of it is a small count.
    pub fn share(self, part: usize, whole: usize) -> Option<String> {
        (!self.is_small(part) && !self.is_small(whole - part)).then(|| percent(part, whole))
    }
}

fn percent(part: usize, whole: usize) -> String {
    let percent = 100.0 * part as f64 / whole as f64;
    match percent {
        _ if part == 0 || part == whole || (9.95..99.5).contains(&percent) => format!("{percent:.0}%"),
        ..0.1 => "under 0.1%".into(),
        99.9.. => "over 99.9%".into(),
        _ => format!("{percent:.1}%"),
    }
}

/// "`a`, `b` and `c`".
pub fn names(names: impl IntoIterator<Item: Display>) -> String {
    in_backticks(names, "and")
}

/// "`forest` in `lab`", or a given model's name alone.
pub fn model(scenario: &str, model: &str) -> String {
    if scenario == GIVEN { format!("`{model}`") } else { format!("`{model}` in `{scenario}`") }
}

/// The names of the fitted models of which something holds, and the place of the first.
pub fn models_where(study: &Study, holds: impl Fn(&Model) -> bool) -> Option<(String, Span)> {
    let models: Vec<_> = study.learners().filter(|(_, model, _)| holds(model)).collect();
    Some((names(models.iter().map(|(name, ..)| name)), models.first()?.1.span))
}
