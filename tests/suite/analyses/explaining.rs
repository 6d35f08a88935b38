//! SHAP values, against Shapley's definition.

use serde_json::{Value, json};

use super::{OPEN, all_rows, rows};
use crate::project::{Project, assert_near, at, number, simulated};

/// The background is then every fit row once.
const FIT_ROWS: usize = 150;
const SPLIT: &str = "split { test later = wave == 4 }\n";

fn project(lines: &str) -> Project {
    Project::simulated(200, &format!("{OPEN}{SPLIT}{lines}"))
}

/// Each row's `weight`, `x1` and `x3`, which have no gaps.
fn predictors() -> Vec<[f64; 3]> {
    let parse = |line: &str| [3, 4, 6].map(|column| line.split(',').nth(column).unwrap().parse().unwrap());
    simulated(200).lines().skip(1).map(parse).collect()
}

/// Shapley's values, from the worth of all eight coalitions.
fn enumerated(predict: impl Fn([f64; 3]) -> f64, row: [f64; 3], background: &[[f64; 3]]) -> [f64; 3] {
    let worth = |known: usize| {
        let mixed = |other: &[f64; 3]| {
            std::array::from_fn(|feature| if known >> feature & 1 == 1 { row[feature] } else { other[feature] })
        };
        background.iter().map(|other| predict(mixed(other))).sum::<f64>() / background.len() as f64
    };
    std::array::from_fn(|feature| {
        let step = |known: usize| {
            (worth(known | 1 << feature) - worth(known)) / if known.count_ones() == 1 { 6.0 } else { 3.0 }
        };
        (0..8).filter(|known| known >> feature & 1 == 0).map(step).sum()
    })
}

fn values<'a>(results: &'a Value, analysis: &str, fields: Value) -> Vec<&'a Value> {
    rows(results, &format!("{analysis}.tables.values"), fields)
}

#[test]
fn values_of_a_calibrated_model_with_an_interaction_approach_the_enumerated_ones() {
    let results = project(
        "scenario few = [weight, x1, x3, interaction(x1, x3)]\nprocedure { calibrate = sigmoid }\nmodel plain = logistic()\n\
         analysis why = shap(plain, scenario = few, background = 150, explain = 4, permutations = 200)",
    )
    .results();
    let part = |path: &str| number(at(&results, "models.few.plain"), path);
    let predict = |[weight, x1, x3]: [f64; 3]| {
        let terms = [("intercept", 1.0), ("weight", weight), ("x1", x1), ("x3", x3), ("x1:x3", x1 * x3)];
        let linear: f64 = terms.iter().map(|(term, value)| part(&format!("coefficients.{term}")) * value).sum();
        1.0 / (1.0 + (-part("calibration.intercept") - part("calibration.slope") * linear).exp())
    };
    let predictors = predictors();
    for (feature, name) in ["weight", "x1", "x3"].into_iter().enumerate() {
        let found = values(&results, "why", json!({"variable": name}));
        assert_eq!(found.len(), 4);
        for value in found {
            let row = number(value, "row") as usize - 1;
            assert!(row >= FIT_ROWS, "a fit row was explained");
            assert_near(number(value, "prediction"), predict(predictors[row]), 1e-9);
            assert_near(
                number(value, "estimate"),
                enumerated(predict, predictors[row], &predictors[..FIT_ROWS])[feature],
                1e-3,
            );
        }
    }
}

/// A mean of stumps is a sum of one function of each predictor. Its exact values are those functions less their
/// background means, which every order of the predictors gives alike.
#[test]
fn values_of_an_additive_model_are_exact_and_add_up() {
    let results = project(
        "model stumps = forest(trees = 20, depth = 1)\n\
         analysis once = shap(background = 20, explain = 10, permutations = 1)\n\
         analysis often = shap(background = 20, explain = 10, permutations = 30)",
    )
    .results();
    let once = values(&results, "once", json!({}));
    assert!(once.len() == 40 && once.iter().any(|value| number(value, "estimate").abs() > 0.01));
    for value in once {
        let often = values(&results, "often", json!({"row": value["row"], "variable": value["variable"]}));
        // A forest adds its leaves in single precision, so it is additive only to that.
        assert_near(number(value, "estimate"), number(often[0], "estimate"), f32::EPSILON.into());
        let sum: f64 =
            values(&results, "once", json!({"row": value["row"]})).iter().map(|value| number(value, "estimate")).sum();
        assert_near(sum, number(value, "prediction") - number(value, "base"), 1e-12);
    }
}

#[test]
fn a_private_study_gets_only_the_bars() {
    let results =
        Project::simulated(200, "model plain = logistic()\nanalysis why = shap(background = 10, explain = 20)")
            .results();
    let why = at(&results, "analyses.why");
    assert!(why.get("tables").is_none() && why["charts"].as_array().unwrap().len() == 1);
    assert!(why["method"].as_str().unwrap().contains("from the training set, since the study has no test set"));
    assert!(all_rows(&results, "why").len() == 4 && why["rows"][0]["partition"] == "fit");
}
