//! The headline metrics and their curves.

use indexmap::IndexMap;

use super::censor::{Censor, Change, Verdict};
use super::cuts::Cuts;
use super::key::{Dimension, Key};
use super::ledger::{Group, Rank, implied_by};
use super::reader::Cell;
use crate::results::{CalibrationBin, Confusion, Curves, Estimate, Results};

pub fn visit(results: &mut Results, censor: &mut Censor) {
    for (partition, scenarios) in &mut results.performance {
        let Some(group) = censor.find_group(&Key::partition(partition)) else { continue };
        // `cv` is never reported beside another partition, and is no name that a reader knows.
        let within = if partition == "cv" { String::new() } else { format!(" in “{partition}”") };
        for (scenario, models) in scenarios {
            for (model, metrics) in models {
                let curves = &mut results.curves[partition][scenario][model];
                censor.visit(format!("the performance of the models{within}"), Rank::Headline);
                headline(metrics, curves, &group, &format!("{scenario}.{model}"), censor);
                censor.visit(format!("the curves of the models{within}"), Rank::Analysis);
                calibration(&mut curves.calibration, &group, censor);
                if censor.is_settled() {
                    ranking(curves, &group, censor);
                }
            }
        }
    }
}

/// The cells of a confusion matrix, from a specificity and a sensitivity. A class with no rows needs no rate.
pub fn confusion(group: &Group, model: &str, rates: [Option<f64>; 2], censor: &mut Censor) -> [Option<[Cell; 2]>; 2] {
    [false, true].map(|event| {
        let is_empty = censor.value(group.classes?[usize::from(!event)]) == 0;
        let rate = rates[usize::from(event)].or((is_empty && rates != [None; 2]).then_some(0.0))?;
        censor.flagged(group, model, event, rate)
    })
}

fn headline(
    metrics: &mut IndexMap<String, Estimate>,
    curves: &mut Curves,
    group: &Group,
    model: &str,
    censor: &mut Censor,
) {
    let rates = ["specificity", "sensitivity"].map(|metric| metrics.get(metric)?.estimate);
    let flagged = confusion(group, model, rates, censor);
    for (metric, estimate) in metrics {
        let verdict = censor.metric(metric, group, flagged);
        censor.estimate(estimate, verdict);
    }
    let verdict = censor.metric("accuracy", group, flagged);
    curves.confusion.take_if(|matrix| censor.figure(Some(matrix.true_positive), verdict).is_none());
    if let Some(Confusion { true_positive, false_positive, false_negative, true_negative }) = &mut curves.confusion {
        censor.round([true_positive, false_positive, false_negative, true_negative], verdict);
    }
}

/// Bins of risk. They are named by their counts, so that the same bins in two places get the same decisions.
pub fn binning(counts: &[(Option<usize>, Option<usize>)]) -> Dimension {
    Dimension::Bin(format!("{counts:?}"))
}

fn calibration(bins: &mut Vec<CalibrationBin>, whole: &Group, censor: &mut Censor) {
    let binning = binning(&bins.iter().map(|bin| (bin.n, bin.events)).collect::<Vec<_>>());
    let mut position = 0;
    bins.retain_mut(|bin| {
        let group = censor.group(&whole.key.and(binning.clone(), position), bin.n.unwrap_or(0), bin.events);
        position += 1;
        group.classes.inspect(|&[events, _]| censor.count(&mut bin.events, events));
        let verdict = censor.rate(&group.cells()).max(censor.of_uncounted());
        censor.estimate(&mut bin.observed, verdict);
        // Bins of equal size tell the size of the whole.
        !censor.refuses(&[group.n, whole.n], Change::Counts)
    });
}

fn ranking(curves: &mut Curves, group: &Group, censor: &mut Censor) {
    let Some((mut roc, mut precision)) = Cuts::new(group, censor).zip(Cuts::new(group, censor)) else {
        if !curves.roc.is_empty() {
            censor.note(Change::Figures);
        }
        (curves.roc, curves.precision_recall) = Default::default();
        return;
    };
    let [cases, others] = roc.all;
    // The other axis is a fixed grid, which tells of nobody.
    curves.roc.retain(|&[_, sensitivity]| roc.admits([implied_by(sensitivity, cases), 0], censor));
    if curves.roc.first().is_some_and(|first| first[0] > 0.0) {
        curves.roc.insert(0, [0.0, 0.0]);
    }
    curves.precision_recall.retain(|&[recall, value]| {
        let found = (recall * cases as f64 - 1e-9).ceil().max(1.0);
        let alarms = (found / value - found).round() as usize;
        precision.admits([found as usize, alarms.min(others)], censor)
    });
    let verdict = censor.at_horizon(Verdict::Show);
    censor.round(curves.roc.iter_mut().chain(&mut curves.precision_recall).flatten(), verdict);
}
