//! Rows in order of time, and the censoring distribution under a set of weights.

use std::ops::Range;

use crate::kernels::select;
use crate::stats::order::{rising, ties};
use crate::stats::{Outcome, Status, Undefined};

/// The rows of positive weight, sorted once. A *position* is a place in that order.
pub struct FollowUp {
    rows: Vec<u32>,
    pub status: Vec<Status>,
    /// The positions at each distinct time.
    pub times: Vec<Range<usize>>,
    /// By position, one if it was censored before the horizon and else zero. A factor is faster than a branch.
    lost: Vec<f64>,
    all_rows: usize,
}

impl FollowUp {
    /// `None` for a binary outcome.
    pub fn new(outcome: &Outcome, weight: &[f64]) -> Option<Self> {
        let Outcome::TimeToEvent { time, status, .. } = outcome else { return None };
        let rows = rising(time, weight);
        let mut end = 0;
        let span = |tie: &[u32]| {
            end += tie.len();
            end - tie.len()..end
        };
        Some(Self {
            status: select(status, &rows),
            times: ties(&rows, time).map(span).collect(),
            lost: rows.iter().map(|&row| f64::from(outcome.is_censored(row as usize))).collect(),
            all_rows: weight.len(),
            rows,
        })
    }

    /// Values by position.
    pub fn arrange<T: Copy>(&self, values: &[T]) -> Vec<T> {
        select(values, &self.rows)
    }

    /// The Kaplan–Meier estimate of censoring, under weights that are zero wherever the first ones were.
    pub fn weigh(&self, weight: &[f64]) -> Weighed<'_> {
        let weight = self.arrange(weight);
        // First each time's chance of escaping censoring, from the last so that nothing is subtracted.
        let mut uncensored = vec![1.0; self.times.len()];
        let (mut later, mut complete) = (0.0, true);
        for (time, span) in self.times.iter().enumerate().rev() {
            let (mut censored, mut ended) = (0.0, 0.0);
            for position in span.clone() {
                censored += weight[position] * self.lost[position];
                ended += weight[position] * (1.0 - self.lost[position]);
            }
            if later > 0.0 {
                uncensored[time] = later / (later + censored);
            } else if censored > 0.0 {
                complete = false;
            }
            later += censored + ended;
        }
        let mut product = 1.0;
        for chance in &mut uncensored {
            let next = product * *chance;
            *chance = std::mem::replace(&mut product, next);
        }
        Weighed { follow_up: self, weight, uncensored, complete }
    }
}

pub struct Weighed<'a> {
    follow_up: &'a FollowUp,
    /// By position.
    pub weight: Vec<f64>,
    /// The chance of being uncensored just before each time. It is always positive.
    pub uncensored: Vec<f64>,
    /// Otherwise the last row was censored before the horizon, and the risk there is unknown.
    complete: bool,
}

impl Weighed<'_> {
    /// Each row's weight over its chance of staying uncensored, or zero if its state at the horizon is unknown.
    pub fn at_horizon(&self) -> Result<Vec<f64>, Undefined> {
        let mut weight = vec![0.0; self.follow_up.all_rows];
        self.each_known(|position, known| weight[self.follow_up.rows[position] as usize] = known)?;
        Ok(weight)
    }

    /// The Aalen–Johansen cumulative incidence at the horizon, which is the censoring-weighted share of events.
    pub fn incidence(&self) -> Result<f64, Undefined> {
        let mut sums = [0.0; 2];
        self.each_known(|position, known| {
            sums[usize::from(self.follow_up.status[position] == Status::Event)] += known
        })?;
        Undefined::NoRows.unless_ratio(sums[1], sums[0] + sums[1])
    }

    fn each_known(&self, mut visit: impl FnMut(usize, f64)) -> Result<(), Undefined> {
        if !self.complete {
            return Err(Undefined::ShortFollowUp);
        }
        let FollowUp { times, lost, .. } = self.follow_up;
        for (span, uncensored) in times.iter().zip(&self.uncensored) {
            for position in span.clone() {
                visit(position, self.weight[position] * (1.0 - lost[position]) / uncensored);
            }
        }
        Ok(())
    }
}
