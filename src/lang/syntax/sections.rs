//! Cuts a study's tokens into declarations, whether or not they parse.

use super::tokens::{Token, partners};
use crate::lang::Span;
use crate::words::nearest;

/// The words that start a declaration.
pub const KEYWORDS: [&str; 15] = [
    "study",
    "let",
    "dataset",
    "survey",
    "variables",
    "cohort",
    "outcome",
    "scenario",
    "split",
    "procedure",
    "intervals",
    "model",
    "variant",
    "analysis",
    "waive",
];

/// The tokens of one declaration. There is at least one.
pub struct Section<'a> {
    pub tokens: &'a [Token<'a>],
}

impl Section<'_> {
    pub fn span(&self) -> Span {
        self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span)
    }

    pub fn has_keyword(&self) -> bool {
        KEYWORDS.contains(&self.tokens[0].text)
    }

    /// Its keyword, or the one that its first word misspells.
    pub fn likely_keyword(&self) -> Option<&'static str> {
        nearest(self.tokens[0].text, KEYWORDS)
    }

    pub fn name(&self) -> Option<&Token<'_>> {
        self.tokens.iter().take(2).rfind(|token| token.is_name() && !KEYWORDS.contains(&token.text)).or_else(|| {
            // A declaration may be named like a keyword, as in `model model = …`.
            self.tokens.get(1).filter(|token| token.is_name())
        })
    }
}

pub fn cut<'a>(tokens: &'a [Token<'a>]) -> Vec<Section<'a>> {
    let partners = partners(tokens);
    let mut sections = Vec::new();
    let (mut start, mut index, mut unclosed) = (0, 0, false);
    while index < tokens.len() {
        let token = &tokens[index];
        let header = starts_declaration(&tokens[index..]);
        // Past an unclosed bracket, only the layout shows where the next declaration starts.
        let boundary = index > start
            && match unclosed {
                true => header && token.indent <= tokens[start].indent,
                false => header || token.starts_statement(&tokens[index - 1]),
            };
        if boundary {
            sections.push(Section { tokens: &tokens[start..index] });
            (start, unclosed) = (index, false);
        }
        match partners[index] {
            Some(close) if token.opens() => index = close,
            _ => unclosed |= token.opens(),
        }
        index += 1;
    }
    if start < tokens.len() {
        sections.push(Section { tokens: &tokens[start..] });
    }
    sections
}

fn starts_declaration(tokens: &[Token]) -> bool {
    let [first, second, ..] = tokens else { return false };
    let follows = match first.text {
        "intervals" => second.text == "=",
        "study" => second.text == "{" || second.text.starts_with('"'),
        _ => second.text == "{" || second.is_name(),
    };
    first.starts_line() && !second.starts_line() && KEYWORDS.contains(&first.text) && follows
}
