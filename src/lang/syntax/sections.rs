//! Cuts a study's tokens into declarations, whether or not they parse.

use super::tokens::{Token, partners};
use crate::lang::{Diagnostic, Span, limits, problem};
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

/// What is known of the current item inside one pair of brackets.
#[derive(Default)]
struct Level {
    conditionals: usize,
    operators: usize,
    /// The depth of the deepest bracket that has closed in this item.
    inner: usize,
    /// The depth of the deepest item so far.
    deepest: usize,
}

/// Refuses what would recurse too deeply, before the parser tries.
pub fn check_depth(tokens: &[Token]) -> Result<(), Diagnostic> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.text == "," || index > 0 && token.starts_statement(&tokens[index - 1]) || token.text == ":" {
            level = Level { deepest: level.deepest, ..Level::default() };
        }
        if token.opens() {
            outer.push(std::mem::take(&mut level));
        } else if token.closes()
            && let Some(parent) = outer.pop()
        {
            level = Level { inner: parent.inner.max(level.deepest + 1), ..parent };
        }
        level.conditionals += usize::from(token.text == "if");
        level.operators += usize::from(token.is_operator());
        level.deepest = level.deepest.max(level.operators + level.inner);
        if outer.iter().map(|level| level.conditionals + 1).sum::<usize>() + level.conditionals > limits::NESTING {
            return Err(problem::nested_too_deeply(token.span, limits::NESTING));
        }
        if outer.iter().map(|level| level.operators).sum::<usize>() + level.deepest > limits::DEPTH {
            return Err(problem::expression_too_deep(token.span, limits::DEPTH));
        }
    }
    Ok(())
}
