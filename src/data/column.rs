//! One column of values.

use std::borrow::Cow;

use super::rank::rank;
use crate::kernels::mix;
use crate::lang::{Literal, Type, as_number, dates};

/// From here on, whole numbers that differ may be read as one.
pub const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

#[derive(Debug, Clone)]
pub enum Column {
    /// NaN is missing. No value is infinite.
    Number(Vec<f64>),
    Logical(Vec<Option<bool>>),
    /// Its levels keep their written order.
    Category(Levels),
    /// Its levels are its distinct values, sorted.
    Text(Levels),
    /// Days since 1970-01-01, with the time of day as a fraction. NaN is missing.
    Date(Vec<f64>),
}

#[derive(Debug, Clone, Default)]
pub struct Levels {
    pub names: Vec<String>,
    /// Each level's number in the source file, where the levels are value labels.
    pub codes: Option<Vec<f64>>,
    /// For each row, a position in `names`, or `Levels::MISSING`.
    pub rows: Vec<u32>,
}

impl Levels {
    pub const MISSING: u32 = u32::MAX;

    /// For each row, the entry of its level in `by_level`.
    pub fn spread<T: Copy>(&self, by_level: &[T], missing: T) -> Vec<T> {
        gather(by_level, &self.rows, missing)
    }

    /// For each level, how many of these rows have it.
    pub fn tally(&self, rows: impl IntoIterator<Item = u32>) -> Vec<usize> {
        let mut counts = vec![0; self.names.len()];
        let levels = rows.into_iter().map(|row| self.rows[row as usize]);
        levels.filter(|&level| level != Self::MISSING).for_each(|level| counts[level as usize] += 1);
        counts
    }

    /// Only these levels, in this order. Rows at any other become missing.
    pub(super) fn keep(&self, order: &[u32]) -> Self {
        let mut renumbered = vec![Self::MISSING; self.names.len()];
        for (new, &old) in order.iter().enumerate() {
            renumbered[old as usize] = new as u32;
        }
        Self {
            names: order.iter().map(|&level| self.names[level as usize].clone()).collect(),
            codes: self.codes.as_ref().map(|codes| gather(codes, order, f64::NAN)),
            rows: self.spread(&renumbered, Self::MISSING),
        }
    }
}

impl Column {
    /// A column with nothing in it, which fits any type.
    pub fn blank(rows: usize) -> Self {
        Self::Number(vec![f64::NAN; rows])
    }

    pub fn constant(literal: &Literal, rows: usize) -> Self {
        match literal {
            Literal::Number(number) => Self::Number(vec![*number; rows]),
            Literal::Logical(logical) => Self::Logical(vec![Some(*logical); rows]),
            Literal::Text(text) => Self::Text(Levels { names: vec![text.clone()], codes: None, rows: vec![0; rows] }),
            Literal::Date(days) => Self::Date(vec![*days; rows]),
            Literal::Missing => Self::blank(rows),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Number(values) | Self::Date(values) => values.len(),
            Self::Logical(values) => values.len(),
            Self::Category(levels) | Self::Text(levels) => levels.rows.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Number(values) | Self::Date(values) => values[row].is_nan(),
            Self::Logical(values) => values[row].is_none(),
            Self::Category(levels) | Self::Text(levels) => levels.rows[row] == Levels::MISSING,
        }
    }

    /// Whether nothing in it tells its type: no value, and no level.
    pub fn is_blank(&self) -> bool {
        match self.levels() {
            Some(levels) => levels.names.is_empty(),
            None => (0..self.len()).all(|row| self.is_missing(row)),
        }
    }

    pub fn levels(&self) -> Option<&Levels> {
        match self {
            Self::Category(levels) | Self::Text(levels) => Some(levels),
            _ => None,
        }
    }

    /// The values at these rows; a position past the end gives a missing value. Every level is kept,
    /// also those that no row has any more.
    pub fn select(&self, rows: &[u32]) -> Self {
        let levels = |levels: &Levels| Levels {
            names: levels.names.clone(),
            codes: levels.codes.clone(),
            rows: gather(&levels.rows, rows, Levels::MISSING),
        };
        match self {
            Self::Number(values) => Self::Number(gather(values, rows, f64::NAN)),
            Self::Logical(values) => Self::Logical(gather(values, rows, None)),
            Self::Category(all) => Self::Category(levels(all)),
            Self::Text(all) => Self::Text(levels(all)),
            Self::Date(values) => Self::Date(gather(values, rows, f64::NAN)),
        }
    }

    /// The value as a person would write it, unless it is missing.
    pub fn text(&self, row: usize) -> Option<String> {
        (!self.is_missing(row)).then(|| match self {
            Self::Number(values) => spell(values[row]),
            Self::Logical(values) => (values[row] == Some(true)).to_string(),
            Self::Category(levels) | Self::Text(levels) => levels.names[levels.rows[row] as usize].clone(),
            Self::Date(values) => dates::spell(values[row]),
        })
    }

    /// Numbers, days, logicals as 0 and 1, or a labelled column's codes. NaN is missing.
    pub fn numbers(&self) -> Option<Cow<'_, [f64]>> {
        match self {
            Self::Number(values) | Self::Date(values) => Some(Cow::Borrowed(values)),
            Self::Logical(values) => Some(values.iter().copied().map(as_number).collect()),
            Self::Category(levels) | Self::Text(levels) => match &levels.codes {
                Some(codes) => Some(levels.spread(codes, f64::NAN).into()),
                None => levels.names.is_empty().then(|| vec![f64::NAN; self.len()].into()),
            },
        }
    }

    /// The column as groups: numbers and dates in rising order, and `false` before `true`.
    pub fn to_levels(&self) -> Levels {
        let distinct = |values: &[f64], spell: fn(f64) -> String| {
            let (distinct, rows) = rank(values);
            Levels { names: distinct.into_iter().map(spell).collect(), codes: None, rows }
        };
        match self {
            Self::Number(values) => distinct(values, spell),
            Self::Date(values) => distinct(values, dates::spell),
            Self::Logical(values) => Levels {
                names: vec!["false".into(), "true".into()],
                codes: None,
                rows: values.iter().map(|value| value.map_or(Levels::MISSING, u32::from)).collect(),
            },
            Self::Category(levels) | Self::Text(levels) => levels.clone(),
        }
    }

    /// The rows of `to_levels` with the number of groups, for those who need no names.
    pub fn groups(&self) -> (Vec<u32>, usize) {
        match self {
            Self::Number(values) | Self::Date(values) => {
                let (distinct, rows) = rank(values);
                (rows, distinct.len())
            }
            Self::Category(levels) | Self::Text(levels) => (levels.rows.clone(), levels.names.len()),
            Self::Logical(_) => (self.to_levels().rows, 2),
        }
    }

    /// The number of different values that its rows have.
    pub fn distinct(&self) -> usize {
        let (groups, count) = self.groups();
        let mut seen = vec![false; count];
        groups
            .into_iter()
            .filter(|&group| seen.get_mut(group as usize).is_some_and(|seen| !std::mem::replace(seen, true)))
            .count()
    }

    /// Stirs each row's value into its hash, so that rows which are equal in every column end with equal hashes.
    pub fn hash_into(&self, hashes: &mut [u64]) {
        if let Some(levels) = self.levels() {
            hashes.iter_mut().zip(&levels.rows).for_each(|(hash, &level)| *hash = mix(*hash ^ u64::from(level)));
        }
        for (hash, value) in hashes.iter_mut().zip(self.numbers().unwrap_or_default().iter()) {
            *hash = mix(*hash ^ if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() });
        }
    }

    pub fn type_of(&self) -> Type {
        match self {
            _ if self.is_blank() => Type::Unknown,
            Self::Number(_) => Type::Number,
            Self::Logical(_) => Type::Logical,
            Self::Category(levels) => Type::Category { levels: levels.names.clone(), coded: levels.codes.is_some() },
            Self::Text(levels) => Type::Text { values: levels.names.clone() },
            Self::Date(_) => Type::Date,
        }
    }

    /// What it holds, for messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Number(_) => "numbers",
            Self::Logical(_) => "logical values",
            Self::Category(_) => "categories",
            Self::Text(_) => "text",
            Self::Date(_) => "dates",
        }
    }
}

/// Adding zero turns −0 into 0.
pub(super) fn spell(number: f64) -> String {
    (number + 0.0).to_string()
}

/// The values at these positions, and `missing` for a position past the end.
pub(super) fn gather<T: Copy>(values: &[T], positions: &[u32], missing: T) -> Vec<T> {
    positions.iter().map(|&position| values.get(position as usize).copied().unwrap_or(missing)).collect()
}
