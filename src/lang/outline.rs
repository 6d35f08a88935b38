//! The declarations of a study, for an editor. It works on text with syntax errors too.

use super::syntax::sections::{self, Section};
use super::syntax::tokens::{self, Token};
use super::{Located, Span, limits};

#[derive(Debug, Clone, PartialEq)]
pub struct Symbol {
    /// The declaration's keyword, or `variable` for a line of a `variables` block.
    pub kind: &'static str,
    pub name: Option<String>,
    pub label: Option<String>,
    /// Of its name, or of its keyword where it has none.
    pub name_span: Span,
    pub span: Span,
    /// The variables that it defines.
    pub children: Vec<Symbol>,
}

pub fn outline(text: &str) -> Vec<Symbol> {
    if text.len() > limits::STUDY_BYTES {
        return Vec::new();
    }
    let tokens = tokens::code(text);
    sections::cut(&tokens).iter().filter(|section| section.has_keyword()).filter_map(declaration).collect()
}

fn declaration(section: &Section) -> Option<Symbol> {
    let name = section.tokens.get(1).filter(|token| token.is_name());
    let symbol = symbol(section.likely_keyword()?, name.map(located), section.tokens, 1 + usize::from(name.is_some()));
    Some(Symbol { children: variables(section.tokens), ..symbol })
}

fn located(token: &Token) -> Located<String> {
    Located { value: token.name(), span: token.span }
}

fn symbol(kind: &'static str, name: Option<Located<String>>, tokens: &[Token], label_at: usize) -> Symbol {
    Symbol {
        kind,
        name_span: name.as_ref().map_or(tokens[0].span, |name| name.span),
        name: name.map(|name| name.value),
        label: tokens.get(label_at).filter(|token| token.text.starts_with('"')).map(Token::name),
        span: Section { tokens }.span(),
        children: Vec::new(),
    }
}

fn variables(tokens: &[Token]) -> Vec<Symbol> {
    let partners = tokens::partners(tokens);
    let (mut starts, mut symbols) = (Vec::new(), Vec::new());
    let mut index = 0;
    while let Some(found) =
        tokens[index..].windows(2).position(|pair| pair[0].text == "variables" && pair[1].text == "{")
    {
        let end = partners[index + found + 1].unwrap_or(tokens.len());
        index += found + 2;
        while index < end {
            let after_label = tokens[index + 1..end].iter().take(2).find(|token| !token.text.starts_with('"'));
            let first = tokens[index].starts_line() || matches!(tokens[index - 1].text, "{" | ",");
            if first && tokens[index].is_name() && after_label.is_some_and(|token| token.text == "=") {
                starts.push(index);
            }
            index = partners[index].unwrap_or(index).max(index) + 1;
        }
        starts.push(end);
        let lines = starts.windows(2).map(|line| &tokens[line[0]..line[1]]);
        symbols.extend(lines.map(|line| symbol("variable", Some(located(&line[0])), line, 1)));
        starts.clear();
    }
    symbols
}
