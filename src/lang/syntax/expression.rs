//! Builds the tree of an expression, with the operators' precedence.

use std::iter::Peekable;

use super::tokens::FOREIGN_WORDS;
use super::*;
use crate::lang::{Diagnostic, Literal, Operator, Precedence};

fn operator(rule: Rule) -> Option<Operator> {
    Some(match rule {
        Rule::OR => Operator::Or,
        Rule::AND => Operator::And,
        Rule::EQUAL => Operator::Equal,
        Rule::UNEQUAL => Operator::Unequal,
        Rule::LESS => Operator::Less,
        Rule::AT_MOST => Operator::AtMost,
        Rule::GREATER => Operator::Greater,
        Rule::AT_LEAST => Operator::AtLeast,
        Rule::PLUS => Operator::Add,
        Rule::MINUS => Operator::Subtract,
        Rule::TIMES => Operator::Multiply,
        Rule::DIVIDE => Operator::Divide,
        Rule::POWER => Operator::Power,
        _ => return None,
    })
}

/// The precedence of an infix operator. Only `in` and `not in` have no `Operator`.
fn precedence(pair: &Parsed) -> Precedence {
    operator(pair.as_rule()).map_or(Precedence::Comparison, Operator::precedence)
}

/// As in `c = 0,5`.
fn is_split_number(first: &Argument, second: &Argument) -> bool {
    let adjacent = first.value.span.end + 1 == second.value.span.start;
    first.name.is_some() && adjacent && is_number(&first.value) && is_number(&second.value)
}

fn is_number(tree: &Tree) -> bool {
    match &tree.form {
        Form::Negate(inner) => is_number(inner),
        form => matches!(form, Form::Literal(Literal::Number(_))),
    }
}

/// As in `2020-01-31` or `31/1/2020`.
fn is_date(parts: &[Parsed]) -> bool {
    let digits = |index: usize| {
        let text = parts[index].as_str();
        if text.bytes().all(|byte| byte.is_ascii_digit()) { text.len() } else { 0 }
    };
    matches!([parts[1].as_rule(), parts[3].as_rule()], [Rule::MINUS, Rule::MINUS] | [Rule::DIVIDE, Rule::DIVIDE])
        && parts.windows(2).all(|pair| pair[0].as_span().end() == pair[1].as_span().start())
        && matches!([0, 2, 4].map(digits), [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4])
}

type Rest<'a> = Peekable<std::vec::IntoIter<Parsed<'a>>>;

impl Builder<'_> {
    pub(super) fn expression(&mut self, pair: Parsed) -> Tree {
        let mut flat = Vec::new();
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::operand => flat.extend(part.into_inner()),
                _ => flat.push(part),
            }
        }
        if let Some(date) = flat.windows(5).find(|parts| is_date(parts)) {
            let span = self.span(&date[0]).to(self.span(&date[4]));
            return Tree { form: self.invalid(problem::bare_date(span)), span };
        }
        self.climb(&mut flat.into_iter().peekable(), Precedence::Conditional)
    }

    /// Takes an operand, and every operator after it that binds more tightly than `floor`.
    fn climb(&mut self, rest: &mut Rest, floor: Precedence) -> Tree {
        let mut left = self.operand(rest, floor);
        let mut compared = false;
        while let Some(pair) = rest.next_if(|pair| precedence(pair) > floor) {
            let level = precedence(&pair);
            // A power groups to the right.
            let right = self.climb(rest, level.min(Precedence::Sign));
            let span = left.span.to(right.span);
            let chained = std::mem::replace(&mut compared, level == Precedence::Comparison) && compared;
            // `[-7 -9]` is how Stata lists two codes.
            let signed = pair.as_rule() == Rule::MINUS && self.is_detached_sign(&left, &pair, &right);
            let sides = (Box::new(left), Box::new(right));
            let form = match operator(pair.as_rule()) {
                _ if chained => self.invalid(problem::chained_comparison(span)),
                _ if signed => self.invalid(problem::sign_or_minus(span)),
                Some(operator) => Form::Binary(operator, sides.0, sides.1),
                None if pair.as_rule() == Rule::IN => Form::In(sides.0, sides.1),
                None => Form::Not(Box::new(Tree { form: Form::In(sides.0, sides.1), span })),
            };
            left = Tree { form, span };
        }
        left
    }

    fn is_detached_sign(&self, left: &Tree, minus: &Parsed, right: &Tree) -> bool {
        let minus = self.span(minus);
        is_number(left) && is_number(right) && left.span.end < minus.start && minus.end == right.span.start
    }

    fn operand(&mut self, rest: &mut Rest, floor: Precedence) -> Tree {
        let pair = rest.next().expect("the grammar puts an operand after each operator");
        let span = self.span(&pair);
        let (level, wrap): (_, fn(_) -> _) = match pair.as_rule() {
            Rule::NOT => (Precedence::Not, Form::Not),
            Rule::MINUS => (Precedence::Sign, Form::Negate),
            _ => return self.primary(pair),
        };
        let inner = self.climb(rest, level.max(floor));
        Tree { span: span.to(inner.span), form: wrap(Box::new(inner)) }
    }

    fn primary(&mut self, pair: Parsed) -> Tree {
        let mut span = self.span(&pair);
        let form = match pair.as_rule() {
            Rule::number => self.number(pair.as_str(), span),
            Rule::string => Form::Template(self.text(pair).value),
            Rule::TRUE => Form::Literal(Literal::Logical(true)),
            Rule::FALSE => Form::Literal(Literal::Logical(false)),
            Rule::UNKNOWN => Form::Literal(Literal::Missing),
            Rule::name if FOREIGN_WORDS.contains(&pair.as_str()) => self.invalid(match pair.as_str() {
                word @ ("NA" | "NULL") => problem::foreign_missing(span, word),
                word => problem::foreign_logical(span, word, word.to_lowercase()),
            }),
            Rule::name => Form::Name(self.text(pair).value),
            Rule::conditional => {
                let [condition, then, otherwise] = required(&pair, Rule::expression).map(|part| self.expression(part));
                span.end = otherwise.span.end;
                Form::Case(vec![(condition, then)], Some(Box::new(otherwise)))
            }
            Rule::case => {
                let otherwise = optional(&pair, Rule::expression).map(|value| Box::new(self.expression(value)));
                Form::Case(self.entries(&pair), otherwise)
            }
            Rule::call => {
                let arguments = children(&pair, Rule::argument).map(|argument| Argument {
                    name: optional(&argument, Rule::setting).map(|name| self.text(name)),
                    value: self.value(&argument),
                });
                let arguments: Vec<_> = arguments.collect();
                match arguments.windows(2).find(|pair| is_split_number(&pair[0], &pair[1])) {
                    Some(pair) => self.invalid(problem::decimal_comma(pair[0].value.span.to(pair[1].value.span))),
                    None => Form::Call(self.name(&pair), arguments),
                }
            }
            Rule::list => Form::List(children(&pair, Rule::expression).map(|item| self.expression(item)).collect()),
            Rule::map => Form::Map(self.entries(&pair)),
            _ => self.value(&pair).form,
        };
        Tree { form, span }
    }

    fn entries(&mut self, parent: &Parsed) -> Vec<(Tree, Tree)> {
        let entry = |entry| required(&entry, Rule::expression).map(|side| self.expression(side)).into();
        children(parent, Rule::entry).map(entry).collect()
    }

    fn number(&mut self, written: &str, span: Span) -> Form {
        match (written.as_bytes(), written.parse::<f64>()) {
            // `1,000` and `0,05` would otherwise pass for two numbers.
            ([b'0', b'0'..=b'9', ..], _) => self.invalid(problem::leading_zero(span, written)),
            (_, Ok(number)) if number.is_finite() => Form::Literal(Literal::Number(number)),
            _ => self.invalid(problem::number_too_large(span)),
        }
    }

    fn invalid(&mut self, diagnostic: Diagnostic) -> Form {
        self.problems.add(diagnostic);
        Form::Invalid
    }
}
