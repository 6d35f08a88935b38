//! The sums that follow from the keys, and the counts that must stay secret.

use indexmap::IndexMap;

use super::key::{Dimension, Key, MISSING};
use super::ledger::{Ledger, Rank};
use super::reader::Cell;

/// Adds all that a reader can relate, and says of each cell whether it is a secret.
pub fn complete(ledger: &mut Ledger) -> Vec<bool> {
    divide(ledger, |_| true);
    versions(ledger);
    // The people in whom two versions differ have their partitions and outcomes too.
    divide(ledger, |key| key.level(&Dimension::Apart).is_some());
    errors(ledger);
    gaps(ledger);
    super::cuts::relate(ledger);
    let lumps = lumps(ledger);
    echoes(ledger);
    let mut secrets: Vec<bool> = ledger.cells.values().map(|entry| ledger.is_small(entry.value)).collect();
    lumps.into_iter().for_each(|lump| secrets[lump] = true);
    secrets
}

/// Keys that differ in one level alone are parts of the key that lacks it.
fn divide(ledger: &mut Ledger, is_wanted: fn(&Key) -> bool) {
    let deepest = ledger.cells.keys().map(|key| key.dimensions().len()).max().unwrap_or(0);
    for depth in (1..=deepest).rev() {
        divisions(ledger, |key| key.dimensions().len() == depth && is_wanted(key));
    }
}

fn divisions(ledger: &mut Ledger, is_wanted: impl Fn(&Key) -> bool) {
    let mut divisions: IndexMap<(Key, Dimension), Vec<Cell>> = IndexMap::new();
    for (cell, key) in ledger.cells.keys().enumerate().filter(|(_, key)| is_wanted(key)) {
        for dimension in key.dimensions().filter(|own| !matches!(own, Dimension::Apart | Dimension::Version)) {
            divisions.entry((key.without(dimension), dimension.clone())).or_default().push(cell);
        }
    }
    for ((key, dimension), parts) in divisions {
        let total = parts.iter().map(|&part| ledger.value(part)).sum();
        let is_whole = covers(ledger, &key, &dimension, &parts);
        match ledger.find(&key) {
            None if is_whole => {
                let margin = ledger.enter(&key, total, Rank::Unstated);
                ledger.sums.push((margin, parts));
            }
            // Under weights these parts miss their total by a little, which is no count of anyone.
            Some(whole) if is_whole && key.is_flagged() => ledger.sums.push((whole, parts)),
            Some(whole) if total <= ledger.value(whole) => ledger.sum(whole, &parts),
            _ => {}
        }
    }
}

/// Whether the parts' levels leave no one out.
fn covers(ledger: &Ledger, key: &Key, dimension: &Dimension, parts: &[Cell]) -> bool {
    let scope = key.only(|own| matches!(own, Dimension::Version | Dimension::Partition));
    let size = |key: &Key| ledger.find(key).map(|cell| ledger.value(cell));
    let level = |&part: &Cell| size(&scope.and(dimension.clone(), ledger.key(part).level(dimension)?));
    match dimension {
        Dimension::Event => parts.len() == 2,
        Dimension::Partition | Dimension::Column(_) => {
            size(&scope).is_some_and(|all| parts.iter().map(level).sum::<Option<usize>>() == Some(all))
        }
        _ => false,
    }
}

/// A variant's count less the base study's, or less another variant's, may count the people in whom they differ.
fn versions(ledger: &mut Ledger) {
    let mut versions: IndexMap<Key, Vec<Cell>> = IndexMap::new();
    for (cell, key) in ledger.cells.keys().enumerate() {
        if key.is_plain() && key.level(&Dimension::Version).is_some() {
            versions.entry(key.without(&Dimension::Version)).or_default().push(cell);
        }
    }
    for (key, mut cells) in versions {
        ledger.echoes.extend(&cells);
        if let Some(base) = ledger.find(&key) {
            for &cell in &cells {
                let difference = ledger.nested(base, cell);
                ledger.echoes.insert(difference);
                let is_less = ledger.value(cell) <= ledger.value(base);
                let named =
                    key.and(Dimension::Apart, format!("{:?} {is_less}", ledger.key(cell).level(&Dimension::Version)));
                // Rows are most often left out for their missing values.
                for alias in [named].into_iter().chain(is_less.then(|| key.and(lacking(), cell))) {
                    let alias = ledger.enter(&alias, ledger.value(difference), Rank::Unstated);
                    ledger.sums.push((alias, vec![difference]));
                }
            }
        }
        cells.sort_by_key(|&cell| ledger.value(cell));
        for (position, &cell) in cells.iter().enumerate() {
            for &larger in &cells[position + 1..] {
                if ledger.value(larger) - ledger.value(cell) >= ledger.limit {
                    break;
                }
                ledger.nested(larger, cell);
            }
        }
    }
}

/// Where a variant has other rows, its model may be the base study's, and the two then differ by those rows' errors.
fn errors(ledger: &mut Ledger) {
    for cell in 0..ledger.cells.len() {
        let key = ledger.key(cell);
        if !key.is_flagged() || key.level(&Dimension::Version).is_none() {
            continue;
        }
        let class = key.only(|dimension| !matches!(dimension, Dimension::Flagged(_)));
        let size = |key: &Key| ledger.find(key).map(|cell| ledger.value(cell));
        let has_other_rows = size(&class) != size(&class.without(&Dimension::Version));
        if let Some(base) = ledger.find(&key.without(&Dimension::Version)).filter(|_| has_other_rows) {
            ledger.nested(base, cell);
        }
    }
}

/// Of the rows that lack any of several columns.
pub fn lacking() -> Dimension {
    Dimension::Other(MISSING.to_owned())
}

/// The rows that lack any of several columns hold those that lack one.
fn gaps(ledger: &mut Ledger) {
    let mut by_group: IndexMap<Key, [Vec<Cell>; 2]> = IndexMap::new();
    for (cell, key) in ledger.cells.keys().enumerate() {
        for dimension in key.dimensions() {
            let is_one = matches!(dimension, Dimension::Column(_)) && key.level(dimension) == Some(MISSING);
            if is_one || *dimension == lacking() {
                by_group.entry(key.without(dimension)).or_default()[usize::from(is_one)].push(cell);
            }
        }
    }
    for [anys, each] in by_group.into_values() {
        for (position, &any) in anys.iter().enumerate() {
            let is_same = |other: &&Cell| ledger.value(**other) == ledger.value(any);
            if let Some(&same) = anys[..position].iter().find(is_same) {
                ledger.sums.push((same, vec![any]));
                continue;
            }
            let held: Vec<Cell> = each.iter().copied().filter(|&one| ledger.value(one) <= ledger.value(any)).collect();
            held.iter().for_each(|&one| _ = ledger.nested(any, one));
            // What the columns' counts add beyond it are the rows that lack more than one.
            let total = ledger.unstated(held.iter().map(|&one| ledger.value(one)).sum());
            ledger.sums.push((total, held));
            ledger.nested(total, any);
        }
    }
}

/// The small parts of a sum, taken together, where that is small too or leaves each only one value.
fn lumps(ledger: &mut Ledger) -> Vec<Cell> {
    let mut lumps = Vec::new();
    for (whole, parts) in ledger.sums.clone() {
        let small: Vec<Cell> = parts.into_iter().filter(|&part| ledger.any_small(&[part])).collect();
        let total: usize = small.iter().map(|&part| ledger.value(part)).sum();
        let is_telling = total < ledger.limit || total == small.len() || total == small.len() * (ledger.limit - 1);
        if small.len() > 1 && is_telling && total < ledger.value(whole) {
            let lump = ledger.unstated(total);
            ledger.sums.push((lump, small));
            lumps.push(lump);
        }
    }
    lumps
}

/// A join's unmatched rows may be a step's removed rows, and a variant's rows a subgroup's. The results do not say so,
/// but a reader may know, so equal counts are taken to be the same.
fn echoes(ledger: &mut Ledger) {
    let mut by_value: IndexMap<usize, Vec<Cell>> =
        ledger.echoes.iter().map(|&echo| (ledger.value(echo), Vec::new())).collect();
    for (cell, (_, entry)) in ledger.cells.iter().enumerate().filter(|(_, (key, _))| key.is_plain()) {
        by_value.entry(entry.value).and_modify(|cells| cells.push(cell));
    }
    for (_, cells) in by_value.into_iter().filter(|(value, _)| *value > 0) {
        ledger.sums.extend(cells.windows(2).map(|pair| (pair[0], vec![pair[1]])));
    }
}
