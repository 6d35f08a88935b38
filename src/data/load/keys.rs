//! Matching the rows of two tables by a key.

use std::borrow::Cow;
use std::ops::Range;

use crate::data::append::common_ranks;
use crate::data::column::INEXACT;
use crate::data::rank::rank;
use crate::data::{Column, Levels};

/// The rows of the right-hand table that each row of the left-hand one matches.
pub struct Matches {
    /// The right-hand rows that have a key, sorted by it and then in file order.
    order: Vec<u32>,
    ranges: Vec<Range<u32>>,
}

impl Matches {
    pub fn new(left: &Column, right: &Column) -> Self {
        let [left, right] = comparable(left, right);
        let mut order: Vec<u32> = (0..right.len() as u32).filter(|&row| !right[row as usize].is_nan()).collect();
        order.sort_by(|&a, &b| (right[a as usize] + 0.0).total_cmp(&(right[b as usize] + 0.0)));
        let sorted: Vec<f64> = order.iter().map(|&row| right[row as usize]).collect();
        let mut next = 0;
        let range = |&key: &f64| {
            // Files are mostly in key order, so the match tends to follow the last one.
            let follows = sorted.get(next).is_none_or(|&after| key <= after) && (next == 0 || sorted[next - 1] < key);
            let start = if follows { next } else { sorted.partition_point(|&other| other < key) };
            next = match sorted.get(start..start + 2) {
                Some(&[_, second]) if second == key => sorted.partition_point(|&other| other <= key),
                _ => start + usize::from(sorted.get(start) == Some(&key)),
            };
            start as u32..next as u32
        };
        Self { ranges: left.iter().map(range).collect(), order }
    }

    pub fn of(&self, row: usize) -> &[u32] {
        &self.order[self.ranges[row].start as usize..self.ranges[row].end as usize]
    }

    /// For each left-hand row, its first match or `Levels::MISSING`.
    pub fn firsts(&self) -> Vec<u32> {
        (0..self.ranges.len()).map(|row| self.of(row).first().copied().unwrap_or(Levels::MISSING)).collect()
    }

    pub fn unmatched(&self) -> usize {
        self.ranges.iter().filter(|range| range.is_empty()).count()
    }

    /// The number of right-hand rows that some row matches.
    pub fn used(&self) -> usize {
        let mut seen = vec![false; self.order.len()];
        let new = |range: &&Range<u32>| !range.is_empty() && !std::mem::replace(&mut seen[range.start as usize], true);
        self.ranges.iter().filter(new).map(|range| range.len()).sum()
    }
}

/// Text matches text by its spelling. It matches numbers by value, as long as that merges no two of its keys.
fn comparable<'a>(left: &'a Column, right: &'a Column) -> [Cow<'a, [f64]>; 2] {
    let parsed = |column: &Column| {
        let levels = column.levels()?;
        let numbers: Vec<f64> = levels
            .names
            .iter()
            .map(|name| name.parse().ok().filter(|number: &f64| number.abs() < INEXACT))
            .collect::<Option<_>>()?;
        (rank(&numbers).0.len() == numbers.len()).then(|| Cow::Owned(levels.spread(&numbers, f64::NAN)))
    };
    let numbers = match (left.numbers(), right.numbers()) {
        (Some(left), Some(right)) => Some((left, right)),
        (Some(left), None) => Some(left).zip(parsed(right)),
        (None, Some(right)) => parsed(left).zip(Some(right)),
        (None, None) => None,
    };
    numbers.map_or_else(|| common_ranks(left, right), Into::into)
}

/// The first two rows with the same key.
pub fn repeated(keys: &Column) -> Option<(usize, usize)> {
    if matches!(keys, Column::Number(keys) if keys.is_sorted_by(|a, b| a < b)) {
        return None;
    }
    let (groups, count) = keys.groups();
    let mut first = vec![None; count];
    groups.iter().enumerate().find_map(|(row, &group)| Some((first.get_mut(group as usize)?.replace(row)?, row)))
}
