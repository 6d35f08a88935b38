//! What a rule is, and how it explains itself.

use super::RULES;
use super::evidence::{Data, Fits};
use crate::lang::{Diagnostic, Level, Span, Study};

pub struct Rule {
    pub name: &'static str,
    pub level: Level,
    /// One line with no full stop.
    pub summary: &'static str,
    /// When it fires.
    pub what: &'static str,
    pub why: &'static str,
    pub mend: &'static str,
    pub(super) check: Check,
}

#[derive(Clone, Copy)]
pub(super) enum Check {
    Study(fn(&Study) -> Vec<Concern>),
    Data(fn(&Data) -> Vec<Concern>),
    Fits(fn(&Fits) -> Vec<Concern>),
}

/// What a rule must see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Study,
    Data,
    Fits,
}

/// One place where a rule fires.
pub(super) struct Concern {
    /// What it is about, free of any figure: a variant's concern with the same subject is the same concern.
    pub subject: String,
    pub diagnostic: Diagnostic,
}

impl Concern {
    pub fn new(subject: impl Into<String>, span: Span, message: String) -> Self {
        Self { subject: subject.into(), diagnostic: Diagnostic::error(span, message) }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.hint(hint), ..self }
    }

    pub fn related(self, span: Span, words: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.related(span, words), ..self }
    }
}

impl Rule {
    pub fn needs(&self) -> Needs {
        match self.check {
            Check::Study(_) => Needs::Study,
            Check::Data(_) => Needs::Data,
            Check::Fits(_) => Needs::Fits,
        }
    }

    /// What `prespec explain` prints.
    pub fn explain(&self) -> String {
        let Self { name, summary, what, why, mend, .. } = self;
        let (level, command) = (self.level.word(), self.command());
        format!(
            "{name}: {summary}\nLevel: {level}. Raised by `{command}`.\n\nWhat it is\n{what}\n\nWhy it matters\n{why}\n\nHow to mend it\n{mend}\n"
        )
    }

    /// The least command that can raise it.
    fn command(&self) -> &'static str {
        match self.needs() {
            Needs::Study => "check --no-data",
            Needs::Data => "check",
            Needs::Fits => "run",
        }
    }
}

/// The text of `docs/findings.md`.
pub fn manual() -> String {
    let mut page = include_str!("introduction.md").to_owned();
    page += "\n## The findings\n\n| Name | Level | Raised by | In short |\n|---|---|---|---|\n";
    for rule @ Rule { name, summary, .. } in RULES {
        page += &format!("| [`{name}`](#{name}) | {} | `{}` | {summary} |\n", rule.level.word(), rule.command());
    }
    for Rule { name, what, why, mend, .. } in RULES {
        page += &format!("\n### {name}\n\n{what}\n\n**Why it matters.** {why}\n\n**How to mend it.** {mend}\n");
    }
    page
}
