//! Cuts through a ranking by risk, each as the cases and non-cases at or above it. A threshold, the edge of a bin and a
//! point of a curve are all cuts.

use indexmap::IndexMap;

use super::censor::{Censor, Change};
use super::key::{Dimension, Key};
use super::ledger::{Group, Ledger, Rank};
use super::reader::Cell;

/// A cut is named by its counts, so that a threshold on the edge of a bin is one with that edge.
fn keys(group: &Key, cut: [usize; 2]) -> [Key; 2] {
    [true, false].map(|event| group.and(Dimension::Other(format!("cut {cut:?}")), "").and(Dimension::Event, event))
}

fn enter(ledger: &mut Ledger, group: &Key, cut: [usize; 2]) -> [Cell; 2] {
    let keys = keys(group, cut);
    [0, 1].map(|class| ledger.enter(&keys[class], cut[class], Rank::Unstated))
}

/// Relates each threshold and each run of bins to its cut.
pub fn relate(ledger: &mut Ledger) {
    let mut runs: IndexMap<(Key, Dimension), Vec<[Cell; 2]>> = IndexMap::new();
    for key in ledger.cells.keys().filter(|key| key.level(&Dimension::Event).is_none()) {
        for dimension in key.dimensions() {
            let is_flag = matches!(dimension, Dimension::Flagged(_)) && key.level(dimension) == Some("true");
            if is_flag || matches!(dimension, Dimension::Bin(_)) {
                let classes = ledger.find_group(key).and_then(|group| group.classes);
                runs.entry((key.without(dimension), dimension.clone())).or_default().extend(classes);
            }
        }
    }
    for ((key, dimension), bins) in runs {
        let Some(all) = ledger.find_group(&key).and_then(|group| group.classes) else { continue };
        for edge in 0..bins.len() {
            let [below, above] = [&bins[..edge], &bins[edge..]]
                .map(|bins| [0, 1].map(|class| bins.iter().map(|bin| bin[class]).collect::<Vec<_>>()));
            let total = |cells: &[Cell]| cells.iter().map(|&cell| ledger.value(cell)).sum::<usize>();
            let from_top = [0, 1].map(|class| total(&above[class]));
            // Where a table leaves bins out, the reader may have to count from the other end.
            let from_bottom = [0, 1].map(|class| ledger.value(all[class]).saturating_sub(total(&below[class])));
            let cut = enter(ledger, &key, from_top);
            ledger.sums.extend(cut.into_iter().zip(above));
            if matches!(dimension, Dimension::Bin(_)) {
                let cut = enter(ledger, &key, from_bottom);
                ledger.sums.extend([0, 1].map(|class| (all[class], [&below[class][..], &[cut[class]]].concat())));
            }
        }
    }
}

/// The points of one curve. The difference of two counts the people between them, so it may not be small.
pub struct Cuts {
    group: Key,
    pub all: [usize; 2],
    shown: Vec<[usize; 2]>,
}

impl Cuts {
    /// With both ends, unless the group's own counts are withheld.
    pub fn new(group: &Group, censor: &Censor) -> Option<Self> {
        let all = group.classes?.map(|class| censor.value(class));
        censor.allows(&group.cells()).then(|| Self { group: group.key.clone(), all, shown: vec![all, [0, 0]] })
    }

    pub fn admits(&mut self, cut: [usize; 2], censor: &mut Censor) -> bool {
        let is_near = |own: &[usize; 2]| own.iter().zip(cut).any(|(own, count)| censor.is_small(own.abs_diff(count)));
        let entered: Vec<Cell> = keys(&self.group, cut).iter().filter_map(|key| censor.find(key)).collect();
        let is_safe = !self.shown.iter().any(is_near) && censor.allows(&entered);
        if is_safe {
            self.shown.push(cut)
        } else {
            censor.note(Change::Thinned)
        }
        is_safe
    }
}
