//! Lists of rows, each given by its position.

/// The positions of this many rows.
pub fn every_row(rows: usize) -> Vec<u32> {
    (0..rows as u32).collect()
}

/// As `Vec::retain`, by position and value. It has no branch, so it is several times as fast where the choice is random.
pub fn retain<T: Copy>(values: &mut Vec<T>, is_kept: impl Fn(usize, T) -> bool) {
    let mut kept = 0;
    for position in 0..values.len() {
        let value = values[position];
        values[kept] = value;
        kept += usize::from(is_kept(position, value));
    }
    values.truncate(kept);
}

/// The values at these positions.
pub fn select<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| values[row as usize]).collect()
}

/// The same groups numbered from zero in order of appearance, and their number.
pub fn renumber(groups: impl Iterator<Item = u32>) -> (Vec<u32>, u32) {
    let (mut numbers, mut count) = (Vec::new(), 0);
    let renumbered = groups.map(|group| {
        numbers.resize(numbers.len().max(group as usize + 1), None);
        *numbers[group as usize].get_or_insert_with(|| (count, count += 1).0)
    });
    (renumbered.collect(), count)
}
