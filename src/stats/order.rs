//! Sorting rows by a number.

use super::totals::positive;

/// The rows of positive weight, by rising value and then by position.
pub fn rising(values: &[f64], weight: &[f64]) -> Vec<u32> {
    let key = |row: usize| {
        // Adding zero makes −0 tie with +0. The flips make the bits sort as the numbers do.
        let bits = (values[row] + 0.0).to_bits();
        let ordered = if bits >> 63 == 1 { !bits } else { bits | 1 << 63 };
        u128::from(ordered) << 64 | row as u128
    };
    let mut keys: Vec<u128> = positive(weight).map(key).collect();
    keys.sort_unstable();
    keys.iter().map(|&key| key as u32).collect()
}

/// The runs of equal values in sorted rows.
pub fn ties<'a>(sorted: &'a [u32], values: &'a [f64]) -> impl DoubleEndedIterator<Item = &'a [u32]> {
    sorted.chunk_by(|&left, &right| values[left as usize] == values[right as usize])
}
