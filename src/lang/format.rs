//! The formatter. It settles spaces, indentation and blank lines, and keeps every token on the author's line.

use super::Diagnostic;
use super::problem::Problems;
use super::syntax::tokens::{self, Token};
use super::syntax::{self, Rule};

/// The study in the standard layout, unless it has syntax errors.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let mut problems = Problems::default();
    syntax::parse(text, &mut problems);
    problems.or(())?;
    let tokens = tokens::all(text);
    let mut layout = Layout::default();
    for (index, token) in tokens.iter().enumerate() {
        layout.push(token, &tokens[index + 1..]);
    }
    if !layout.out.is_empty() {
        layout.out.push('\n');
    }
    Ok(layout.out)
}

#[derive(Default)]
struct Layout<'a> {
    out: String,
    /// The last token that is no comment.
    previous: Option<Token<'a>>,
    after_sign: bool,
    indent: usize,
    /// Each open bracket, with the indentation of its line.
    open: Vec<(&'a str, usize)>,
}

impl<'a> Layout<'a> {
    fn push(&mut self, token: &Token<'a>, rest: &[Token]) {
        let colon_at = |distance: usize| rest.get(distance).is_some_and(|next| next.text == ":");
        let negative_key = token.starts_line() && colon_at(1) && rest[0].rule == Rule::number;
        let sign = token.text == "-" && (negative_key || self.awaits_value());
        if token.starts_line() {
            self.start_line(token, sign || colon_at(0));
        } else if token.rule == Rule::comment {
            self.out.push_str("  ");
        } else if self.previous.is_some_and(|previous| self.spaced(&previous, token)) {
            self.out.push(' ');
        }
        if token.rule == Rule::comment {
            return self.out.push_str(token.text.trim_end());
        }
        self.out.push_str(token.text);
        if token.opens() {
            self.open.push((token.text, self.indent));
        } else if token.closes() {
            self.indent = self.open.pop().map_or(0, |(_, indent)| indent.min(self.indent));
        }
        (self.previous, self.after_sign) = (Some(*token), sign);
    }

    fn awaits_value(&self) -> bool {
        self.previous.is_none_or(|previous| previous.awaits_more() || previous.opens() || previous.text == ",")
    }

    /// `starts_item` marks a sign or `else:`, which look like operators that carry on the line before.
    fn start_line(&mut self, token: &Token, starts_item: bool) {
        if !self.out.is_empty() {
            let after_opening =
                self.previous.is_some_and(|previous| previous.opens() && self.out.ends_with(previous.text));
            self.out.push_str(if token.breaks > 1 && !token.closes() && !after_opening { "\n\n" } else { "\n" });
        }
        let inside = self.open.last().map_or(0, |(_, indent)| indent + 1);
        let in_list = self.open.last().is_some_and(|(bracket, _)| *bracket != "{");
        let leads =
            token.is_operator() && !starts_item && !self.awaits_value() || matches!(token.text, "=" | "because");
        let carries_on = !in_list && (leads || self.previous.is_some_and(|previous| previous.awaits_more()));
        self.indent = if token.closes() { inside.saturating_sub(1) } else { inside + usize::from(carries_on) };
        self.out.push_str(&"  ".repeat(self.indent));
    }

    fn spaced(&self, previous: &Token, token: &Token) -> bool {
        match (previous.text, token.text) {
            _ if self.after_sign => false,
            ("(" | "[", _) | (_, ")" | "]" | "," | ":") | ("{", "}") => false,
            (_, "(") => !previous.is_name(),
            _ => true,
        }
    }
}
