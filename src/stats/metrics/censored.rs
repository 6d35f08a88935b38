//! The tallies of a time to event. Each replicate estimates its own censoring distribution.

use super::tally::{Tally, terms};
use super::{Job, Metric};
use crate::stats::survival::{Concordance, FollowUp, Slope};
use crate::stats::totals::total;

/// The sample's tally, and each replicate's.
pub fn tallies(job: &Job, cases: &[bool], follow_up: &FollowUp) -> (Tally, Vec<Tally>) {
    let Job { predictions, weight, resampling, .. } = *job;
    let ranking = job.ranking(cases);
    let concordance = (job.wants(Metric::CIndex) || job.wants(Metric::UnoC))
        .then(|| Concordance::new(follow_up, &predictions.values, weight));
    let slope = job.wants(Metric::Slope).then(|| Slope::new(follow_up, &predictions.values, &follow_up.weigh(weight)));
    let tally = |weight: &[f64]| {
        let weighed = follow_up.weigh(weight);
        let mut tally = Tally::BLANK;
        tally.sums = weighed.at_horizon().map(|known| {
            if let Some(ranking) = &ranking {
                tally.areas = ranking.areas(|entry| known[entry.row as usize]);
            }
            let mut sums = total(&known, |row| terms(cases, predictions, row));
            // Every row has a predicted risk, even one that was censored.
            [sums[5]] = total(weight, |row| [predictions.values[row]]);
            sums
        });
        if let Some(concordance) = &concordance {
            tally.concordance = concordance.of(&weighed);
        }
        if let Some(slope) = &slope {
            tally.slope = slope.as_ref().map_err(|reason| *reason).and_then(|slope| slope.of(&weighed));
        }
        tally
    };
    (tally(weight), resampling.map(|resampling| resampling.each(weight, tally)).unwrap_or_default())
}
