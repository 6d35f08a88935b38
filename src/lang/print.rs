//! Expressions as a study would write them.

use std::borrow::Cow;
use std::fmt::{self, Display};

use jiff::SignedDuration;
use jiff::civil::Date;

use super::syntax::tokens::is_identifier;
use super::{Expression, Function, Literal, Node, Operator, Term};
use crate::schema::commas;

const DAY_ZERO: Date = Date::constant(1970, 1, 1);

/// From the loosest to the tightest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

impl Operator {
    pub(super) fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide => Precedence::Product,
            Self::Power => Precedence::Power,
            _ => Precedence::Comparison,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Power => "^",
        }
    }
}

impl Function {
    /// Each function with its name and an example of its use.
    pub const ALL: [(Self, &'static str, &'static str); 20] = [
        (Self::Min, "min", "min(a, b, at_least = 1)"),
        (Self::Max, "max", "max(a, b, at_least = 1)"),
        (Self::Sum, "sum", "sum(a, b, at_least = 1)"),
        (Self::Mean, "mean", "mean(a, b, at_least = 1)"),
        (Self::Count, "count", "count(a > 1, b > 1, at_least = 1)"),
        (Self::Missing, "missing", "missing(x)"),
        (Self::Complete, "complete", "complete([a, b])"),
        (Self::FirstKnown, "first_known", "first_known(a, b)"),
        (Self::Ln, "ln", "ln(x)"),
        (Self::Log10, "log10", "log10(x)"),
        (Self::Exp, "exp", "exp(x)"),
        (Self::Sqrt, "sqrt", "sqrt(x)"),
        (Self::Abs, "abs", "abs(x)"),
        (Self::Round, "round", "round(x)"),
        (Self::Floor, "floor", "floor(x)"),
        (Self::Expit, "expit", "expit(x)"),
        (Self::Days, "days", "days(from, to)"),
        (Self::Year, "year", "year(x)"),
        (Self::Category, "category", "category(x)"),
        (Self::Number, "number", "number(x)"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|(function, ..)| *function == self).map_or("", |(_, name, _)| name)
    }
}

/// A name, in backticks if it needs them.
pub fn written(name: &str) -> Cow<'_, str> {
    if is_identifier(name) { name.into() } else { format!("`{}`", name.replace('`', "``")).into() }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\"").replace('{', "{{").replace('}', "}}"))
}

/// The days since 1970-01-01 of a date written like `2015-01-31`.
pub fn parse_date(text: &str) -> Option<f64> {
    let date: Date = text.parse().ok().filter(|_| text.len() == "2015-01-31".len())?;
    Some((date.duration_since(DAY_ZERO).as_hours() / 24) as f64)
}

/// The levels of `bands` with these cut points.
pub fn band_names(cuts: &[f64]) -> Vec<String> {
    let first = cuts.first().map(|cut| format!("under {cut}"));
    let middle = cuts.windows(2).map(|pair| format!("{} to under {}", pair[0], pair[1]));
    let last = cuts.last().map(|cut| format!("{cut} or more"));
    first.into_iter().chain(middle).chain(last).collect()
}

impl Literal {
    /// As it reads inside a string: text and dates have no marks around them.
    pub fn plain(&self) -> String {
        match self {
            Self::Number(number) if *number != 0.0 && !(1e-7..1e16).contains(&number.abs()) => format!("{number:e}"),
            Self::Number(number) => number.to_string(),
            Self::Logical(logical) => logical.to_string(),
            Self::Text(text) => text.clone(),
            Self::Date(days) => {
                DAY_ZERO.saturating_add(SignedDuration::from_hours(i64::from(*days as i32) * 24)).to_string()
            }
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
