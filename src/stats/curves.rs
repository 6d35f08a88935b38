//! A model's predictions at every threshold: the curves that are drawn for it.

use serde::{Deserialize, Serialize};

use super::calibration::{Bin, equal_bins};
use super::metrics::{check, tally::terms};
use super::order::{rising, ties};
use super::prevalence::known_weights;
use super::totals::total;
use super::{Outcome, Predictions, Resampling, Undefined};

const STEPS: u32 = 100;

/// A curve is empty where it is undefined.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    /// Pairs of 1 − specificity, on a fixed grid, and sensitivity.
    pub roc: Vec<[f64; 2]>,
    /// Pairs of recall, on a fixed grid, and precision.
    pub precision_recall: Vec<[f64; 2]>,
    pub calibration: Vec<Bin>,
    /// The weighted shares of true positives, false positives, false negatives and true negatives.
    pub confusion: Option<[f64; 4]>,
}

/// The result of flagging the scores at or above a threshold.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct OperatingPoint {
    pub threshold: f64,
    pub sensitivity: f64,
    pub specificity: f64,
}

pub fn curves(outcome: &Outcome, predictions: &Predictions, weight: &[f64], resampling: &Resampling) -> Curves {
    let mut curves = Curves::default();
    if check(&predictions.values, weight, false).is_err() {
        return curves;
    }
    if predictions.probabilities {
        curves.calibration = equal_bins(outcome, &predictions.values, weight, resampling);
    }
    let Ok(known) = known_weights(outcome, weight) else { return curves };
    curves.confusion = predictions.flagged.as_ref().and_then(|_| {
        let cases = outcome.cases();
        let [cells @ .., _, _] = total(&known, |row| terms(&cases, predictions, row));
        let all: f64 = cells.iter().sum();
        (all > 0.0).then(|| cells.map(|cell| cell / all))
    });
    if let Ok((steps, all)) = steps(outcome, &predictions.values, weight, &known) {
        let grid = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        curves.roc = grid.clone().map(|rate| [rate, sensitivity_at(&steps, rate * all.others) / all.cases]).collect();
        curves.precision_recall = grid.map(|recall| [recall, precision_at(&steps, recall * all.cases)]).collect();
    }
    curves
}

/// One for each distinct score, highest first. Empty unless there are both cases and other rows.
pub fn operating_points(outcome: &Outcome, scores: &[f64], weight: &[f64]) -> Vec<OperatingPoint> {
    let known = check(scores, weight, false).and_then(|()| known_weights(outcome, weight));
    let Ok((steps, all)) = known.and_then(|known| steps(outcome, scores, weight, &known)) else { return Vec::new() };
    let point = |step: &Step| OperatingPoint {
        threshold: step.threshold,
        sensitivity: step.cases / all.cases,
        specificity: (all.others - step.others) / all.others,
    };
    steps.iter().map(point).collect()
}

/// The weight at or above a threshold.
#[derive(Clone, Copy, Default)]
struct Step {
    threshold: f64,
    cases: f64,
    others: f64,
}

/// A step for each distinct score, and the last one again.
fn steps(outcome: &Outcome, scores: &[f64], weight: &[f64], known: &[f64]) -> Result<(Vec<Step>, Step), Undefined> {
    let (mut steps, mut step) = (Vec::new(), Step::default());
    for tie in ties(&rising(scores, weight), scores).rev() {
        for &row in tie {
            *(if outcome.is_event(row as usize) { &mut step.cases } else { &mut step.others }) += known[row as usize];
        }
        steps.push(Step { threshold: scores[tie[0] as usize], ..step });
    }
    Undefined::unless_both(step.cases, step.others).map(|()| (steps, step))
}

/// So that rounding in a sum cannot move a grid point to the other side of a step.
const SLACK: f64 = 1e-12;

/// The height of the ROC curve, which crosses a tie diagonally. On an upright stretch it is the top.
fn sensitivity_at(steps: &[Step], others: f64) -> f64 {
    let next = steps.partition_point(|step| step.others <= others * (1.0 + SLACK));
    let before = next.checked_sub(1).map(|index| steps[index]).unwrap_or_default();
    steps.get(next).map_or(before.cases, |after| {
        before.cases + (after.cases - before.cases) * (others - before.others).max(0.0) / (after.others - before.others)
    })
}

/// At the highest threshold that finds this much of the cases.
fn precision_at(steps: &[Step], cases: f64) -> f64 {
    let step = steps[steps.partition_point(|step| step.cases == 0.0 || step.cases < cases * (1.0 - SLACK))];
    step.cases / (step.cases + step.others)
}
