//! SHAP values against the exact ones.

use std::convert::Infallible;

use prespec::kernels::Seed;
use prespec::stats::shap::{Attribution, explain};

use crate::project::{assert_all_near, assert_near};

/// The first row is explained against the others.
const ROWS: [[f64; 4]; 4] = [[2.0, -1.0, 3.0, 5.0], [0.0, 1.0, 1.0, 2.0], [1.0, 0.5, -2.0, 7.0], [-1.0, 3.0, 0.0, 1.0]];

type Model = fn([f64; 4]) -> f64;

fn attribution(model: Model, permutations: usize) -> Attribution {
    let predict = |sources: &[Vec<u32>]| {
        let row = |index: usize| std::array::from_fn(|feature| ROWS[sources[feature][index] as usize][feature]);
        Ok::<_, Infallible>((0..sources[0].len()).map(|index| model(row(index))).collect())
    };
    let attribution = explain(0, &[1, 2, 3], 4, permutations, Seed(1), predict).unwrap();
    assert_eq!(attribution.prediction, model(ROWS[0]));
    assert_near(attribution.base, ROWS[1..].iter().map(|&row| model(row)).sum::<f64>() / 3.0, 1e-14);
    assert_near(attribution.values.iter().sum(), attribution.prediction - attribution.base, 1e-13);
    attribution
}

fn enumerated(model: Model) -> [f64; 4] {
    let worth = |known: usize| {
        let mixed = |other: &[f64; 4]| {
            std::array::from_fn(|feature| if known >> feature & 1 == 1 { ROWS[0][feature] } else { other[feature] })
        };
        ROWS[1..].iter().map(|other| model(mixed(other))).sum::<f64>() / 3.0
    };
    std::array::from_fn(|feature| {
        let gain = |known: usize| {
            (worth(known | 1 << feature) - worth(known)) / [4.0, 12.0, 12.0, 4.0][known.count_ones() as usize]
        };
        (0..16).filter(|known| known >> feature & 1 == 0).map(gain).sum()
    })
}

#[test]
fn an_additive_model_is_exact_and_an_unused_feature_gets_nothing() {
    let values = attribution(|x| 2.0 * x[0] + x[1] * x[1] - x[2], 1).values;
    assert_all_near(&values, &[4.0, 1.0 - 10.25 / 3.0, -3.0 - 1.0 / 3.0, 0.0], 1e-14);
    assert_eq!(values[3], 0.0);
}

#[test]
fn one_permutation_is_exact_for_pairs() {
    let model: Model = |x| x[0] * x[1] + x[1] * x[2] - x[3];
    assert_all_near(&attribution(model, 1).values, &enumerated(model), 1e-13);
}

#[test]
fn more_permutations_approach_the_enumeration() {
    let model: Model = |x| x[0] * x[1] * x[2] + x[3];
    assert_all_near(&attribution(model, 10_000).values, &enumerated(model), 0.05);
}
