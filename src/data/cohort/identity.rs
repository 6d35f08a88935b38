//! Who a row is.
//!
//! An id names a row only within its dataset. Two datasets share their persons when their `person` columns have the
//! same name: a development file and a test file from one registry then show their overlap. Where equal names are a
//! coincidence, the overlap is a loud finding that a `rename` ends; taking them apart by default would be a silent leak.

use super::Errors;
use crate::data::column::spell;
use crate::data::table::Block;
use crate::data::{Column, Levels, Table};
use crate::kernels::{every_row, mix, renumber};
use crate::lang::{Diagnostic, Study};

/// The position of the first dataset that shares its persons with this one.
fn registry(table: &Table, dataset: usize) -> usize {
    let name = |block: &'_ Block| block.persons.as_ref().map(|(name, _)| name.clone());
    let own = name(&table.datasets[dataset]);
    table.datasets.iter().position(|block| own.is_some() && name(block) == own).unwrap_or(dataset)
}

/// A number for each table row's person, or `Levels::MISSING`. In a dataset with no `person`, each row is one.
pub fn all_persons(table: &Table) -> Option<Vec<u32>> {
    table.datasets.iter().find(|block| block.persons.is_some())?;
    let (mut persons, mut next) = (vec![Levels::MISSING; table.rows], 0);
    for first in 0..table.datasets.len() {
        let sharing: Vec<usize> =
            (0..table.datasets.len()).filter(|&dataset| registry(table, dataset) == first).collect();
        let columns: Vec<&Column> =
            sharing.iter().filter_map(|&dataset| Some(&*table.datasets[dataset].persons.as_ref()?.1)).collect();
        let rows = sharing.iter().flat_map(|&dataset| table.extent(dataset));
        let (groups, count) = if columns.is_empty() {
            let count = rows.clone().count();
            (every_row(count), count)
        } else {
            Column::append_keys(&columns).groups()
        };
        rows.zip(groups).for_each(|(row, group)| persons[row] = group.saturating_add(next));
        next += count as u32;
    }
    Some(persons)
}

/// Numbered from zero in order of their first row.
pub fn persons(study: &Study, table: &Table, rows: &[u32]) -> Result<Option<Vec<u32>>, Errors> {
    let Some(all) = all_persons(table) else { return Ok(None) };
    let unnamed = rows.iter().copied().filter(|&row| all[row as usize] == Levels::MISSING);
    let person =
        unnamed.clone().next().and_then(|row| study.datasets[table.block_position(row as usize)].person.as_ref());
    if let (Some(person), Some(rows)) = (person, table.in_rows(unnamed)) {
        let error = Diagnostic::error(person.span, format!("the `person` is missing {rows}"));
        return Err(vec![error.hint(super::include_known(&person.value))]);
    }
    Ok(Some(renumber(rows.iter().map(|&row| all[row as usize])).0))
}

/// Bits that stand for a row, and for its person. They come from the ids alone, not from any name or other row.
pub fn fingerprints(table: &Table, rows: &[u32]) -> Vec<[u64; 2]> {
    let registries: Vec<usize> = (0..table.datasets.len()).map(|dataset| registry(table, dataset)).collect();
    let fingerprints = |&row: &u32| {
        let dataset = table.block_position(row as usize);
        let block = &table.datasets[dataset];
        let row = row as usize - block.start;
        let id = block.ids.as_ref().map_or(((row + 1) as f64).to_bits(), |ids| bits(ids, row));
        let own = mix(mix(dataset as u64) ^ id);
        [
            own,
            block
                .persons
                .as_ref()
                .map_or(own, |(_, persons)| mix(mix(registries[dataset] as u64) ^ bits(persons, row))),
        ]
    };
    rows.iter().map(fingerprints).collect()
}

/// The text `42` gives the same bits as the number, so that a file's format changes no split.
fn bits(keys: &Column, row: usize) -> u64 {
    if let Column::Number(numbers) = keys {
        return (numbers[row] + 0.0).to_bits();
    }
    let text = keys.text(row).unwrap_or_default();
    plain_number(&text).map_or_else(|| text.bytes().fold(0, |bits, byte| mix(bits ^ u64::from(byte))), f64::to_bits)
}

/// The number that this text spells in the one plain way, so that nothing is lost by reading it.
fn plain_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|&number: &f64| number.is_finite() && spell(number) == text)
}
