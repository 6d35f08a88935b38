//! Drawing the rows of an explanation, and computing it.

use std::convert::Infallible;

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::{Failure, Inputs, Ref, Task};
use crate::kernels::{Seed, every_row, select};
use crate::learn::{Feature, Frame, View};
use crate::stats::shap::{self, Attribution};
use crate::tasks::{Chosen, Predictor};

#[derive(Serialize, Deserialize)]
pub struct Explain {
    pub predictor: Chosen<Predictor>,
    /// The background rows, and then those to explain.
    pub frame: Ref<Frame>,
    pub background: usize,
    pub permutations: usize,
    pub seed: Seed,
}

impl Task for Explain {
    const KIND: &'static str = "explain";
    type Output = Vec<Attribution>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        let (predictor, frame) = (self.predictor.get(inputs)?, inputs.get(self.frame)?);
        let (fit, finish) = (inputs.get(predictor.fit)?, predictor.finishing.get(inputs)?);
        let predict = |sources: &[Vec<u32>]| {
            let feature = |(feature, rows): (&Feature, &Vec<u32>)| Feature {
                scale: feature.scale.clone(),
                values: select(&feature.values, rows),
            };
            let mixed =
                Frame { rows: sources[0].len(), features: frame.features.iter().zip(sources).map(feature).collect() };
            Ok::<_, Infallible>(finish.apply(&fit.scores(View { frame: &mixed, rows: &every_row(mixed.rows) })).values)
        };
        let background = every_row(self.background);
        let explain = |row: usize| {
            let seed = self.seed.derive("row", row - self.background);
            let Ok(attribution) =
                shap::explain(row as u32, &background, frame.features.len(), self.permutations, seed, predict);
            attribution
        };
        Ok((self.background..frame.rows).into_par_iter().map(explain).collect())
    }
}

/// Up to `count` different rows, each as likely as any other, in their own order.
pub fn uniformly(rows: &[u32], count: usize, seed: Seed) -> Vec<u32> {
    let mut drawn = rows.to_vec().partial_shuffle(&mut seed.random(), count).0.to_vec();
    drawn.sort_unstable();
    drawn
}

/// A systematic sample of the shuffled rows, so that each comes as often as its weight asks, to within one.
pub fn by_weight(rows: &[u32], weight: &[f64], count: usize, seed: Seed) -> Vec<u32> {
    let mut random = seed.random();
    let mut rows: Vec<u32> = rows.iter().copied().filter(|&row| weight[row as usize] > 0.0).collect();
    rows.shuffle(&mut random);
    let mut total = 0.0;
    let reached: Vec<f64> = (rows.iter())
        .map(|&row| {
            total += weight[row as usize];
            total
        })
        .collect();
    let start: f64 = random.random();
    let position =
        |draw: usize| reached.partition_point(|&reached| reached <= (draw as f64 + start) * total / count as f64);
    (0..count).filter_map(|draw| rows.get(position(draw)).or(rows.last()).copied()).collect()
}
