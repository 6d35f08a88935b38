//! Permutation SHAP values of any predictor.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::kernels::Seed;

/// About the most cells in one call of the predictor.
const BATCH: usize = 1 << 20;

/// `base` and the values add up to `prediction`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attribution {
    /// One for each feature.
    pub values: Vec<f64>,
    /// The mean prediction over the background.
    pub base: f64,
    pub prediction: f64,
}

/// Explains one row against background rows, of which there is at least one. Each permutation is walked forwards and
/// backwards, which is exact for a model with no interaction of more than two features.
///
/// `predict` scores made-up rows. It gets a list for each feature, of the row that each takes that feature from.
pub fn explain<E>(
    row: u32,
    background: &[u32],
    features: usize,
    permutations: usize,
    seed: Seed,
    mut predict: impl FnMut(&[Vec<u32>]) -> Result<Vec<f64>, E>,
) -> Result<Attribution, E> {
    let (mut random, mut order) = (seed.random(), (0..features).collect::<Vec<_>>());
    let mut walks = Vec::new();
    for _ in 0..permutations.max(1) {
        order.shuffle(&mut random);
        walks.extend([order.clone(), order.iter().rev().copied().collect()]);
    }
    // Walks share coalitions, the first and the last above all.
    let mut worth: BTreeMap<Vec<bool>, f64> =
        walks.iter().flat_map(|walk| coalitions(walk)).map(|known| (known, 0.0)).collect();
    let mut entries: Vec<_> = worth.iter_mut().collect();
    for batch in entries.chunks_mut(BATCH.div_ceil((background.len() * features).max(1))) {
        let sources = |feature: usize| -> Vec<u32> {
            let pick = |known: bool| background.iter().map(move |&other| if known { row } else { other });
            batch.iter().flat_map(|(known, _)| pick(known[feature])).collect()
        };
        let predictions = predict(&(0..features).map(sources).collect::<Vec<_>>())?;
        for ((_, worth), predictions) in batch.iter_mut().zip(predictions.chunks(background.len().max(1))) {
            // Measured from the first, so that equal predictions have exactly their own value as their mean.
            let excess: f64 = predictions.iter().map(|prediction| prediction - predictions[0]).sum();
            **worth = predictions[0] + excess / predictions.len() as f64;
        }
    }
    let mut values = vec![0.0; features];
    for walk in &walks {
        let path: Vec<f64> = coalitions(walk).map(|known| worth[&known]).collect();
        walk.iter().zip(path.windows(2)).for_each(|(&feature, step)| values[feature] += step[1] - step[0]);
    }
    values.iter_mut().for_each(|value| *value /= walks.len() as f64);
    Ok(Attribution { values, base: worth[&vec![false; features]], prediction: worth[&vec![true; features]] })
}

/// Which features come from the explained row, before the walk and after each step.
fn coalitions(walk: &[usize]) -> impl Iterator<Item = Vec<bool>> {
    let none = vec![false; walk.len()];
    std::iter::once(none.clone()).chain(walk.iter().scan(none, |known, &feature| {
        known[feature] = true;
        Some(known.clone())
    }))
}
