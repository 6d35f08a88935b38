//! The areas under the ROC and precision–recall curves, from one sort.

use crate::stats::lanes::Lanes;
use crate::stats::order::{rising, ties};

/// The rows of positive weight, highest score first.
pub struct Ranking(Vec<Entry>);

pub struct Entry {
    pub weight: f64,
    pub row: u32,
    /// Copied here, so that a pass reads the entries in order and little else.
    pub cluster: u32,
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

    #[inline(always)]
    pub fn areas<const N: usize>(&self, weight_of: impl Fn(&Entry) -> Lanes<N>) -> [Areas; N] {
        let [mut concordant, mut precision, mut cases, mut others, mut tied_cases, mut tied_others] = [Lanes::ZERO; 6];
        for entry in &self.0 {
            // Multiplying by zero or one is faster than a branch that cannot be predicted.
            let (weight, case) = (weight_of(entry), f64::from(u8::from(entry.case)));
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
        std::array::from_fn(|lane| Areas { concordant: concordant.0[lane], precision: precision.0[lane] })
    }
}
