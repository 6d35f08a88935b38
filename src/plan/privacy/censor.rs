//! Taking figures out of one place in the results, and saying so.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

use indexmap::IndexMap;

use super::ledger::{Group, Ledger, Rank};
use super::reader::Cell;
use crate::results::{Count, Estimate};
use crate::words::rounded;

pub const REASON: &str = "withheld, as it would tell a small count";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Counts,
    Figures,
    Rounded,
    Thinned,
    Renamed,
    Moved,
}

/// What becomes of a figure, from the mildest to the strictest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Show,
    /// To this many decimals, or to three significant digits if that keeps more.
    Round(i32),
    Withhold,
}

pub struct Censor {
    ledger: Ledger,
    /// For each partition, the rows that were censored before the horizon.
    pub censored: Vec<usize>,
    place: String,
    changes: IndexMap<String, BTreeSet<Change>>,
}

impl Deref for Censor {
    type Target = Ledger;

    fn deref(&self) -> &Ledger {
        &self.ledger
    }
}

impl DerefMut for Censor {
    fn deref_mut(&mut self) -> &mut Ledger {
        &mut self.ledger
    }
}

impl Censor {
    pub fn new(limit: usize) -> Self {
        Self { ledger: Ledger::new(limit), censored: Vec::new(), place: String::new(), changes: IndexMap::new() }
    }

    pub fn visit(&mut self, place: impl Into<String>, rank: Rank) {
        (self.place, self.rank) = (place.into(), rank);
    }

    pub fn note(&mut self, change: Change) {
        self.changes.entry(self.place.clone()).or_default().insert(change);
    }

    /// Whether what tells these counts must go.
    pub fn refuses(&mut self, cells: &[Cell], change: Change) -> bool {
        let refuses = !self.allows(cells);
        if refuses {
            self.note(change);
        }
        refuses
    }

    pub fn count(&mut self, count: &mut Count, cell: Cell) {
        count.take_if(|_| self.refuses(&[cell], Change::Counts));
    }

    /// A ratio at full precision tells both its counts.
    pub fn rate(&self, cells: &[Cell]) -> Verdict {
        if self.allows(cells) { Verdict::Show } else { Verdict::Withhold }
    }

    /// A statistic such as an AUC tells of its group's size only in its last digits.
    pub fn statistic(&self, cells: &[Cell], decimals: i32) -> Verdict {
        match self.allows(cells) {
            true => Verdict::Show,
            false if self.any_small(cells) => Verdict::Withhold,
            false => Verdict::Round(decimals),
        }
    }

    /// For a figure that allows for censoring. Its last digits tell of the few rows whose weight went to others.
    pub fn at_horizon(&self, verdict: Verdict) -> Verdict {
        verdict.max(self.of_censored(self.censored.iter().copied()))
    }

    /// For such a figure of groups with these counts of censored rows.
    pub fn of_censored(&self, mut counts: impl Iterator<Item = usize>) -> Verdict {
        if counts.any(|count| self.is_small(count)) { Verdict::Round(3) } else { Verdict::Show }
    }

    /// For such a figure of a part of a partition whose censored rows are not counted, and so may be few.
    pub fn of_uncounted(&self) -> Verdict {
        if self.censored.iter().any(|&count| count > 0) { Verdict::Round(3) } else { Verdict::Show }
    }

    /// `flagged` holds the non-cases and then the cases that the model gets right and wrong.
    pub fn metric(&self, metric: &str, group: &Group, flagged: [Option<[Cell; 2]>; 2]) -> Verdict {
        let with = |classes: &[Option<[Cell; 2]>]| match classes.iter().copied().collect::<Option<Vec<_>>>() {
            Some(cells) => self.rate(cells.as_flattened()),
            None if self.is_settled() => Verdict::Withhold,
            None => Verdict::Show,
        };
        self.at_horizon(match metric {
            "specificity" => with(&flagged[..1]),
            "sensitivity" => with(&flagged[1..]),
            "ppv" | "npv" | "accuracy" | "f1" | "mcc" => with(&flagged),
            "auc" | "average_precision" | "brier" | "slope" | "c_index" | "uno_c" | "mean_error" => {
                self.statistic(&group.cells(), 3)
            }
            _ => self.rate(&group.cells()),
        })
    }

    pub fn figure(&mut self, figure: Option<f64>, verdict: Verdict) -> Option<f64> {
        let value = figure?;
        match verdict {
            Verdict::Show => return figure,
            Verdict::Round(_) => self.note(Change::Rounded),
            Verdict::Withhold => self.note(Change::Figures),
        }
        let Verdict::Round(decimals) = verdict else { return None };
        let is_slight = value.abs() < 10f64.powi(2 - decimals);
        if is_slight { Some(rounded(value, 3)) } else { format!("{value:.*}", decimals as usize).parse().ok() }
    }

    /// For figures that are shown or rounded, and never withheld.
    pub fn round<'a>(&mut self, figures: impl IntoIterator<Item = &'a mut f64>, verdict: Verdict) {
        for figure in figures {
            *figure = self.figure(Some(*figure), verdict).unwrap_or(f64::NAN);
        }
    }

    pub fn estimate(&mut self, estimate: &mut Estimate, verdict: Verdict) {
        if verdict == Verdict::Withhold && estimate.estimate.is_some() {
            estimate.reason = Some(REASON.to_owned());
        }
        for figure in [&mut estimate.estimate, &mut estimate.se, &mut estimate.lower, &mut estimate.upper] {
            *figure = self.figure(*figure, verdict);
        }
    }

    pub fn has_rounded(&self) -> bool {
        self.changes.values().any(|changes| changes.contains(&Change::Rounded))
    }

    /// A sentence for each place that changed.
    pub fn sentences(&self) -> Vec<String> {
        let words = |change: &Change| match change {
            Change::Counts => "counts that are small, or would tell a small one, are withheld",
            Change::Figures => "figures that would tell a withheld count are withheld",
            Change::Rounded => "figures whose last digits would tell a withheld count are rounded",
            Change::Thinned => "curves leave out points that lie only a few participants apart",
            Change::Renamed => "levels that few participants have are not named",
            Change::Moved => "what describes a few participants is written to the private folder alone",
        };
        let sentence = |(place, changes): (&String, &BTreeSet<Change>)| {
            format!("In {place}, {}.", changes.iter().map(words).collect::<Vec<_>>().join("; "))
        };
        self.changes.iter().map(sentence).collect()
    }
}
