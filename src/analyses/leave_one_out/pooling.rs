//! Which centres are pooled, and their pooled rows.
//!
//! A centre's weight comes from its own standard error, and a handful of events can make that far too small: with none,
//! the Brier score is low and hardly varies. To leave centres out for the events that they had would raise the pooled
//! O:E ratio, so they are chosen by the events that their size leads one to expect.

use crate::analyses::shared::Fields;
use crate::results::Row;
use crate::stats::{self, Estimate, Metric};

/// A small centre often has a sensitivity of one, and leaving it out would bias a pooled value.
pub const METRICS: [Metric; 7] =
    [Metric::Auc, Metric::CIndex, Metric::UnoC, Metric::Brier, Metric::Citl, Metric::Slope, Metric::OeRatio];

/// These compare the cases with the others, so choosing centres by their number of cases does not bias them.
const CONTRASTS: [Metric; 4] = [Metric::Auc, Metric::CIndex, Metric::UnoC, Metric::Slope];

const LEAST_EXPECTED: usize = 10;
const LEAST_CONTRASTED: usize = 5;
/// So many make up for a small size, but only in a contrast: the small centres that reach it are those of highest risk.
const AMPLE: usize = 2 * LEAST_EXPECTED;

#[derive(Clone, Copy)]
pub struct Size {
    pub rows: usize,
    pub events: usize,
}

impl Size {
    /// Its events, or its non-events if they are fewer.
    fn fewer(self) -> usize {
        self.events.min(self.rows - self.events)
    }

    fn suffices(self, metric: Metric, whole: Self) -> bool {
        let is_large = self.rows * whole.fewer() >= LEAST_EXPECTED * whole.rows;
        match CONTRASTS.contains(&metric) {
            true => self.fewer() >= if is_large { LEAST_CONTRASTED } else { AMPLE },
            false => is_large,
        }
    }
}

pub fn pool(row: Row, metric: Metric, centres: &[(Size, Estimate)]) -> Row {
    let total = |count: fn(&Size) -> usize| centres.iter().map(|(size, _)| count(size)).sum();
    let whole = Size { rows: total(|size| size.rows), events: total(|size| size.events) };
    let large = centres.iter().filter(|(size, _)| size.suffices(metric, whole));
    let (used, pooled) = stats::pool_metric(metric, &large.map(|(_, estimate)| estimate.clone()).collect::<Vec<_>>());
    let all = centres.len();
    let gaps = (used < all)
        .then(|| format!("{} of {all} groups are too small or have no interval, and are left out", all - used));
    let mean = pooled.as_ref().map_or_else(|&reason| reason.into(), |pooled| pooled.mean.clone());
    let pooled = pooled.ok();
    (row.metric(metric).estimate(Estimate { reason: gaps.or(mean.reason.clone()), ..mean }).with("groups", used))
        .with("prediction_lower", pooled.as_ref().map(|pooled| pooled.prediction[0]))
        .with("prediction_upper", pooled.as_ref().map(|pooled| pooled.prediction[1]))
        .with("tau_squared", pooled.as_ref().map(|pooled| pooled.tau_squared))
        .with("i_squared", pooled.as_ref().map(|pooled| pooled.i_squared))
}

pub fn words() -> String {
    format!(
        "We pooled the groups by random-effects meta-analysis, with restricted maximum likelihood and Hartung–Knapp \
         intervals. A group took part if its estimate had an interval, and if it was large enough to expect \
         {LEAST_EXPECTED} events and as many non-events at the frequency of all the groups together. For \
         discrimination and the calibration slope it also had to have {LEAST_CONTRASTED} of each, and a smaller group \
         took part if it had {AMPLE} of each. Measures between 0 and 1 were pooled as logits, and the O:E ratio as its \
         logarithm. The 95% prediction interval is for the true performance in a new group."
    )
}
