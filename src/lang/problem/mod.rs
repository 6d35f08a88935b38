//! The wording of every error in a study, and the list that collects them.

use std::collections::HashSet;

use super::{Diagnostic, Span, limits};

/// Keeps a message readable, however long the thing that it quotes.
const LONGEST_PART: usize = 600;

/// Makes a function for each line: its name, what it is told, its message and its hint.
macro_rules! problems {
    ($($name:ident($($part:ident),*) => $message:literal, $hint:literal;)*) => {$(
        pub fn $name(span: impl Into<Option<crate::lang::Span>>, $($part: impl std::fmt::Display),*) -> crate::lang::Diagnostic {
            $(let $part = crate::words::shorten(&$part.to_string(), crate::lang::problem::LONGEST_PART);)*
            crate::lang::Diagnostic::error(span, format!($message)).hint(format!($hint))
        }
    )*};
}

mod declarations;
mod expressions;
mod syntax;

pub use self::{declarations::*, expressions::*, syntax::*};

/// The words beside the earlier of two things that clash.
pub const FIRST: &str = "the first is here";

#[derive(Default)]
pub struct Problems {
    diagnostics: Vec<Diagnostic>,
    subjects: HashSet<String>,
    count: usize,
    repeats: usize,
    stopped: bool,
}

impl Problems {
    /// Adds it unless it is there already, as it is when a stack or a variant meets the same line again.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.count += 1;
        let same = |other: &Diagnostic| other.span == diagnostic.span && other.message == diagnostic.message;
        if self.stopped || self.diagnostics.iter().any(same) {
            self.repeats += 1;
        } else {
            self.diagnostics.push(diagnostic);
        }
        // Repeats count too, since each has cost a search for a suggestion.
        self.stopped |= self.diagnostics.len() >= limits::ERRORS || self.repeats >= 3 * limits::ERRORS;
    }

    /// Adds only the first problem with this subject.
    pub fn add_once(&mut self, subject: &str, make: impl FnOnce() -> Diagnostic) {
        match !self.stopped && self.subjects.insert(subject.to_owned()) {
            true => self.add(make()),
            false => self.count += 1,
        }
    }

    pub fn refuse<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.add(diagnostic);
        None
    }

    /// Fails for a cause that has been reported.
    pub fn silently<T>(&mut self) -> Option<T> {
        self.count += 1;
        None
    }

    /// Adds it, and takes no more.
    pub fn stop(&mut self, diagnostic: Diagnostic) {
        self.add(diagnostic);
        self.stopped = true;
    }

    pub fn is_full(&self) -> bool {
        self.stopped
    }

    /// How many failures there have been, repeated and silent ones included.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span.map(|Span { start, .. }| start));
        self.diagnostics
    }

    /// The value, unless there is a problem.
    pub fn or<T>(self, value: T) -> Result<T, Vec<Diagnostic>> {
        if self.diagnostics.is_empty() { Ok(value) } else { Err(self.into_sorted()) }
    }
}
