//! A predictor's typical value.

use crate::learn::{Feature, Scale};

/// About so many rows bracket a median.
const SAMPLE: usize = 2048;

/// Among these rows, the median of a number, or the most common level of `scale` with ties going to the first. It is
/// zero if nothing is known.
pub fn typical(feature: &Feature, scale: &Scale, rows: &[u32]) -> f64 {
    let Some(levels) = scale.levels() else { return median(&feature.values, rows) };
    // The missing rows are counted last.
    let mut counts = vec![0usize; levels + 1];
    feature.on(scale, rows, levels as f64).into_iter().for_each(|level| counts[level as usize] += 1);
    (0..levels).rev().max_by_key(|&level| counts[level]).unwrap_or(0) as f64
}

/// Every fold of every replicate needs one for each predictor. A sample says which tenth of the values holds it, and
/// only those are copied and selected from, unless the sample misleads.
fn median(values: &[f64], rows: &[u32]) -> f64 {
    let sample = rows.iter().step_by(rows.len() / SAMPLE + 1).map(|&row| values[row as usize]);
    let mut sample: Vec<f64> = sample.filter(|value| !value.is_nan()).collect();
    let mut at = |percent: usize| {
        let rank = sample.len() * percent / 100;
        (!sample.is_empty()).then(|| *sample.select_nth_unstable_by(rank, f64::total_cmp).1)
    };
    (at(45).zip(at(55)))
        .and_then(|bracket| median_within(values, rows, bracket))
        .or_else(|| median_within(values, rows, (f64::NEG_INFINITY, f64::INFINITY)))
        .unwrap_or(0.0)
}

fn median_within(values: &[f64], rows: &[u32], (low, high): (f64, f64)) -> Option<f64> {
    let (mut inside, mut kept, mut below, mut above) = (vec![0.0; rows.len()], 0, 0, 0);
    for &row in rows {
        // No branch depends on a value. NaN fails every test.
        let value = values[row as usize];
        inside[kept] = value;
        kept += usize::from((value >= low) & (value <= high));
        below += usize::from(value < low);
        above += usize::from(value > high);
    }
    let known = below + kept + above;
    let mut ranked = |rank: usize| {
        let rank = rank.checked_sub(below).filter(|&rank| rank < kept)?;
        Some(*inside[..kept].select_nth_unstable_by(rank, f64::total_cmp).1)
    };
    let middle = ranked(known / 2)?;
    Some(if known % 2 == 1 { middle } else { ranked(known / 2 - 1)?.midpoint(middle) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::{Dice, Seed, every_row};

    /// With a stride of 3 or 5, the last two patterns show the sample only one end of the values, or none of them.
    #[test]
    fn the_median_is_that_of_the_sorted_values() {
        let patterns: [fn(usize, f64) -> f64; 6] = [
            |_, random| random,
            |_, random| (random / 300.0).floor(),
            |_, random| if random < 300.0 { f64::NAN } else { -random },
            |row, _| row as f64,
            |row, random| if row % 3 == 0 || row % 5 == 0 { 1e4 + random } else { random },
            |row, random| if row % 3 == 0 || row % 5 == 0 { f64::NAN } else { random },
        ];
        let mut dice = Dice::new(Seed(1));
        for (pattern, rows) in patterns.iter().flat_map(|own| [0, 1, 2, 3, 10, 101, 5000, 9001].map(|rows| (own, rows)))
        {
            let values: Vec<f64> = (0..rows).map(|row| pattern(row, dice.below(100_000) as f64 / 100.0)).collect();
            let mut sorted: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
            sorted.sort_by(f64::total_cmp);
            let count = sorted.len();
            let expected = if count == 0 { 0.0 } else { (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0 };
            assert_eq!(median(&values, &every_row(rows)), expected, "{rows} rows");
        }
    }
}
