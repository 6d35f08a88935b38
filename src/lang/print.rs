//! Expressions as a study would write them.

use std::borrow::Cow;
use std::fmt::{self, Display};

use super::syntax::tokens::is_identifier;
use super::{Expression, Function, Literal, Node, Precedence, Term, dates};
use crate::schema::commas;

/// A name, in backticks if it needs them.
pub fn written(name: &str) -> Cow<'_, str> {
    if is_identifier(name) { name.into() } else { format!("`{}`", name.replace('`', "``")).into() }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\"").replace('{', "{{").replace('}', "}}"))
}

impl Literal {
    /// As it reads inside a string: text and dates have no marks around them.
    pub fn plain(&self) -> String {
        match self {
            Self::Number(number) if *number != 0.0 && !(1e-7..1e16).contains(&number.abs()) => format!("{number:e}"),
            Self::Number(number) => number.to_string(),
            Self::Logical(logical) => logical.to_string(),
            Self::Text(text) => text.clone(),
            Self::Date(days) => dates::spell(*days),
            Self::Missing => "unknown".to_owned(),
        }
    }
}

impl Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(&quoted(text)),
            Self::Date(_) => write!(out, "date(\"{}\")", self.plain()),
            _ => out.write_str(&self.plain()),
        }
    }
}

/// An expression, in parentheses if the flag is set.
struct Grouped<'a>(&'a Expression, bool);

impl Display for Grouped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.1 { write!(out, "({})", self.0) } else { self.0.fmt(out) }
    }
}

impl Expression {
    fn precedence(&self) -> Precedence {
        match &self.node {
            Node::Literal(Literal::Number(number)) if *number < 0.0 => Precedence::Sign,
            Node::Not(_) => Precedence::Not,
            Node::Negate(_) => Precedence::Sign,
            Node::Binary(operator, ..) => operator.precedence(),
            Node::In(..) => Precedence::Comparison,
            Node::Case { branches, otherwise: Some(_) } if branches.len() == 1 => Precedence::Conditional,
            _ => Precedence::Atom,
        }
    }

    fn at_least(&self, level: Precedence) -> Grouped<'_> {
        Grouped(self, self.precedence() < level)
    }

    fn above(&self, level: Precedence) -> Grouped<'_> {
        Grouped(self, self.precedence() <= level)
    }
}

impl Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let level = self.precedence();
        match &self.node {
            Node::Literal(literal) => literal.fmt(out),
            Node::Column(name) | Node::Variable(name) => out.write_str(&written(name)),
            Node::Not(inner) => write!(out, "not {}", inner.at_least(level)),
            Node::Negate(inner) => write!(out, "-{}", inner.above(level)),
            Node::Binary(operator, left, right) => {
                let (left, right) = match level {
                    Precedence::Power => (left.above(level), right.at_least(Precedence::Sign)),
                    Precedence::Comparison => (left.above(level), right.above(level)),
                    _ => (left.at_least(level), right.above(level)),
                };
                write!(out, "{left} {} {right}", operator.symbol())
            }
            Node::In(value, items) => write!(out, "{} in [{}]", value.above(level), commas(items)),
            Node::Case { branches, otherwise } => match (branches.as_slice(), otherwise) {
                ([(condition, then)], Some(otherwise)) => {
                    write!(out, "if {} then {} else {otherwise}", condition.above(level), then.above(level))
                }
                _ => {
                    let branches = branches.iter().map(|(condition, value)| format!("{condition}: {value}"));
                    let otherwise = otherwise.iter().map(|value| format!("else: {value}"));
                    write!(out, "case {{ {} }}", commas(branches.chain(otherwise)))
                }
            },
            Node::Function { function: Function::Complete, arguments, .. } => {
                write!(out, "complete([{}])", commas(arguments))
            }
            Node::Function { function, arguments, at_least } => {
                let at_least = at_least.map(|count| format!(", at_least = {count}")).unwrap_or_default();
                write!(out, "{}({}{at_least})", function.name(), commas(arguments))
            }
            Node::Levels(value, levels) => {
                let levels = levels.iter().map(|(code, level)| format!("{code}: {}", quoted(level)));
                write!(out, "levels({value}, {{ {} }})", commas(levels))
            }
            Node::Bands(value, cuts) => write!(out, "bands({value}, [{}])", commas(cuts)),
            Node::Applied { name, arguments, .. } => write!(out, "{}({})", written(name), commas(arguments)),
        }
    }
}

impl Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Plain(column) => out.write_str(column),
            Self::Spline { column, knots } => write!(out, "spline({column}, knots = {knots})"),
            Self::Interaction(first, second) => write!(out, "interaction({first}, {second})"),
            Self::AllExcept(columns) => write!(out, "columns(except = [{}])", commas(columns)),
        }
    }
}
