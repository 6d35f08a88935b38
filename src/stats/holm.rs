//! Holm's adjustment for a family of tests.

/// An undefined p-value stays so, and does not count in the family.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut sorted: Vec<(f64, usize)> =
        p_values.iter().enumerate().filter_map(|(index, &p)| Some((p?, index))).collect();
    sorted.sort_by(|left, right| left.0.total_cmp(&right.0));
    let (mut adjusted, mut largest) = (vec![None; p_values.len()], 0.0_f64);
    for (rank, &(p, index)) in sorted.iter().enumerate() {
        largest = largest.max(p * (sorted.len() - rank) as f64);
        adjusted[index] = Some(largest.min(1.0));
    }
    adjusted
}
