//! A number as a manuscript prints it.

use crate::report::number;
use crate::words::fixed;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Printed {
    /// As printed: 13.2 for `13.2%`.
    pub value: f64,
    /// The place of its last digit: 3 for `0.836`, and 5 for `1.2e-4`.
    decimals: i32,
    pub is_percentage: bool,
    bound: Option<Bound>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Bound {
    Below,
    AtMost,
    Above,
    AtLeast,
}

const BOUNDS: [(&str, Bound); 6] = [
    ("<=", Bound::AtMost),
    ("≤", Bound::AtMost),
    ("<", Bound::Below),
    (">=", Bound::AtLeast),
    ("≥", Bound::AtLeast),
    (">", Bound::Above),
];

impl Printed {
    /// Reads `0.836`, `.836`, `0·836`, `−0.027`, `10,098`, `10 098`, `13.2%`, `1.2e-4` and `<0.001`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().replace(['−', '–'], "-").replace('·', ".").to_lowercase();
        let bounded = BOUNDS.iter().find_map(|(sign, bound)| Some((text.strip_prefix(sign)?, Some(*bound))));
        let (text, bound) = bounded.unwrap_or((&text, None));
        let (text, is_percentage) = text.strip_suffix('%').map_or((text, false), |text| (text, true));
        let (mantissa, exponent) = text.trim().split_once('e').unwrap_or((text.trim(), "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (sign, whole) = whole.split_at(usize::from(whole.starts_with(['-', '+'])));
        // A comma must part thousands, so that a decimal comma is refused and not misread.
        let groups: Vec<&str> = whole.split(|letter: char| letter == ',' || letter.is_whitespace()).collect();
        let is_grouped = (1..=3).contains(&groups[0].len())
            && !whole.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        let whole = groups.concat();
        let is_number = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        let value: f64 = format!("{sign}{whole}.{fraction}e{exponent}").parse().ok()?;
        let decimals = i32::try_from(fraction.len()).ok()?.checked_sub(exponent.parse().ok()?)?;
        (is_number && (groups.len() == 1 || is_grouped) && value.is_finite() && decimals.unsigned_abs() < 300)
            .then_some(Self { value, decimals, is_percentage, bound })
    }

    pub fn is_bound(self) -> bool {
        self.bound.is_some()
    }

    fn scaled(self, found: f64) -> f64 {
        if self.is_percentage { 100.0 * found } else { found }
    }

    /// Whether the result prints as this, or lies `within` so much of it, in this number's own unit.
    pub fn matches(self, found: f64, within: Option<f64>) -> bool {
        let found = self.scaled(found);
        match self.bound {
            Some(Bound::Below) => found < self.value,
            Some(Bound::AtMost) => found <= self.value,
            Some(Bound::Above) => found > self.value,
            Some(Bound::AtLeast) => found >= self.value,
            None => {
                // A spreadsheet prints 0.00 as 0 and 1.00 as 1, and neither stands for 0.48 or 0.52.
                let is_bare = self.decimals <= 0 && !self.is_percentage && self.value.abs() <= 1.0;
                let decimals = if is_bare { 2 } else { self.decimals };
                // An exact half may be rounded either way, and binary fractions must not decide it.
                let allowed = within.unwrap_or(0.0).max(0.5 * 10f64.powi(-decimals));
                (found - self.value).abs() <= allowed * (1.0 + 1e-9)
            }
        }
    }

    /// A result in this number's form, with two more digits so that a reader sees how near it is.
    pub fn show(self, found: f64) -> String {
        let text = match self.scaled(found) {
            found if found.fract() == 0.0 && self.decimals <= 0 => number::count(found),
            found if found.abs() < 1e-5 || self.decimals > 8 => number::significant(found, 6),
            found => fixed(found, self.decimals.max(0) as usize + 2),
        };
        if self.is_percentage { text + "%" } else { text }
    }
}
