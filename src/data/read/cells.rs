//! A column's cells while it is read: eight bytes a row, and each distinct text once.

use encoding_rs::Encoding;
use indexmap::IndexMap;

use super::encoding::decode;
use super::missing::{self, Codes, Tally};
use crate::data::Levels;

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

    /// The cells as a text column. `texts` are their own, and one that is no level is counted as missing.
    pub fn levels(
        &self,
        texts: &[(String, usize)],
        is_level: impl Fn(&str) -> bool,
        codes: &Codes,
        tally: &mut Tally,
    ) -> Levels {
        let mut names: Vec<_> =
            texts.iter().map(|(text, _)| (is_level(text) && !codes.has_text(text)).then(|| text.clone())).collect();
        let mut position = |slot| match slot {
            Slot::Empty => None,
            Slot::Text(text) if names[text].is_none() => {
                missing::count(tally, &texts[text].0);
                None
            }
            Slot::Text(text) => Some(text),
            Slot::Number(number) if codes.filter(number, tally).is_nan() => None,
            Slot::Number(key) => {
                names.push(Some(key.to_string()));
                Some(names.len() - 1)
            }
        };
        let rows = self.slots().map(|slot| position(slot).map_or(Levels::MISSING, |at| at as u32)).collect();
        sorted_levels(&names, rows)
    }
}

/// A text column from each row's position in `names`. Names may repeat, and `None` is missing.
fn sorted_levels(names: &[Option<String>], mut rows: Vec<u32>) -> Levels {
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
