//! The areas under the ROC and precision–recall curves, from one sort.

use crate::kernels::dispatch;
use crate::stats::lanes::{Lanes, WIDTH};
use crate::stats::order::{rising, ties};
use crate::stats::resampling::Batch;

const AHEAD: usize = 512;

/// The rows of positive weight, highest score first.
pub struct Ranking(Vec<Entry>);

pub struct Entry {
    pub weight: f64,
    pub row: u32,
    /// Copied here, so that a pass reads the entries in order and little else.
    cluster: u32,
    case: bool,
    ends_tie: bool,
}

/// Each lacks its denominator.
#[derive(Debug, Clone, Copy, Default)]
pub struct Areas {
    /// The weight of the pairs that a case wins, with half for a tie.
    pub concordant: f64,
    /// The sum of each case's weight times the precision at its score.
    pub precision: f64,
}

impl Ranking {
    pub fn new(cases: &[bool], scores: &[f64], weight: &[f64], cluster: Option<&[u32]>) -> Self {
        let sorted = rising(scores, weight);
        let mut entries = Vec::with_capacity(sorted.len());
        for tie in ties(&sorted, scores).rev() {
            entries.extend(tie.iter().map(|&row| Entry {
                weight: weight[row as usize],
                row,
                cluster: cluster.map_or(0, |cluster| cluster[row as usize]),
                case: cases[row as usize],
                ends_tie: Some(&row) == tie.last(),
            }));
        }
        Self(entries)
    }

    pub fn areas(&self, weight_of: impl Fn(&Entry) -> f64) -> Areas {
        self.pass(weight_of, |_, weight| Lanes([weight]))[0]
    }

    /// In each replicate, under the weights that the ranking was made with.
    pub fn batch_areas(&self, batch: &Batch) -> [Areas; WIDTH] {
        dispatch!(|_| self.pass(
            |entry| batch.times(entry.cluster),
            #[inline(always)]
            |entry, times| batch.scaled(entry.cluster, times) * entry.weight
        ))
    }

    /// `fetch` reads at random. It has a short loop of its own, in which its cache misses overlap.
    #[inline(always)]
    fn pass<T: Copy + Default, const N: usize>(
        &self,
        fetch: impl Fn(&Entry) -> T,
        weigh: impl Fn(&Entry, T) -> Lanes<N>,
    ) -> [Areas; N] {
        let mut fetched = [T::default(); AHEAD];
        let [mut concordant, mut precision, mut cases, mut others, mut tied_cases, mut tied_others] = [Lanes::ZERO; 6];
        for entries in self.0.chunks(AHEAD) {
            entries.iter().zip(&mut fetched).for_each(|(entry, slot)| *slot = fetch(entry));
            for (entry, &fetched) in entries.iter().zip(&fetched) {
                // Multiplying by zero or one is faster than a branch that cannot be predicted.
                let (weight, case) = (weigh(entry, fetched), f64::from(u8::from(entry.case)));
                tied_cases += weight * case;
                tied_others += weight * (1.0 - case);
                if entry.ends_tie {
                    concordant += tied_others * (cases + tied_cases * 0.5);
                    cases += tied_cases;
                    others += tied_others;
                    precision += tied_cases * cases / (cases + others + f64::MIN_POSITIVE);
                    (tied_cases, tied_others) = (Lanes::ZERO, Lanes::ZERO);
                }
            }
        }
        std::array::from_fn(|lane| Areas { concordant: concordant.0[lane], precision: precision.0[lane] })
    }
}
