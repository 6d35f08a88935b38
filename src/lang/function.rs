//! How each built-in function is written, and what it means for constants and for rows alike.

use serde::{Deserialize, Serialize};

use super::dates;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Function {
    Min,
    Max,
    Sum,
    Mean,
    Count,
    Missing,
    Complete,
    /// The first known argument.
    FirstKnown,
    Ln,
    Log10,
    Exp,
    Sqrt,
    Abs,
    Round,
    Floor,
    /// 1 / (1 + exp(−x)), for published equations.
    Expit,
    /// `days(from, to)`.
    Days,
    Year,
    /// A number as a category, with its levels in rising order.
    Category,
    /// A logical as 0 or 1, or a labelled column's code.
    Number,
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

    /// Whether it sums up any number of arguments, by way of `Across`.
    pub fn works_across(self) -> bool {
        matches!(self, Self::Min | Self::Max | Self::Sum | Self::Mean | Self::Count)
    }

    /// What it makes of a number, if it is a function of one number or date. NaN is missing.
    pub fn of_one(self) -> Option<fn(f64) -> f64> {
        Some(match self {
            Self::Ln => libm::log,
            Self::Log10 => libm::log10,
            Self::Exp => libm::exp,
            Self::Sqrt => f64::sqrt,
            Self::Abs => f64::abs,
            Self::Floor => f64::floor,
            // Adding zero turns −0 into 0.
            Self::Round => |x| x.round() + 0.0,
            Self::Expit => |x| 1.0 / (1.0 + libm::exp(-x)),
            Self::Year => dates::year,
            Self::Number => |x| x,
            _ => return None,
        })
    }
}

/// `min`, `max`, `sum`, `mean` or `count` of the values so far.
#[derive(Clone, Copy, Default)]
pub struct Across {
    result: f64,
    known: usize,
}

impl Across {
    /// A missing value, NaN, is passed over.
    #[inline]
    pub fn with(self, function: Function, value: f64) -> Self {
        let result = match function {
            _ if value.is_nan() => return self,
            Function::Min if self.known > 0 => self.result.min(value + 0.0),
            Function::Max if self.known > 0 => self.result.max(value + 0.0),
            _ => self.result + value,
        };
        Self { result, known: self.known + 1 }
    }

    /// None where fewer than `needed` values were known.
    #[inline]
    pub fn result(self, function: Function, needed: usize) -> Option<f64> {
        let divisor = if function == Function::Mean { self.known as f64 } else { 1.0 };
        (self.known >= needed).then(|| self.result / divisor)
    }
}

/// The levels of `bands` with these cut points.
pub fn band_names(cuts: &[f64]) -> Vec<String> {
    let first = cuts.first().map(|cut| format!("under {cut}"));
    let middle = cuts.windows(2).map(|pair| format!("{} to under {}", pair[0], pair[1]));
    let last = cuts.last().map(|cut| format!("{cut} or more"));
    first.into_iter().chain(middle).chain(last).collect()
}
