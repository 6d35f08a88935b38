//! The cells that mean missing, and their count.

use indexmap::IndexMap;

/// How often each cell was taken as missing.
pub type Tally = IndexMap<String, usize>;

/// The cells that a study declares missing. `-9` matches however the file spells that number.
pub struct Codes(Vec<(String, Option<f64>)>);

impl Codes {
    pub fn new<'a>(codes: impl Iterator<Item = &'a String>) -> Self {
        Self(codes.map(|code| (code.clone(), code.parse().ok())).collect())
    }

    pub fn has_text(&self, text: &str) -> bool {
        self.0.iter().any(|(code, number)| code == text || number.is_some() && *number == text.parse().ok())
    }

    /// The number, or NaN where it is a code, which is then counted.
    #[inline]
    pub fn filter(&self, number: f64, tally: &mut Tally) -> f64 {
        match self.0.iter().find(|code| code.1 == Some(number)) {
            Some((code, _)) => {
                count(tally, code);
                f64::NAN
            }
            None => number,
        }
    }
}

pub fn count(tally: &mut Tally, cell: &str) {
    match tally.get_mut(cell) {
        Some(count) => *count += 1,
        None if cell.is_empty() => {}
        None => drop(tally.insert(cell.to_owned(), 1)),
    }
}
