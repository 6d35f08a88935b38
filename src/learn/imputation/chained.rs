//! Multiple imputation by chained equations: predictive mean matching for numbers, and logistic draws for levels.
//!
//! Each model is refitted under Bayesian-bootstrap weights, which carries the uncertainty of its coefficients.

use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{indicators, mean_and_spread};
use crate::kernels::{self, Cholesky, Matrix, Random, Seed, select};
use crate::learn::Scale;
use crate::stats::regression::{self, Options};
use crate::stats::{Outcome, Status};

const DONORS: usize = 5;
/// Keeps a level that its neighbours predict perfectly from having infinite coefficients.
const PENALTY: f64 = 0.1;

/// For each feature, the values drawn for its missing rows, in row order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Imputation(Vec<Vec<f64>>);

impl Imputation {
    pub fn complete(&self, feature: usize, mut values: Vec<f64>) -> Vec<f64> {
        values
            .iter_mut()
            .filter(|value| value.is_nan())
            .zip(&self.0[feature])
            .for_each(|(value, &drawn)| *value = drawn);
        values
    }
}

/// The outcome must take part, or every association with it would shrink.
pub fn impute(
    scales: &[Scale],
    values: &[Vec<f64>],
    outcome: &Outcome,
    count: usize,
    rounds: usize,
    seed: Seed,
) -> Vec<Imputation> {
    let outcome_columns: Vec<_> = outcome_columns(outcome).into_iter().map(standardised).collect();
    let chain = |index| chain(scales, values, &outcome_columns, rounds, &mut seed.derive("imputation", index).random());
    (0..count).into_par_iter().map(chain).collect()
}

/// A time-to-event outcome enters as each cause's indicator and Nelson–Aalen cumulative hazard.
fn outcome_columns(outcome: &Outcome) -> Vec<Vec<f64>> {
    let Outcome::TimeToEvent { time, status, .. } = outcome else {
        return vec![(0..outcome.rows()).map(|row| f64::from(outcome.is_event(row))).collect()];
    };
    let mut order: Vec<usize> = (0..time.len()).collect();
    order.sort_by(|&left, &right| time[left].total_cmp(&time[right]));
    let cause_columns = |cause| {
        let (mut hazard, mut total, mut at_risk) = (vec![0.0; time.len()], 0.0, time.len());
        for tied in order.chunk_by(|&left, &right| time[left] == time[right]) {
            total += tied.iter().filter(|&&row| status[row] == cause).count() as f64 / at_risk as f64;
            tied.iter().for_each(|&row| hazard[row] = total);
            at_risk -= tied.len();
        }
        [status.iter().map(|&seen| f64::from(seen == cause)).collect(), hazard]
    };
    [Status::Event, Status::Competing]
        .into_iter()
        .filter(|cause| status.contains(cause))
        .flat_map(cause_columns)
        .collect()
}

fn standardised(mut values: Vec<f64>) -> Vec<f64> {
    let (mean, spread) = mean_and_spread(&values);
    values.iter_mut().for_each(|value| *value = (*value - mean) / spread);
    values
}

fn chain(
    scales: &[Scale],
    values: &[Vec<f64>],
    outcome: &[Vec<f64>],
    rounds: usize,
    random: &mut Random,
) -> Imputation {
    let split = |values: &Vec<f64>| (0..values.len() as u32).partition(|&row| values[row as usize].is_nan());
    let rows: Vec<(Vec<u32>, Vec<u32>)> = values.iter().map(split).collect();
    let mut start = |values: &[f64], known: &[u32]| match known.len() {
        0 => 0.0,
        count => values[known[random.random_range(0..count as u32) as usize] as usize],
    };
    let first = values
        .iter()
        .zip(&rows)
        .map(|(values, (missing, known))| missing.iter().map(|_| start(values, known)).collect());
    let mut drawn = Imputation(first.collect());
    let block = |drawn: &Imputation, feature: usize| -> Vec<Vec<f64>> {
        indicators(&scales[feature], &drawn.complete(feature, values[feature].clone()))
            .into_iter()
            .map(standardised)
            .collect()
    };
    let mut blocks: Vec<_> = (0..scales.len()).map(|feature| block(&drawn, feature)).collect();
    for _ in 0..rounds {
        for (feature, (missing, known)) in rows.iter().enumerate() {
            if missing.is_empty() || known.is_empty() {
                continue;
            }
            blocks[feature].clear();
            let columns: Vec<&Vec<f64>> = blocks.iter().flatten().chain(outcome).collect();
            let x = |rows: &[u32]| {
                Matrix::from_fn(rows.len(), columns.len(), |row, column| columns[column][rows[row] as usize])
            };
            let step = Step {
                known: x(known),
                missing: x(missing),
                values: select(&values[feature], known),
                weight: known.iter().map(|_| -libm::log(1.0 - random.random::<f64>())).collect(),
            };
            drawn.0[feature] = match scales[feature].levels() {
                None => step.matched(random),
                Some(levels) => step.levels(levels, random),
            };
            blocks[feature] = block(&drawn, feature);
        }
    }
    drawn
}

/// One feature's turn: the other columns where it is known and where it is missing.
struct Step {
    known: Matrix,
    missing: Matrix,
    values: Vec<f64>,
    weight: Vec<f64>,
}

impl Step {
    /// Each missing row takes the value of one of the known rows whose predicted mean is nearest its own.
    fn matched(&self, random: &mut Random) -> Vec<f64> {
        let means = self.least_squares(&vec![1.0; self.values.len()], &self.known);
        // A random tie-breaker, or rows with equal means would always offer the same few donors.
        let mut donors: Vec<(f64, u32, f64)> =
            means.iter().zip(&self.values).map(|(&mean, &value)| (mean, random.random(), value)).collect();
        donors.sort_by(|left, right| left.0.total_cmp(&right.0).then(left.1.cmp(&right.1)));
        let draw = |mean: f64| {
            let mut low = donors.partition_point(|donor| donor.0 < mean);
            let mut high = low;
            while high - low < DONORS.min(donors.len()) {
                let left_is_nearer =
                    high == donors.len() || (low > 0 && mean - donors[low - 1].0 <= donors[high].0 - mean);
                if left_is_nearer { low -= 1 } else { high += 1 }
            }
            let (lowest, highest) = (donors[low].0, donors[high - 1].0);
            let tied = donors.partition_point(|donor| donor.0 < lowest) as u32
                ..donors.partition_point(|donor| donor.0 <= highest) as u32;
            donors[random.random_range(tied) as usize].2
        };
        self.least_squares(&self.weight, &self.missing).into_iter().map(draw).collect()
    }

    /// The fitted means of `target`, from a weighted linear regression on the known rows.
    fn least_squares(&self, weight: &[f64], target: &Matrix) -> Vec<f64> {
        let weighted: Vec<f64> = self.values.iter().zip(weight).map(|(value, weight)| value * weight).collect();
        let mut moments = vec![kernels::sum(&weighted)];
        moments.extend((0..self.known.columns()).map(|column| kernels::dot(self.known.column(column), &weighted)));
        let solution =
            Cholesky::new(&kernels::gram(&self.known, &vec![0.0; self.known.columns()], weight)).solve(&moments);
        target.linear(solution[0], &solution[1..])
    }

    /// Draws level by level: a row that has not yet taken one takes the next with its conditional probability.
    fn levels(&self, levels: usize, random: &mut Random) -> Vec<f64> {
        let mut drawn = vec![None; self.missing.rows()];
        for level in (1..levels).rev().map(|level| level as f64) {
            let cases: Vec<bool> = self.values.iter().map(|&value| value == level).collect();
            if !cases.contains(&true) {
                continue;
            }
            if !self.values.iter().any(|&value| value < level) {
                return drawn.into_iter().map(|drawn| drawn.unwrap_or(level)).collect();
            }
            let weight: Vec<f64> = self
                .values
                .iter()
                .zip(&self.weight)
                .map(|(&value, weight)| weight * f64::from(value <= level))
                .collect();
            let fit =
                regression::logistic(&self.known, &cases, &weight, &Options { l2: PENALTY, ..Options::default() });
            for (drawn, logit) in drawn.iter_mut().zip(fit.linear_predictor(&self.missing)) {
                if drawn.is_none() && random.random::<f64>() < kernels::expit(logit) {
                    *drawn = Some(level);
                }
            }
        }
        drawn.into_iter().map(|drawn| drawn.unwrap_or(0.0)).collect()
    }
}
