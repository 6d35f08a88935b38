//! Calibration in groups of rows.

use serde::{Deserialize, Serialize};

use crate::kernels::select;
use crate::stats::metrics::check;
use crate::stats::order::{rising, ties};
use crate::stats::survival::FollowUp;
use crate::stats::totals::{Totals, total};
use crate::stats::{Estimate, Outcome, Resampling, Undefined};

const MOST_GROUPS: usize = 10;
const ROWS_A_GROUP: usize = 20;

/// Rows of similar predicted risk. Those of zero weight are not counted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub n: usize,
    pub events: usize,
    /// The weighted mean risk.
    pub predicted: f64,
    /// The weighted share of cases, or the group's cumulative incidence at the horizon.
    pub observed: Estimate,
}

/// Up to ten groups with equal numbers of rows, as far as that can be without splitting ties.
pub fn equal_bins(outcome: &Outcome, risks: &[f64], weight: &[f64], resampling: &Resampling) -> Vec<Bin> {
    if check(risks, weight, true).is_err() {
        return Vec::new();
    }
    let sorted = rising(risks, weight);
    let count = (sorted.len() / ROWS_A_GROUP).clamp(1, MOST_GROUPS);
    let (mut groups, mut before) = (vec![Vec::new(); count], 0);
    for tie in ties(&sorted, risks) {
        // A tie goes where its middle falls.
        groups[(2 * before + tie.len()) * count / (2 * sorted.len())].extend(tie);
        before += tie.len();
    }
    // What a long tie leaves of a group joins its neighbour.
    let mut merged: Vec<Vec<u32>> = Vec::new();
    for group in groups.into_iter().filter(|group| !group.is_empty()) {
        match merged.last_mut() {
            Some(last) if last.len().min(group.len()) < ROWS_A_GROUP / 2 => last.extend(group),
            _ => merged.push(group),
        }
    }
    bins(merged, outcome, risks, weight, resampling)
}

/// The groups of risk of this width that hold at least `min_rows` rows, each with its lower and upper edge.
/// A group is closed on the left, and the last also holds a risk of one.
pub fn fixed_bins(
    outcome: &Outcome,
    risks: &[f64],
    weight: &[f64],
    resampling: &Resampling,
    width: f64,
    min_rows: usize,
) -> Vec<([f64; 2], Bin)> {
    if check(risks, weight, true).is_err() || width.is_nan() || width <= 0.0 {
        return Vec::new();
    }
    // In binary, 0.3 / 0.1 falls just short of 3.
    let last = (1.0 / width - 1e-9).ceil() - 1.0;
    let index = |row: u32| (risks[row as usize] / width + 1e-9).floor().min(last);
    let edge = |index: f64| ((index * width * 1e12).round() / 1e12).min(1.0);
    let sorted = rising(risks, weight);
    let groups = sorted.chunk_by(|&left, &right| index(left) == index(right)).filter(|group| group.len() >= min_rows);
    let (edges, groups): (Vec<_>, _) =
        groups.map(|group| ([edge(index(group[0])), edge(index(group[0]) + 1.0)], group.to_vec())).unzip();
    edges.into_iter().zip(bins(groups, outcome, risks, weight, resampling)).collect()
}

fn bins(
    mut groups: Vec<Vec<u32>>,
    outcome: &Outcome,
    risks: &[f64],
    weight: &[f64],
    resampling: &Resampling,
) -> Vec<Bin> {
    groups.iter_mut().for_each(|rows| rows.sort_unstable());
    let parts: Vec<_> = groups.iter().map(|rows| (outcome.select(rows), select(weight, rows))).collect();
    let follow_ups: Option<Vec<_>> = parts.iter().map(|(outcome, weight)| FollowUp::new(outcome, weight)).collect();
    let or_nan = |share: Result<f64, Undefined>| share.unwrap_or(f64::NAN);
    let draws = if let Some(follow_ups) = follow_ups {
        let incidences = |weight: &[f64]| -> Vec<_> {
            follow_ups
                .iter()
                .zip(&groups)
                .map(|(follow_up, rows)| follow_up.weigh(&select(weight, rows)).incidence())
                .collect()
        };
        let replicates = resampling.each(weight, |weight| incidences(weight).into_iter().map(or_nan).collect());
        resampling.collect(incidences(weight), &replicates)
    } else {
        let share = |[cases, all]: [f64; 2]| Undefined::NoRows.unless_ratio(cases, all);
        let terms = |outcome: &Outcome, row| [f64::from(u8::from(outcome.is_event(row))), 1.0];
        let domains: Vec<_> = groups.iter().map(|rows| resampling.select(rows)).collect();
        let totals: Vec<_> = (parts.iter().zip(&domains))
            .map(|((outcome, weight), domain)| Totals::new(weight, domain, move |row| terms(outcome, row)))
            .collect();
        let replicates = resampling.batches(|batch| {
            let sums: Vec<_> =
                totals.iter().zip(&domains).map(|(totals, domain)| totals.of(batch, &domain.cluster)).collect();
            (0..batch.replicates).map(|lane| sums.iter().map(|sums| or_nan(share(sums[lane]))).collect()).collect()
        });
        resampling
            .collect(parts.iter().map(|(outcome, weight)| share(total(weight, |row| terms(outcome, row)))), &replicates)
    };
    let bin = |index: usize| {
        let (rows, (outcome, weight)) = (&groups[index], &parts[index]);
        let [risk, all] = total(weight, |row| [risks[rows[row] as usize], 1.0]);
        let observed = draws[index].summary().within([0.0, 1.0]);
        Bin { n: rows.len(), events: outcome.events(), predicted: risk / all, observed }
    };
    (0..groups.len()).map(bin).collect()
}
