//! Any text as a flat run of tokens, for the jobs that must work where the grammar does not match.

use pest::Parser;

use super::{Grammar, Rule};
use crate::lang::Span;

const WORD_OPERATORS: [&str; 7] = ["and", "or", "not", "in", "then", "else", "when"];
const SYMBOL_OPERATORS: [&str; 11] = ["==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "^"];
/// Values in R and Python. Written bare they are refused, so that none is taken for a column.
pub const FOREIGN_WORDS: [&str; 6] = ["TRUE", "FALSE", "True", "False", "NA", "NULL"];

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub rule: Rule,
    pub text: &'a str,
    pub span: Span,
    /// The line ends between the token before and this one.
    pub breaks: usize,
    /// Its distance from the start of its line, in bytes.
    pub indent: usize,
}

/// Every token, comments included.
pub fn all(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut breaks, mut line_start) = (1, text.len() - text.trim_start_matches('\u{FEFF}').len());
    for pair in Grammar::parse(Rule::tokens, text).into_iter().flatten().flat_map(|pair| pair.into_inner()) {
        let span = Span { start: pair.as_span().start(), end: pair.as_span().end() };
        if pair.as_rule() == Rule::LINE_END {
            (breaks, line_start) = (breaks + 1, span.end);
        } else {
            let indent = span.start - line_start;
            tokens.push(Token { rule: pair.as_rule(), text: pair.as_str(), span, breaks, indent });
            breaks = 0;
        }
    }
    tokens
}

/// Every token but the comments.
pub fn code(text: &str) -> Vec<Token<'_>> {
    let mut tokens = all(text);
    tokens.retain(|token| token.rule != Rule::comment);
    tokens
}

impl Token<'_> {
    pub fn starts_line(&self) -> bool {
        self.breaks > 0
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }

    pub fn is_operator(&self) -> bool {
        SYMBOL_OPERATORS.contains(&self.text) || WORD_OPERATORS.contains(&self.text)
    }

    /// Whether something must follow it, on this line or the next.
    pub fn awaits_more(&self) -> bool {
        self.is_operator() || matches!(self.text, "=" | ":" | "if" | "because")
    }

    pub fn is_name(&self) -> bool {
        self.rule == Rule::quoted || self.rule == Rule::word && !self.awaits_more()
    }

    /// Whether it starts a line that does not carry on from `previous`.
    pub fn starts_statement(&self, previous: &Token) -> bool {
        let carries_on = self.is_operator() || matches!(self.text, "=" | "{" | "because");
        self.starts_line() && !carries_on && !previous.awaits_more()
    }

    pub fn name(&self) -> String {
        unquote(self.text)
    }
}

/// A string or a name without the marks around it.
pub fn unquote(written: &str) -> String {
    let inside = |mark: &str| Some(written.strip_prefix(mark)?.strip_suffix(mark)?.replace(&mark.repeat(2), mark));
    inside("\"").or_else(|| inside("`")).unwrap_or_else(|| written.to_owned())
}

/// Whether a study can write this name without backticks.
pub fn is_identifier(name: &str) -> bool {
    let whole = Grammar::parse(Rule::name, name).is_ok_and(|pairs| pairs.as_str() == name);
    whole && !name.starts_with('`') && !FOREIGN_WORDS.contains(&name)
}

/// For each bracket, the index of the one that pairs with it.
pub fn partners(tokens: &[Token]) -> Vec<Option<usize>> {
    let mut partners = vec![None; tokens.len()];
    let mut open: [Vec<usize>; 3] = Default::default();
    for (index, token) in tokens.iter().enumerate() {
        if let Some(shape) = ["(", "[", "{"].iter().position(|bracket| *bracket == token.text) {
            open[shape].push(index);
        } else if let Some(shape) = [")", "]", "}"].iter().position(|bracket| *bracket == token.text)
            && let Some(start) = open[shape].pop()
        {
            (partners[start], partners[index]) = (Some(index), Some(start));
            // Brackets of other shapes that were opened inside this pair stay unclosed.
            for others in &mut open {
                others.truncate(others.partition_point(|&other| other < start));
            }
        }
    }
    partners
}
