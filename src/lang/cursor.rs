//! What surrounds a place in a study, for an editor. It works on unfinished text.

use super::syntax::tokens::{self, Token};
use super::syntax::{Rule, sections};
use super::{Span, limits};

#[derive(Debug, Clone, PartialEq)]
pub struct Cursor {
    /// The name that the place touches, which is empty between names.
    pub word: Span,
    /// The study itself, and then each open bracket.
    pub nests: Vec<Nest>,
}

/// The statement or argument that is under way inside one pair of brackets.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Nest {
    /// Empty for the study itself.
    pub bracket: String,
    /// Its tokens so far, with `…` for each pair of brackets that has closed.
    pub item: Vec<String>,
    /// For each earlier item, the name that it sets.
    pub earlier: Vec<Option<String>>,
}

impl Nest {
    /// The name that the item sets, once its `=` is written.
    pub fn setting(&self) -> Option<&str> {
        self.item.iter().any(|token| token == "=").then(|| self.item[0].as_str())
    }

    fn end_item(&mut self) {
        if !self.item.is_empty() {
            self.earlier.push(self.setting().map(str::to_owned));
            self.item.clear();
        }
    }

    fn has_statements(&self) -> bool {
        matches!(self.bracket.as_str(), "" | "{")
    }
}

/// `None` inside a comment, a string or a number.
pub fn cursor(text: &str, offset: usize) -> Option<Cursor> {
    if text.len() > limits::STUDY_BYTES {
        return None;
    }
    let mut tokens = tokens::all(text);
    let mut word = Span { start: offset, end: offset };
    for token in tokens.iter().filter(|token| (token.span.start..=token.span.end).contains(&offset)) {
        match token.rule {
            Rule::word | Rule::quoted => word = token.span,
            Rule::unclosed if token.text.starts_with('`') => word = Span { end: offset, ..token.span },
            Rule::string if offset == token.span.end => {}
            Rule::comment | Rule::string | Rule::unclosed | Rule::number if offset > token.span.start => return None,
            _ => {}
        }
    }
    tokens.retain(|token| token.rule != Rule::comment && token.span.end <= word.start);
    // A name stands in for the unfinished word, so that it starts a statement wherever a finished one would.
    let gap = &text[tokens.last().map_or(0, |last| last.span.end)..word.start];
    tokens.push(Token {
        rule: Rule::word,
        text: "_",
        span: word,
        breaks: gap.matches(['\r', '\n']).count(),
        indent: 0,
    });
    // Starting at the last declaration keeps a bracket that was left open above from swallowing this one.
    let section = sections::cut(&tokens).last()?.tokens;
    let mut nests = vec![Nest::default()];
    for (index, token) in section.iter().enumerate() {
        enter(&mut nests, token, index > 0 && token.starts_statement(&section[index - 1]));
    }
    nests.last_mut()?.item.pop();
    Some(Cursor { word, nests })
}

fn enter(nests: &mut Vec<Nest>, token: &Token, starts_statement: bool) {
    let closes = token.closes() && nests.len() > 1;
    nests.truncate(nests.len() - usize::from(closes));
    let nest = nests.last_mut().expect("the study itself is never closed");
    if closes {
        return nest.item.push("…".to_owned());
    }
    // The comma of `stack year, letter in …` ends nothing.
    let separates = token.text == "," && nest.item.first().is_none_or(|first| first != "stack" || nest.item.len() > 2);
    if separates || starts_statement && nest.has_statements() {
        nest.end_item();
    }
    if token.opens() {
        nests.push(Nest { bracket: token.text.to_owned(), ..Nest::default() });
    } else if !separates {
        nest.item.push(token.text.to_owned());
    }
}
