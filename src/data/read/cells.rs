//! A column's cells while it is read: eight bytes a row, and each distinct text once.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

use crate::data::Levels;

/// How often each cell was taken as missing.
pub type Tally = IndexMap<String, usize>;

#[derive(Default)]
pub struct Cells {
    /// A number's bits, or `TEXT` plus a position in `texts`, or `EMPTY`.
    slots: Vec<u64>,
    /// Each distinct text, with the row where it first appears.
    texts: IndexMap<Box<[u8]>, usize>,
}

/// Both are patterns of NaN, so no number has them.
const TEXT: u64 = 0xfffc << 48;
const EMPTY: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub enum Slot {
    Empty,
    Number(f64),
    Text(usize),
}

impl Slot {
    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        match bits {
            EMPTY => Self::Empty,
            TEXT.. => Self::Text((bits - TEXT) as usize),
            _ => Self::Number(f64::from_bits(bits)),
        }
    }
}

impl Cells {
    pub fn reserve(&mut self, rows: usize) {
        self.slots.reserve_exact(rows);
    }

    #[inline]
    pub fn push_number(&mut self, number: f64) {
        self.slots.push(if number.is_nan() { EMPTY } else { number.to_bits() });
    }

    #[inline]
    pub fn push_text(&mut self, text: &[u8], row: usize) {
        let slot = if text.is_empty() { EMPTY } else { self.slot_of(text, row) };
        self.slots.push(slot);
    }

    fn slot_of(&mut self, text: &[u8], row: usize) -> u64 {
        // A few comparisons cost less than a hash, and most columns have few texts.
        let known = match self.texts.len() {
            ..=8 => self.texts.keys().position(|known| known.first() == text.first() && **known == *text),
            _ => self.texts.get_index_of(text),
        };
        TEXT + known.unwrap_or_else(|| self.texts.insert_full(text.into(), row).0) as u64
    }

    /// Adds cells whose rows were counted from `offset`.
    pub fn append(&mut self, other: &Self, offset: usize) {
        let moved: Vec<u64> = other.texts.iter().map(|(text, row)| self.slot_of(text, row + offset)).collect();
        self.slots.extend(other.slots.iter().map(|&bits| match Slot::from_bits(bits) {
            Slot::Text(text) => moved[text],
            _ => bits,
        }));
    }

    /// Keeps the first `count` cells, which end at `last_row`.
    pub fn truncate(&mut self, count: usize, last_row: usize) {
        self.slots.truncate(count);
        self.texts.truncate(self.texts.partition_point(|_, &row| row <= last_row));
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().map(|&bits| Slot::from_bits(bits))
    }

    /// Turns each cell into a number, in the memory that the cells held.
    pub fn into_numbers(self, mut number: impl FnMut(Slot) -> f64) -> Vec<f64> {
        self.slots.into_iter().map(|bits| number(Slot::from_bits(bits))).collect()
    }

    /// The distinct texts without their padding, each with its first row.
    pub fn texts(&self, encoding: Option<&'static Encoding>) -> Vec<(String, usize)> {
        let texts: Vec<&[u8]> = self.texts.keys().map(|text| &**text).collect();
        decode(&texts, encoding).into_iter().zip(self.texts.values().copied()).collect()
    }
}

pub fn likely_encoding(texts: &[&[u8]]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for text in texts.iter().filter(|text| !text.is_ascii()).take(1000) {
        detector.feed(&[b" ", *text, b" "].concat(), false);
    }
    // A Western domain settles weak evidence, such as a lone `µ`, for Windows-1252.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// Texts from one file, without their padding.
pub fn decode(texts: &[&[u8]], encoding: Option<&'static Encoding>) -> Vec<String> {
    let encoding = encoding.unwrap_or_else(|| likely_encoding(texts));
    let padding = |letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\u{200b}' | '\u{feff}');
    let tidy = |text: &str| match text.trim_matches(padding).replace("\r\n", "\n") {
        // A Mac may store an accent apart from its letter.
        text if !text.is_ascii() => text.nfc().collect(),
        text => text,
    };
    texts.iter().map(|text| tidy(&encoding.decode_without_bom_handling(text).0)).collect()
}

/// For text that a library has already decoded.
pub const DECODED: Option<&Encoding> = Some(UTF_8);

/// A text column from each row's position in `names`. Names may repeat, and `None` is missing.
pub fn sorted_levels(names: &[Option<String>], mut rows: Vec<u32>) -> Levels {
    let mut order: Vec<(&String, usize)> =
        names.iter().enumerate().filter_map(|(position, name)| Some((name.as_ref()?, position))).collect();
    order.sort_unstable();
    let mut sorted: Vec<String> = Vec::new();
    let mut level = vec![Levels::MISSING; names.len()];
    for (name, position) in order {
        if sorted.last() != Some(name) {
            sorted.push(name.clone());
        }
        level[position] = sorted.len() as u32 - 1;
    }
    rows.iter_mut().for_each(|row| *row = *level.get(*row as usize).unwrap_or(&Levels::MISSING));
    Levels { names: sorted, codes: None, rows }
}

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
