//! Adam over shuffled batches. A batch's loss is its weighted log loss plus the penalty, over its total weight.

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::Mlp;
use super::network::{Network, Workspace};
use crate::kernels::product::ROWS;
use crate::kernels::{Aligned, Seed, aligned_zeros, dispatch, every_row};
use crate::learn::Training;

/// Rows times parameters below which a share of a batch is not worth a thread.
const GRAIN: usize = 1 << 20;

/// One thread's share of a batch. Their number follows from the network's size alone, and so do the bits.
struct Shard {
    space: Workspace,
    probabilities: Vec<f64>,
    errors: Vec<f32>,
    gradient: Aligned,
    weight: f64,
}

/// Glorot's uniform start.
pub fn start(network: &Network, seed: Seed) -> Aligned {
    let (mut parameters, mut random) = (aligned_zeros(network.size()), seed.derive("weights", 0).random());
    for place in network.places() {
        parameters[place.index] = (2.0 * random.random::<f32>() - 1.0) * (6.0 / place.fan as f32).sqrt();
    }
    parameters
}

pub fn train(settings: &Mlp, network: &Network, data: &Training, mut parameters: Aligned) -> Aligned {
    let (mut adam, mut random) = (Adam::new(network.size(), settings.rate), data.seed.derive("order", 0).random());
    network.places().filter(|place| !place.is_bias).for_each(|place| adam.penalty[place.index] = settings.l2 as f32);
    // Each row ends with its outcome and weight, so that drawing it touches one place in memory.
    let width = data.x.columns() + 2;
    let mut rows = aligned_zeros(data.x.rows() * width);
    data.x.write_rows(0, 1.0, width, &mut rows);
    for (row, (&case, &weight)) in rows.chunks_exact_mut(width).zip(data.cases().iter().zip(data.weight)) {
        row[width - 2..].copy_from_slice(&[f32::from(case), weight as f32]);
    }
    let batch = settings.batch.min(data.x.rows());
    let count = 1 << (batch * network.size() / GRAIN).min(batch / 32).clamp(1, 16).ilog2();
    let share = batch.div_ceil(count).next_multiple_of(ROWS);
    let mut shards: Vec<_> = (0..count).map(|_| Shard::new(network, share)).collect();
    let mut order = every_row(data.x.rows());
    let mut epoch = || {
        order.shuffle(&mut random);
        for batch in order.chunks(batch) {
            let shards = &mut shards[..batch.len().div_ceil(share)];
            let work =
                |(shard, chosen): (&mut Shard, &[u32])| shard.differentiate(network, &parameters, &rows, width, chosen);
            shards.par_iter_mut().zip(batch.par_chunks(share)).for_each(work);
            let (first, others) = shards.split_first_mut().expect("a batch has a row");
            others.iter().for_each(|other| first.absorb(other));
            adam.step(&mut parameters, &first.gradient, first.weight);
        }
    };
    // From within the pool, handing out a shard takes no system call.
    rayon::scope(|_| (0..settings.epochs).for_each(|_| epoch()));
    parameters
}

impl Shard {
    fn new(network: &Network, rows: usize) -> Self {
        let (space, gradient) = (Workspace::new(network, rows), aligned_zeros(network.size()));
        Self { space, probabilities: vec![0.0; rows], errors: vec![0.0; rows], gradient, weight: 0.0 }
    }

    fn differentiate(&mut self, network: &Network, parameters: &[f32], rows: &[f32], width: usize, chosen: &[u32]) {
        let row = |&index: &u32| rows[index as usize * width..][..width].split_at(width - 2);
        for (input, index) in self.space.inputs().chunks_exact_mut(network.input_stride()).zip(chosen) {
            input[..width - 2].copy_from_slice(row(index).0);
        }
        network.forward(parameters, &mut self.space, &mut self.probabilities[..chosen.len()]);
        let errors = &mut self.errors[..chosen.len().next_multiple_of(ROWS)];
        errors[chosen.len()..].fill(0.0);
        let mut total = 0.0;
        for ((error, probability), index) in errors.iter_mut().zip(&self.probabilities).zip(chosen) {
            let (case, weight) = (row(index).1[0], row(index).1[1]);
            *error = flushed((probability - f64::from(case)) as f32, 1e-12) * weight;
            total += f64::from(weight);
        }
        self.weight = total;
        network.backward(parameters, &mut self.space, errors, &mut self.gradient);
    }

    fn absorb(&mut self, other: &Shard) {
        self.weight += other.weight;
        let (totals, parts) = (&mut self.gradient[..], &other.gradient[..]);
        dispatch!(|_| for (total, part) in totals.iter_mut().zip(parts) {
            *total += part;
        })
    }
}

/// Zero for a negligible number. Left to decay, it would become subnormal, which many processors
/// handle a hundred times more slowly; and their own switch for that differs between them.
#[inline(always)]
fn flushed(value: f32, floor: f32) -> f32 {
    if value.abs() < floor { 0.0 } else { value }
}

struct Adam {
    rate: f64,
    penalty: Aligned,
    mean: Aligned,
    square: Aligned,
    /// How much of the two averages is still their start at zero.
    start: (f64, f64),
}

impl Adam {
    fn new(size: usize, rate: f64) -> Self {
        let [penalty, mean, square] = [size; 3].map(aligned_zeros);
        Self { rate, penalty, mean, square, start: (1.0, 1.0) }
    }

    fn step(&mut self, parameters: &mut [f32], gradient: &[f32], weight: f64) {
        self.start = ((self.start.0 * 0.9).max(1e-30), (self.start.1 * 0.999).max(1e-30));
        let rate = (self.rate * (1.0 - self.start.1).sqrt() / (1.0 - self.start.0)) as f32;
        let share = weight.max(1e-30).recip() as f32;
        let averages = self.mean.iter_mut().zip(self.square.iter_mut());
        let all = parameters.iter_mut().zip(gradient.iter().zip(self.penalty.iter())).zip(averages);
        dispatch!(|_| for ((parameter, (&slope, &penalty)), (mean, square)) in all {
            let slope = flushed(penalty.mul_add(*parameter, slope) * share, 1e-16);
            *mean = flushed(mean.mul_add(0.9, 0.1 * slope), 1e-20);
            *square = flushed(square.mul_add(0.999, 0.001 * slope * slope), 1e-36);
            *parameter = flushed(*parameter - rate * *mean / (square.sqrt() + 1e-8), 1e-12);
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::Perceptron;
    use super::*;
    use crate::kernels::Matrix;
    use crate::learn::Fitted;
    use crate::stats::Outcome;

    /// With one start and one batch, chance plays no part. `tests/expected/learners/scikit.py` makes the same fit.
    #[test]
    fn follows_scikit_learn_from_the_same_start() {
        let x = Matrix::from_fn(301, 5, |row, column| libm::sin(((row + 1) * (column + 2)) as f64));
        let outcome = Outcome::Binary((0..301).map(|row| x[(row, 0)] * x[(row, 1)] + x[(row, 2)] > 0.3).collect());
        let weight: Vec<f64> = (0..301).map(|row| 0.5 + f64::from(row % 3)).collect();
        let data = Training { x: &x, outcome: &outcome, weight: &weight, person: None, seed: Seed(1) };
        let settings = Mlp { layers: vec![100, 70, 9], l2: 0.5, rate: 0.002, epochs: 12, batch: 301 };
        let network = Network::new(5, &settings.layers);
        let mut start = aligned_zeros(network.size());
        for (count, place) in network.places().enumerate() {
            start[place.index] = 0.2 * libm::sin((count * count) as f64) as f32;
        }
        let parameters = train(&settings, &network, &data, start);
        let weights = network.places().map(|place| parameters[place.index]).collect();
        let scores = Perceptron { layers: settings.layers, weights }.scores(&x);
        let expected: serde_json::Value = serde_json::from_str(include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/expected/learners/scikit.json"
        )))
        .unwrap();
        for (score, expected) in scores.iter().zip(expected["mlp"].as_array().unwrap()) {
            assert!((score - expected.as_f64().unwrap()).abs() < 1e-5, "{score} is not {expected}");
        }
    }
}
