//! Sample sizes.

use prespec::stats::sample_size::{Error, Expected, Frequency, SampleSize, development, validation};

use super::{R, number};
use crate::project::assert_near;

fn rows(size: &SampleSize) -> Vec<u64> {
    size.criteria.iter().map(|&(_, rows)| rows).collect()
}

#[test]
fn development_meets_rileys_criteria() {
    let binary = development(Frequency::Binary { prevalence: 0.174 }, 24, Expected::CoxSnell(0.288)).unwrap();
    assert_eq!(R["sample_size"]["development"], serde_json::json!(rows(&binary)));
    assert_eq!(Some(binary.rows), rows(&binary).into_iter().max());
    // From the tests of the R package pmsampsize.
    let timed = Frequency::TimeToEvent { rate: 0.065, mean_follow_up: 2.07, horizon: 2.0 };
    assert_eq!(development(timed, 25, Expected::CoxSnell(0.051)).unwrap().rows, 4286);
}

#[test]
fn an_expected_auc_gives_the_r_squared_of_rileys_simulation() {
    assert_near(
        Frequency::Binary { prevalence: 0.2 }.r_squared(Expected::Auc(0.81)).unwrap(),
        number(&R["sample_size"]["r_squared"]),
        1e-5,
    );
}

#[test]
fn an_expected_c_goes_through_roystons_d() {
    let (d, logistic) = (5.5 * 0.2 + 10.26 * 0.008, std::f64::consts::PI.powi(2) / 6.0);
    let royston = d * d * std::f64::consts::PI / 8.0 / (logistic + d * d * std::f64::consts::PI / 8.0);
    let o_quigley = -logistic * royston / ((1.0 - logistic) * royston - 1.0);
    let timed = Frequency::TimeToEvent { rate: 0.1, mean_follow_up: 3.0, horizon: 5.0 };
    assert_near(timed.r_squared(Expected::Auc(0.7)).unwrap(), 1.0 - (1.0 - o_quigley).powf(0.3), 1e-12);
}

#[test]
fn validation_meets_each_width() {
    let rows = rows(&validation(0.2, 0.81).unwrap());
    let ratio_width = |rows: u64| 2.0 * (1.96 * (0.8 / 0.2 / rows as f64).sqrt()).sinh();
    assert!(ratio_width(rows[0]) <= 0.2 && ratio_width(rows[0] - 1) > 0.2);
    assert_near(rows[1] as f64, number(&R["sample_size"]["slope_rows"]), 1.0);
    let area_width =
        |n: f64| 3.92 * (0.81 * 0.19 * (1.0 + (n / 2.0 - 1.0) * (0.19 / 1.19 + 0.81 / 1.81)) / (n * n * 0.16)).sqrt();
    assert!(area_width(rows[2] as f64) <= 0.1 && area_width(rows[2] as f64 - 1.0) > 0.1);
}

#[test]
fn impossible_assumptions_are_refused() {
    let rare = Frequency::Binary { prevalence: 0.01 };
    assert!(matches!(development(rare, 10, Expected::CoxSnell(0.2)), Err(Error::RSquared { .. })));
    assert_eq!(development(rare, 10, Expected::Auc(0.5)), Err(Error::Auc(0.5)));
    assert_eq!(validation(0.0, 0.8), Err(Error::Frequency));
}
