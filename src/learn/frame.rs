//! Predictors as they come from the data, before anything is learned from them.

use std::hint::select_unpredictable;

use serde::{Deserialize, Serialize};

use crate::kernels::select;
use crate::stats::Outcome;

/// Predictors by position. Their names stay outside, so that no name reaches a key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub rows: usize,
    pub features: Vec<Feature>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub scale: Scale,
    /// The number, 0 or 1 for a logical, or the position of a level. NaN is missing.
    #[serde(with = "packed")]
    pub values: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    Number,
    Logical,
    Category(Vec<String>),
}

/// Everything about rows but their predictors.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subjects {
    pub outcome: Outcome,
    #[serde(with = "packed")]
    pub weight: Vec<f64>,
    /// Rows with the same number stay on one side of every fold.
    pub person: Option<Vec<u32>>,
}

impl Feature {
    /// These rows alone, knowing only the levels that they hold.
    pub fn compact(&self, rows: &[u32]) -> Self {
        let scale = self.scale_of(rows);
        Self { values: self.on(&scale, rows, f64::NAN), scale }
    }

    /// The scale, less the levels that these rows lack.
    pub fn scale_of(&self, rows: &[u32]) -> Scale {
        let Scale::Category(levels) = &self.scale else { return self.scale.clone() };
        let (mut present, mut unseen) = (vec![false; levels.len()], levels.len());
        for value in rows.iter().map(|&row| self.values[row as usize]).filter(|value| !value.is_nan()) {
            unseen -= usize::from(!std::mem::replace(&mut present[value as usize], true));
            if unseen == 0 {
                break;
            }
        }
        Scale::Category(
            levels.iter().zip(present).filter(|(_, present)| *present).map(|(level, _)| level.clone()).collect(),
        )
    }

    /// The values of these rows on another scale, with `missing` for those that are. Levels match by name, and one that
    /// the scale lacks is −1.
    pub fn on(&self, scale: &Scale, rows: &[u32], missing: f64) -> Vec<f64> {
        let values = rows.iter().map(|&row| self.values[row as usize]);
        if let (Scale::Category(own), Scale::Category(known)) = (&self.scale, scale)
            && own != known
        {
            let position = |level| known.iter().position(|other| other == level).map_or(-1.0, |found| found as f64);
            let positions: Vec<f64> = own.iter().map(position).collect();
            return values.map(|value| if value.is_nan() { missing } else { positions[value as usize] }).collect();
        }
        values.map(|value| select_unpredictable(value.is_nan(), missing, value)).collect()
    }
}

impl Scale {
    /// How many values it can take, unless it is a number.
    pub fn levels(&self) -> Option<usize> {
        match self {
            Self::Number => None,
            Self::Logical => Some(2),
            Self::Category(levels) => Some(levels.len()),
        }
    }
}

impl Subjects {
    pub fn rows(&self) -> usize {
        self.weight.len()
    }

    pub fn select(&self, rows: &[u32]) -> Self {
        Self {
            outcome: self.outcome.select(rows),
            weight: select(&self.weight, rows),
            person: self.person.as_ref().map(|person| select(person, rows)),
        }
    }
}

/// Long vectors are stored and hashed as one run of bytes, which is many times faster than number by number.
mod packed {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(values: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
        serde_bytes::ByteBuf::deserialize(deserializer).map(|bytes| bytemuck::pod_collect_to_vec(&bytes))
    }
}
