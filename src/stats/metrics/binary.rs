//! The tallies of a binary outcome, a batch of replicates at a time.

use std::sync::Arc;

use super::expansion::Expansion;
use super::recalibration::{Line, Recalibration, logits};
use super::tally::{Tally, terms};
use super::{Job, Metric};
use crate::stats::resampling::Batch;
use crate::stats::totals::{Totals, total};
use crate::stats::{Resampling, Undefined};

type Value = Result<f64, Undefined>;

/// The sample's tally, and each replicate's.
pub fn tallies(job: &Job, cases: &[bool]) -> (Tally, Vec<Tally>) {
    let Job { predictions, weight, resampling, .. } = *job;
    let ranking = job.ranking(cases);
    let calibrated = job.wants(Metric::Citl) || job.wants(Metric::Slope);
    let logits = logits(if calibrated { &predictions.values } else { &[] }, weight);
    let [citl, slope] = [Metric::Citl, Metric::Slope].map(|metric| {
        let model = Recalibration { cases, logits: &logits, free_slope: metric == Metric::Slope };
        let line = if job.wants(metric) { model.fit(weight, Line::CALIBRATED) } else { Err(Undefined::WrongOutcome) };
        Fit { model, line, weight }
    });
    let sample = Tally {
        sums: Ok(total(weight, |row| terms(cases, predictions, row))),
        areas: ranking.as_ref().map(|ranking| ranking.areas(|entry| entry.weight)).unwrap_or_default(),
        citl: citl.value(),
        slope: slope.value(),
        ..Tally::BLANK
    };
    let Some(resampling) = resampling else { return (sample, Vec::new()) };

    let sums = Totals::new(
        weight,
        resampling,
        #[inline(always)]
        |row| terms(cases, predictions, row),
    );
    let citl = citl.replicator(
        resampling,
        #[inline(always)]
        |expansion, row| expansion.intercept_terms(row),
    );
    let slope = slope.replicator(
        resampling,
        #[inline(always)]
        |expansion, row| expansion.slope_terms(row),
    );
    let replicates = resampling.batches(|batch| {
        let areas = ranking.as_ref().map(|ranking| ranking.batch_areas(batch)).unwrap_or_default();
        let (sums, citl, slope) = (sums.of(batch, &resampling.cluster), citl(batch), slope(batch));
        let tally = |lane: usize| Tally {
            sums: Ok(sums[lane]),
            areas: areas[lane],
            citl: citl[lane],
            slope: slope[lane],
            ..Tally::BLANK
        };
        (0..batch.replicates).map(tally).collect()
    });
    (sample, replicates)
}

struct Fit<'a> {
    model: Recalibration<'a>,
    line: Result<Line, Undefined>,
    weight: &'a [f64],
}

impl Fit<'_> {
    fn value(&self) -> Value {
        self.line.map(|line| self.model.value(line))
    }

    /// Gives the coefficient in each replicate of a batch: from the expansion, or else by a refit.
    fn replicator<const K: usize>(
        &self,
        resampling: &Resampling,
        terms: impl Fn(&Expansion, usize) -> [f64; K] + Sync + Send,
    ) -> impl Fn(&Batch) -> Vec<Value> + Sync {
        let prepared = self.line.map(|line| {
            let expansion = Arc::new(Expansion::new(&self.model, line, self.weight));
            let shared = expansion.clone();
            (
                line,
                expansion,
                Totals::new(
                    self.weight,
                    resampling,
                    #[inline(always)]
                    move |row| terms(&shared, row),
                ),
            )
        });
        move |batch| match &prepared {
            Err(reason) => vec![Err(*reason); batch.replicates],
            Ok((line, expansion, totals)) => {
                let sums = totals.of(batch, &batch.resampling.cluster);
                let refit = |lane| self.model.fit(&batch.weights(lane, self.weight), *line);
                let lines =
                    (0..batch.replicates).map(|lane| expansion.solve(&sums[lane]).map_or_else(|| refit(lane), Ok));
                lines.map(|line| line.map(|line| self.model.value(line))).collect()
            }
        }
    }
}
