//! How numbers are printed. Nothing else in the report rounds.

use crate::results::{Count, Description};
use crate::words::{fixed, rounded, thousands};

pub const WITHHELD: &str = "withheld";
pub const UNDEFINED: &str = "–";

/// To a number of significant digits, with no trailing zeros, in a form that any program can read.
pub fn significant(value: f64, digits: usize) -> String {
    let rounded = rounded(value, digits);
    if rounded == 0.0 || (1e-5..1e15).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}

/// A share as a percentage, with its sign.
pub fn percent(share: f64, decimals: usize) -> String {
    fixed(100.0 * share, decimals) + "%"
}

/// A whole number, with commas between thousands.
pub fn count(value: f64) -> String {
    let digits = fixed(value, 0);
    let (sign, whole) = digits.split_at(usize::from(digits.starts_with('-')));
    whole.parse().map_or_else(|_| digits.clone(), |whole| format!("{sign}{}", thousands(whole)))
}

pub fn count_or_withheld(count: Count) -> String {
    Format::Count.or_absent(count.map(|count| count as f64))
}

/// To three decimals, but never as 0 or 1.
fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "<0.001".to_owned(),
        0.9995.. => ">0.999".to_owned(),
        _ => fixed(p, 3),
    }
}

/// A way to print a number, as patterns and citations name it after a colon.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Fixed(usize),
    Percent(usize),
    Significant(usize),
    Count,
    P,
}

impl Format {
    /// Reads `3`, `%1`, `s4`, `count` or `p`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = |text: &str| text.parse().ok().filter(|digits| *digits <= 17);
        match text.split_at_checked(1)? {
            ("p", "") => Some(Self::P),
            ("c", "ount") => Some(Self::Count),
            ("%", rest) => digits(rest).map(Self::Percent),
            ("s", rest) => digits(rest).map(Self::Significant),
            _ => digits(text).map(Self::Fixed),
        }
    }

    /// Enough decimals for measurements of up to this size.
    pub fn suiting(size: f64) -> Self {
        Self::Fixed(match size {
            1000.0.. => 0,
            10.0.. => 1,
            0.0 | 0.5.. => 2,
            _ => (2.0 - libm::floor(libm::log10(size))) as usize,
        })
    }

    /// A result, with no digit in doubt. Privacy may have rounded it, to two or three decimals or to three significant
    /// digits. Then 0.123 cannot be printed as 0.1230, and 52.35 stays whole, as it may have been 52.349 or 52.351.
    pub fn figure(self, value: f64, study: &Description) -> String {
        let scientific = format!("{:e}", value.abs()).replace('.', "");
        let parts = scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)));
        let Some((digits, power)) = parts.filter(|_| study.rounded && value != 0.0) else { return self.apply(value) };
        // These all count decimals of the value.
        let (own, three_digits) = (digits.len() as i32 - 1 - power, 2 - power);
        let printed = |asked: i32| {
            let is_half = own == asked + 1 && digits.ends_with('5');
            if is_half { own } else { asked.min(own.max(three_digits).max(2)) }
        };
        if own > three_digits.max(3) {
            return self.apply(value);
        }
        // Where the format counts from another place than the decimal point.
        let shifted = |count: usize, shift: i32| (printed(count as i32 + shift) - shift) as usize;
        let format = match self {
            Self::Fixed(decimals) => Self::Fixed(shifted(decimals, 0)),
            Self::Percent(decimals) => Self::Percent(shifted(decimals, 2)),
            Self::Significant(digits) => Self::Significant(shifted(digits, -1 - power)),
            Self::P if value >= 0.001 && printed(3) > 3 => Self::Fixed(4),
            Self::P | Self::Count => self,
        };
        format.apply(value)
    }

    /// A count is absent only where it is withheld.
    pub fn or_absent(self, value: Option<f64>) -> String {
        match value {
            Some(value) => self.apply(value),
            None => if self == Self::Count { WITHHELD } else { UNDEFINED }.to_owned(),
        }
    }

    /// As it is set in print, with a true minus sign.
    pub fn apply(self, value: f64) -> String {
        let text = match self {
            Self::Fixed(decimals) if value.abs() < 1e9 => fixed(value, decimals),
            Self::Fixed(_) => significant(value, 3),
            Self::Percent(decimals) => percent(value, decimals),
            Self::Significant(digits) => significant(value, digits),
            Self::Count => count(value),
            Self::P => p_value(value),
        };
        text.replace('-', "−")
    }
}
