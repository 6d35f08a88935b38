//! From text to a syntax tree.

mod commands;
mod declaration;
mod depth;
mod expression;
mod mistakes;
pub mod sections;
pub mod tokens;
mod tree;

use pest::Parser;
use pest::iterators::Pair;

pub use self::tree::*;
use self::{sections::Section, tokens::Token};
use super::problem::{self, Problems};
use super::{Span, limits};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/study.pest"]
struct Grammar;

/// The declarations of a study. One that has a syntax error is reported, and kept as `Declaration::Broken`.
pub fn parse(text: &str, problems: &mut Problems) -> Vec<Declaration> {
    if text.len() > limits::STUDY_BYTES {
        problems.add(problem::study_too_long(None, limits::STUDY_BYTES));
        return Vec::new();
    }
    let tokens = tokens::code(text);
    let sections = sections::cut(&tokens);
    if let Some(extra) = sections.iter().filter(|section| section.has_keyword()).nth(limits::DECLARATIONS) {
        problems.add(problem::too_many_declarations(extra.tokens[0].span, limits::DECLARATIONS));
        return Vec::new();
    }
    let mut declarations = Vec::new();
    for section in sections {
        // Stray lines after a broken declaration are most likely the rest of it.
        let stray = !section.has_keyword() && matches!(declarations.last(), Some(Declaration::Broken { .. }));
        let parsed = if stray || problems.is_full() { None } else { declaration(text, &section, problems) };
        declarations.push(parsed.unwrap_or_else(|| Declaration::Broken {
            keyword: section.likely_keyword(),
            name: section.name().map(Token::name),
        }));
    }
    declarations
}

fn declaration(text: &str, section: &Section, problems: &mut Problems) -> Option<Declaration> {
    let span = section.span();
    let parsed = depth::check(section.tokens).and(commands::check_comments(text, section.tokens)).and_then(|()| {
        Grammar::parse(Rule::declaration, &text[span.start..span.end])
            .map_err(|error| mistakes::explain(&error, section))
    });
    match parsed {
        Ok(mut pairs) => {
            let place = |inner: pest::Span| Span { start: span.start + inner.start(), end: span.start + inner.end() };
            Some(Builder { place: &place, problems }.declaration(pairs.next()?))
        }
        Err(diagnostic) => problems.refuse(diagnostic),
    }
}

/// A value from outside the study's text, which messages then place at `span`.
pub fn parse_value(text: &str, span: Span) -> Option<Tree> {
    if text.len() > limits::STUDY_BYTES {
        return None;
    }
    depth::check(&tokens::code(text)).ok()?;
    let pair = Grammar::parse(Rule::lone_expression, text).ok()?.next()?;
    let mut problems = Problems::default();
    let tree = Builder { place: &|_| span, problems: &mut problems }.expression(pair);
    problems.or(tree).ok()
}

/// Turns the parser's pairs into the tree.
struct Builder<'a> {
    place: &'a dyn Fn(pest::Span) -> Span,
    problems: &'a mut Problems,
}

type Parsed<'a> = Pair<'a, Rule>;

fn children<'a>(pair: &Parsed<'a>, rule: Rule) -> impl Iterator<Item = Parsed<'a>> + use<'a> {
    pair.clone().into_inner().filter(move |child| child.as_rule() == rule)
}

fn optional<'a>(pair: &Parsed<'a>, rule: Rule) -> Option<Parsed<'a>> {
    children(pair, rule).next()
}

fn required<'a, const COUNT: usize>(pair: &Parsed<'a>, rule: Rule) -> [Parsed<'a>; COUNT] {
    let mut found = children(pair, rule);
    std::array::from_fn(|_| found.next().expect("the grammar requires it"))
}

fn child<'a>(pair: &Parsed<'a>, rule: Rule) -> Parsed<'a> {
    let [only] = required(pair, rule);
    only
}

impl Builder<'_> {
    fn span(&self, pair: &Parsed) -> Span {
        (self.place)(pair.as_span())
    }

    /// The text of a name or a string.
    fn text(&self, pair: Parsed) -> Name {
        Name { value: tokens::unquote(pair.as_str()), span: self.span(&pair) }
    }
}
