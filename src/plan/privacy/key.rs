//! Who a count is of. Two tables that count the same people get the same key, and so the same decision.

use std::collections::BTreeMap;

use crate::analyses::MISSING_LEVELS;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dimension {
    /// No part of the cohort, such as the rows of a file.
    Apart,
    /// Rows that may be nearly those of the base study, such as a variant's.
    Version,
    Partition,
    Event,
    Column(String),
    /// By a model at its threshold. These counts follow from rates, and under weights they are only near the truth.
    Flagged(String),
    /// Of risk, from the lowest.
    Bin(String),
    /// Any other division.
    Other(String),
}

/// The level of a column's missing values.
pub const MISSING: &str = MISSING_LEVELS[0];

/// The rows that have each of these levels. With none, it is the cohort.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Key(BTreeMap<Dimension, String>);

impl Key {
    pub fn apart(name: impl ToString) -> Self {
        Self::default().and(Dimension::Apart, name)
    }

    /// The rows of `cv` are those of `fit`.
    pub fn partition(name: &str) -> Self {
        Self::default().and(Dimension::Partition, if name == "cv" { "fit" } else { name })
    }

    pub fn and(&self, dimension: Dimension, level: impl ToString) -> Self {
        let mut key = self.clone();
        key.0.insert(dimension, level.to_string());
        key
    }

    /// Those of the non-cases whose follow-up ended in this way before the horizon.
    pub fn ended(&self, end: &str) -> Self {
        self.and(Dimension::Event, false).and(Dimension::Other("end".to_owned()), end)
    }

    pub fn without(&self, dimension: &Dimension) -> Self {
        self.only(|own| own != dimension)
    }

    pub fn only(&self, keep: impl Fn(&Dimension) -> bool) -> Self {
        Self(self.0.iter().filter(|(own, _)| keep(own)).map(|(own, level)| (own.clone(), level.clone())).collect())
    }

    pub fn level(&self, dimension: &Dimension) -> Option<&str> {
        self.0.get(dimension).map(String::as_str)
    }

    pub fn dimensions(&self) -> impl ExactSizeIterator<Item = &Dimension> {
        self.0.keys()
    }

    pub fn is_flagged(&self) -> bool {
        self.dimensions().any(|dimension| matches!(dimension, Dimension::Flagged(_)))
    }

    /// Whether the study's own columns say who is counted, and no model does.
    pub fn is_plain(&self) -> bool {
        !self
            .dimensions()
            .any(|dimension| matches!(dimension, Dimension::Flagged(_) | Dimension::Bin(_) | Dimension::Other(_)))
    }
}
