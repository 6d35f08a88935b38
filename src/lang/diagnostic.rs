//! Messages that point into a study's text.

/// A range of bytes in the study's text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The least span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// Where it starts in `text`, counted from 1. The column counts characters.
    pub fn line_and_column(self, text: &str) -> (usize, usize) {
        let before = text[..text.floor_char_boundary(self.start)].trim_start_matches('\u{FEFF}');
        let line_ends = before.matches(['\r', '\n']).count() - before.matches("\r\n").count();
        (line_ends + 1, before.chars().rev().take_while(|letter| !matches!(letter, '\r' | '\n')).count() + 1)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Error,
    Warning,
    Note,
}

impl Level {
    pub fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostic {
    pub level: Level,
    /// The name of the finding, where this is one.
    pub name: Option<&'static str>,
    pub message: String,
    pub span: Option<Span>,
    /// Other places that explain it, each with its words.
    pub related: Vec<(Span, String)>,
    /// What to type.
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self {
            level: Level::Error,
            name: None,
            message: message.into(),
            span: span.into(),
            related: Vec::new(),
            hint: None,
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn related(mut self, span: Span, words: impl Into<String>) -> Self {
        self.related.push((span, words.into()));
        self
    }
}
