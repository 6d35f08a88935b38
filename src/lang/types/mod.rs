//! The type of an expression. Evaluation relies on these rules.
//!
//! - *Numeric* means a number, a logical (0 or 1) or a coded category (its codes). Arithmetic, `bands` and the
//!   functions of numbers take numeric values. `min` and `max` also take dates, if every argument is one.
//! - A condition is a logical. A number is not one.
//! - `==`, `!=` and `in` compare numeric values; or categories and text, by level name; or dates, where a string
//!   such as `"2015-01-31"` counts as one. A written level must exist, and a logical meets only 0 and 1.
//! - `<` and its kin compare numbers and logicals, or dates. Categories have no order.
//! - `if`, `case` and `first_known` give a logical or a date if every branch does; an uncoded category, with its
//!   levels in written order, if every branch is text or a category; and else a number.
//! - `levels` takes codes of its value's kind and gives an uncoded category. `category` of a numeric value gives a
//!   coded one.
//! - `Type::Unknown` fits anything, and a category with no levels has levels that are not yet known.

mod comparison;
mod futile;

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};

use super::print::quoted;
use super::problem::{self, Problems};
use super::{Expression, Function, Literal, Node, Operator, Type, band_names};

pub type Types = IndexMap<String, Type>;

pub struct Typer<'a, 'b> {
    pub columns: &'a Types,
    pub variables: &'a Types,
    /// The names in the files. Without it the data are not at hand, and any column may exist.
    pub header: Option<&'a [String]>,
    pub problems: &'b mut Problems,
}

impl Type {
    fn is_numeric(&self) -> bool {
        matches!(self, Self::Number | Self::Logical | Self::Category { coded: true, .. } | Self::Unknown)
    }

    fn levels(&self) -> Option<&[String]> {
        match self {
            Self::Category { levels, .. } | Self::Text { values: levels } => Some(levels),
            _ => None,
        }
    }

    /// "a number", "text" and so on.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Logical => "true or false",
            Self::Category { .. } => "a category",
            Self::Text { .. } => "text",
            Self::Date => "a date",
            Self::Unknown => "unknown",
        }
    }

    pub(super) fn of(literal: &Literal) -> Self {
        match literal {
            Literal::Number(_) => Self::Number,
            Literal::Logical(_) => Self::Logical,
            Literal::Text(text) => Self::Text { values: vec![text.clone()] },
            Literal::Date(_) => Self::Date,
            Literal::Missing => Self::Unknown,
        }
    }
}

fn category<'a>(levels: impl IntoIterator<Item = &'a String>) -> Type {
    let distinct: IndexSet<_> = levels.into_iter().collect();
    Type::Category { levels: distinct.into_iter().cloned().collect(), coded: false }
}

impl<'a> Typer<'a, '_> {
    /// The type, or `Unknown` where a problem was reported.
    pub fn check(&mut self, expression: &Expression) -> Cow<'a, Type> {
        if self.problems.is_full() {
            return Cow::Owned(Type::Unknown);
        }
        Cow::Owned(match &expression.node {
            Node::Literal(literal) => Type::of(literal),
            Node::Column(name) => return self.column(name, expression),
            Node::Variable(name) => return self.variables.get(name).map_or(Cow::Owned(Type::Unknown), Cow::Borrowed),
            Node::Applied { body, .. } => return self.check(body),
            Node::Not(inner) => self.condition(inner),
            Node::Negate(inner) => self.number(inner),
            Node::Binary(operator, left, right) => self.binary(*operator, left, right),
            Node::In(value, items) => {
                let found = self.check(value);
                for item in items {
                    let written = Expression { node: Node::Literal(item.clone()), span: expression.span };
                    self.compare(Operator::Equal, (value, &found), (&written, &Type::of(item)));
                }
                Type::Logical
            }
            Node::Case { branches, otherwise } => {
                for (condition, _) in branches {
                    self.condition(condition);
                }
                self.common(branches.iter().map(|(_, value)| value).chain(otherwise.as_deref()))
            }
            Node::Function { function, arguments, .. } => self.function(*function, arguments),
            Node::Levels(value, levels) => {
                let found = self.check(value);
                let fits = |code: &Literal| match code {
                    Literal::Number(_) => found.is_numeric(),
                    Literal::Text(_) => found.levels().is_some(),
                    _ => *found == Type::of(code),
                };
                if let Some((code, level)) = levels.iter().find(|(code, _)| *found != Type::Unknown && !fits(code)) {
                    self.problems.add(match found.is_numeric() && is_word(code) && level.parse::<f64>().is_ok() {
                        true => problem::level_before_code(value.span, level, code),
                        false => problem::wrong_code(value.span, value, found.noun(), code),
                    });
                }
                category(levels.iter().map(|(_, level)| level))
            }
            Node::Bands(value, cuts) => {
                self.number(value);
                category(&band_names(cuts))
            }
        })
    }

    pub fn condition(&mut self, expression: &Expression) -> Type {
        let found = self.check(expression);
        let example = match (&*found, found.levels().and_then(<[_]>::first)) {
            (Type::Logical | Type::Unknown, _) => return Type::Logical,
            (Type::Date, _) => ">= \"2015-01-31\"".to_owned(),
            (_, Some(level)) => format!("== {}", quoted(level)),
            _ => "== 1".to_owned(),
        };
        self.problems.add(match expression.literal() {
            Some(_) => problem::value_as_condition(expression.span, expression),
            None => problem::not_a_condition(expression.span, expression, found.noun(), example),
        });
        Type::Logical
    }

    pub fn number(&mut self, expression: &Expression) -> Type {
        let found = self.check(expression);
        self.require_numeric(expression, &found)
    }

    /// For a value that rows are sorted by.
    pub fn ordered(&mut self, expression: &Expression) -> Type {
        match &*self.check(expression) {
            found @ (Type::Date | Type::Unknown) => found.clone(),
            found => self.require_numeric(expression, found),
        }
    }

    fn require_numeric(&mut self, expression: &Expression, found: &Type) -> Type {
        match found {
            Type::Date => self.problems.add(problem::date_as_number(expression.span, expression)),
            _ if found.is_numeric() => {}
            _ if expression.literal().is_some() => {
                self.problems.add(problem::quoted_value(expression.span, expression))
            }
            _ => self.problems.add(problem::not_a_number(expression.span, expression, found.noun())),
        }
        Type::Number
    }

    fn date(&mut self, expression: &Expression) -> Type {
        let found = self.check(expression);
        if !matches!(*found, Type::Date | Type::Unknown) {
            self.problems.add(problem::not_a_date(expression.span, expression, found.noun()));
        }
        Type::Number
    }

    fn column(&mut self, name: &str, expression: &Expression) -> Cow<'a, Type> {
        if let Some(found) = self.columns.get(name) {
            return Cow::Borrowed(found);
        }
        if let Some(header) = self.header {
            let known = self.variables.keys().chain(self.columns.keys()).chain(header).map(String::as_str);
            let in_stata = name.split_once('.').filter(|(_, column)| header.iter().any(|known| known == column));
            self.problems.add_once(name, || {
                let unknown = problem::unknown_column(expression.span, name);
                match in_stata {
                    Some(("i", column)) => {
                        unknown.hint(format!("write `category({column})`, or `{column}` if it is text"))
                    }
                    Some(("c", column)) => unknown.hint(format!("write `{column}`")),
                    _ => unknown.suggest(name, known),
                }
            });
        }
        Cow::Owned(Type::Unknown)
    }

    fn binary(&mut self, operator: Operator, left: &Expression, right: &Expression) -> Type {
        match operator {
            Operator::Or | Operator::And => {
                self.condition(left);
                self.condition(right);
                self.refuse_futile(operator, left, right);
                Type::Logical
            }
            _ if operator.compares() => {
                self.comparison(operator, left, right);
                Type::Logical
            }
            _ => {
                self.number(left);
                self.number(right)
            }
        }
    }

    /// The type of a choice among these values.
    fn common<'e>(&mut self, values: impl Iterator<Item = &'e Expression>) -> Type {
        let values = values.filter(|value| value.literal() != Some(&Literal::Missing));
        let all: Vec<_> = values.map(|value| (value, self.check(value))).collect();
        let known: Vec<_> = all.iter().filter(|(_, found)| **found != Type::Unknown).collect();
        let every = |test: fn(&Type) -> bool| known.iter().all(|(_, found)| test(found));
        let common = if every(|found| *found == Type::Logical) {
            Type::Logical
        } else if every(|found| *found == Type::Date) {
            Type::Date
        } else if every(|found| found.levels().is_some()) {
            match every(|found| found.levels() != Some(&[])) {
                true => category(known.iter().filter_map(|(_, found)| found.levels()).flatten()),
                false => category([]),
            }
        } else if every(Type::is_numeric) {
            Type::Number
        } else {
            let first = known[0].1.noun();
            let (odd, found) = known.iter().find(|(_, found)| found.noun() != first).unwrap_or(&known[0]);
            self.problems.add(problem::mixed_branches(odd.span, odd, found.noun(), first));
            Type::Unknown
        };
        if known.is_empty() || known.len() < all.len() && common != Type::Number { Type::Unknown } else { common }
    }

    fn function(&mut self, function: Function, arguments: &[Expression]) -> Type {
        let mut each = |check: fn(&mut Self, &Expression) -> Type, result| {
            for argument in arguments {
                check(self, argument);
            }
            result
        };
        match function {
            Function::Count => each(Self::condition, Type::Number),
            Function::Days | Function::Year => each(Self::date, Type::Number),
            Function::Missing | Function::Complete => {
                for argument in arguments {
                    self.check(argument);
                }
                Type::Logical
            }
            Function::FirstKnown => self.common(arguments.iter()),
            Function::Min | Function::Max | Function::Category => {
                let types: Vec<_> = arguments.iter().map(|argument| self.check(argument)).collect();
                let dated = types.iter().all(|found| matches!(**found, Type::Date | Type::Unknown));
                match (function, types.first()) {
                    (Function::Category, Some(found)) if found.levels().is_some() => return found.clone().into_owned(),
                    _ if types.iter().all(|found| **found == Type::Unknown) => return Type::Unknown,
                    (Function::Min | Function::Max, _) if dated => return Type::Date,
                    _ => {}
                }
                for (argument, found) in arguments.iter().zip(&types) {
                    self.require_numeric(argument, found);
                }
                match function {
                    Function::Category => Type::Category { levels: Vec::new(), coded: true },
                    _ => Type::Number,
                }
            }
            _ => each(Self::number, Type::Number),
        }
    }
}

/// Text that is no number in quotation marks.
fn is_word(written: &Literal) -> bool {
    matches!(written, Literal::Text(text) if text.parse::<f64>().is_err())
}
