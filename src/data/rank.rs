//! Numbers the distinct values of a column, or of two together.

use super::column::{Levels, gather};

/// The distinct values in rising order, and each row's position among them or `Levels::MISSING`.
pub fn rank(values: &[f64]) -> (Vec<f64>, Vec<u32>) {
    rank_codes(values).unwrap_or_else(|| {
        let known = values.iter().zip(0..).filter(|(value, _)| !value.is_nan());
        let mut sorted: Vec<(f64, u32)> = known.map(|(value, row)| (value + 0.0, row)).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut distinct, mut rows) = (Vec::new(), vec![Levels::MISSING; values.len()]);
        for (value, row) in sorted {
            if distinct.last() != Some(&value) {
                distinct.push(value);
            }
            rows[row as usize] = distinct.len() as u32 - 1;
        }
        (distinct, rows)
    })
}

/// Codes and ids are mostly small whole numbers, which a table ranks without sorting.
fn rank_codes(values: &[f64]) -> Option<(Vec<f64>, Vec<u32>)> {
    let limit = (8 * values.len() + 4096).min(Levels::MISSING as usize) as u32;
    let mut rows = Vec::with_capacity(values.len());
    let mut table = Vec::new();
    for &value in values {
        let code = value as u32;
        if value.is_nan() {
            rows.push(Levels::MISSING);
        } else if code < limit && f64::from(code) == value {
            table.resize(table.len().max(code as usize + 1), Levels::MISSING);
            table[code as usize] = 0;
            rows.push(code);
        } else {
            return None;
        }
    }
    let mut distinct = Vec::new();
    for (code, position) in table.iter_mut().enumerate().filter(|(_, position)| **position == 0) {
        *position = distinct.len() as u32;
        distinct.push(code as f64);
    }
    Some((distinct, gather(&table, &rows, Levels::MISSING)))
}

/// Each row's combination of two groupings, and for each combination its outer group. Both are in sorted order.
pub fn crossed(outer: &[u32], inner: &[u32], inner_count: usize) -> (Vec<u32>, Vec<u32>) {
    let cell = |(&outer, &inner): (&u32, &u32)| match (outer, inner) {
        (Levels::MISSING, _) | (_, Levels::MISSING) => f64::NAN,
        _ => f64::from(outer) * inner_count as f64 + f64::from(inner),
    };
    let (cells, rows) = rank(&outer.iter().zip(inner).map(cell).collect::<Vec<_>>());
    (rows, cells.into_iter().map(|cell| (cell as u64 / inner_count as u64) as u32).collect())
}
