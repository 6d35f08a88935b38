//! Recognises a row of sums or means that has no word to say so.

use crate::data::Column;
use crate::data::read::Sheet;

/// A spreadsheet saves a total as it is shown, which may be rounded.
const ROUNDING: f64 = 0.005;
/// A sum of this many values is no coincidence.
const MANY: usize = 10;

/// Whether a row holds exact sums of many values above it.
pub fn is_sum(sheet: &Sheet, row: usize) -> bool {
    let terms = |above: Above| {
        let stands_out = above.value.abs() > above.largest;
        if stands_out && above.is_near(above.sum, 1e-9) && above.nonzero > 2 { above.nonzero } else { 0 }
    };
    columns(sheet, row).map(terms).sum::<usize>() >= MANY
}

/// Whether most of a row's numbers are about the sum or the mean of those above, or it has no value in use at all.
/// That is proof enough for a row that is already odd.
pub fn is_summary(sheet: &Sheet, row: usize) -> bool {
    let matches = |above: Above| {
        above.nonzero > 1
            && (above.is_near(above.sum, ROUNDING)
                || above.value.abs() < above.largest && above.is_near(above.sum / above.known as f64, ROUNDING))
    };
    let verdicts: Vec<bool> = columns(sheet, row).map(matches).collect();
    let is_blank = sheet.columns.len() > 2 && sheet.columns.values().all(|column| column.is_missing(row));
    row > 1 && (is_blank || verdicts.iter().filter(|&&matches| matches).count() * 2 >= verdicts.len().max(1))
}

/// A number, and the numbers above it in its column.
#[derive(Default)]
struct Above {
    value: f64,
    sum: f64,
    largest: f64,
    known: usize,
    nonzero: usize,
}

impl Above {
    fn is_near(&self, target: f64, tolerance: f64) -> bool {
        (self.value - target).abs() <= tolerance * target.abs()
    }
}

fn columns(sheet: &Sheet, row: usize) -> impl Iterator<Item = Above> {
    sheet.columns.values().filter_map(move |column| {
        let Column::Number(numbers) = column else { return None };
        let mut above = Above { value: *numbers.get(row).filter(|value| !value.is_nan())?, ..Above::default() };
        for &number in numbers[..row].iter().filter(|number| !number.is_nan()) {
            above.sum += number;
            above.largest = above.largest.max(number.abs());
            above.known += 1;
            above.nonzero += usize::from(number != 0.0);
        }
        Some(above)
    })
}
