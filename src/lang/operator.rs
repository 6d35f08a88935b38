//! How each operator is written, and what it means for constants and for rows alike.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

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

    pub(super) fn symbol(self) -> &'static str {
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

    pub fn compares(self) -> bool {
        self.precedence() == Precedence::Comparison
    }

    /// NaN is missing, and false and true are 0 and 1.
    #[inline]
    pub fn apply(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Or if x == 1.0 || y == 1.0 => 1.0,
            Self::And if x == 0.0 || y == 0.0 => 0.0,
            _ if x.is_nan() || y.is_nan() => f64::NAN,
            Self::Or => 0.0,
            Self::And => 1.0,
            Self::Power => libm::pow(x, y),
            Self::Equal => same(x, y).into(),
            Self::Unequal => (!same(x, y)).into(),
            Self::Less => (x < y && !same(x, y)).into(),
            Self::AtMost => (x < y || same(x, y)).into(),
            Self::Greater => (x > y && !same(x, y)).into(),
            Self::AtLeast => (x > y || same(x, y)).into(),
        }
    }
}

/// A logical value as 0, 1 or NaN.
#[inline]
pub fn as_number(truth: Option<bool>) -> f64 {
    truth.map_or(f64::NAN, f64::from)
}

#[inline]
pub fn as_truth(number: f64) -> Option<bool> {
    (!number.is_nan()).then_some(number == 1.0)
}

/// Whether two numbers are equal, or one is what a short decimal becomes in single precision and the other is that
/// decimal. Exports hand on such numbers with no sign of their origin, printed to eight digits or more.
#[inline]
fn same(one: f64, other: f64) -> bool {
    one == other || (one - other).abs() <= one.abs() * 2e-7 && (is_trace_of(one, other) || is_trace_of(other, one))
}

#[cold]
fn is_trace_of(trace: f64, typed: f64) -> bool {
    let printed = |number: f64, digits: usize| format!("{number:.*e}", digits - 1).parse::<f64>();
    let single = f64::from(typed as f32);
    typed.fract() != 0.0
        && printed(typed, 6) == Ok(typed)
        && (8..=17).any(|digits| printed(single, digits) == Ok(trace))
}
