//! Sorting rows by a number.

use super::totals::positive;

/// The rows of positive weight, by rising value and then by position.
pub fn rising(values: &[f64], weight: &[f64]) -> Vec<u32> {
    let key = |row: usize| {
        // Adding zero makes −0 tie with +0. The flips make the bits sort as the numbers do.
        let bits = (values[row] + 0.0).to_bits();
        if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
    };
    // One word sorts faster than two, so the row takes the place of the key's last bits. They settle the few near ties.
    let mask = (weight.len() as u64).next_power_of_two() - 1;
    let mut words: Vec<u64> = positive(weight).map(|row| (key(row) & !mask) | row as u64).collect();
    words.sort_unstable();
    for near in words.chunk_by_mut(|left, right| (left ^ right) <= mask).filter(|near| near.len() > 1) {
        near.sort_unstable_by_key(|word| (key((word & mask) as usize), *word));
    }
    words.iter().map(|word| (word & mask) as u32).collect()
}

/// The runs of equal values in sorted rows.
pub fn ties<'a>(sorted: &'a [u32], values: &'a [f64]) -> impl DoubleEndedIterator<Item = &'a [u32]> {
    sorted.chunk_by(|&left, &right| values[left as usize] == values[right as usize])
}
