//! The regressions' variances, offsets and score tests, against R.

use prespec::kernels::Matrix;
use prespec::stats::regression::{Options, Scores, cox, logistic};
use prespec::stats::{Outcome, Status};

use super::{Table, expected};
use crate::project::assert_all_near;

#[track_caller]
fn assert_matches(found: &[f64], name: &str) {
    assert_all_near(found, &expected(name), 1e-6);
}

#[test]
fn logistic_inference_matches_glm() {
    let table = Table::recorded().0;
    let (x, cases, weight) = (&table.x, table.cases(), &table.weight);
    let full = logistic(x, cases, weight, &Options { covariance: true, ..Options::default() });
    let covariance = Matrix::from_fn(5, 5, |row, column| full.covariance.as_ref().unwrap()[5 * row + column]);
    assert_matches(covariance.values(), "logistic_covariance");

    let residuals = Scores::logistic(x, cases, weight, &full.linear_predictor(x)).residuals();
    let influence: Vec<_> = (0..5).map(|column| residuals.linear(0.0, covariance.column(column))).collect();
    let sandwich = Matrix::from_fn(5, 5, |row, column| prespec::kernels::dot(&influence[row], &influence[column]));
    assert_matches(sandwich.values(), "logistic_sandwich");

    let first = x.select_columns(&[0, 1]);
    let offset = logistic(&first, cases, weight, &Options { offset: Some(x.column(3)), ..Options::default() });
    assert_matches(&[&[offset.intercept], &offset.coefficients[..]].concat(), "logistic_offset");
    let small = logistic(&first, cases, weight, &Options::default()).linear_predictor(&first);
    let test = Scores::logistic(&first, cases, weight, &small).test(&x.select_columns(&[2, 3]));
    assert_matches(&[test.statistic], "logistic_score");
}

#[test]
fn cox_inference_matches_coxph() {
    let Table { x, outcome: Outcome::TimeToEvent { time, status, .. }, weight, .. } = &Table::recorded().1 else {
        unreachable!()
    };
    let event: &Vec<bool> = &status.iter().map(|&status| status == Status::Event).collect();
    let full = cox(x, time, event, weight, &Options { covariance: true, ..Options::default() });
    assert_matches(&full.coefficients, "cox_coefficients");
    let covariance = Matrix::from_fn(4, 4, |row, column| full.covariance.as_ref().unwrap()[5 * row + column + 6]);
    assert_matches(covariance.values(), "cox_covariance");
    let residuals = Scores::cox(x, time, event, weight, &full.linear_predictor(x)).residuals();
    assert_matches(&residuals.values()[240..], "cox_residuals");

    let (first, added) = (x.select_columns(&[0, 1]), x.select_columns(&[2, 3]));
    let offset = cox(&first, time, event, weight, &Options { offset: Some(x.column(3)), ..Options::default() });
    assert_matches(&offset.coefficients, "cox_offset");
    let small = cox(&first, time, event, weight, &Options::default()).linear_predictor(&first);
    let (scores, cluster) = (Scores::cox(&first, time, event, weight, &small), (0..240).map(|row| row / 3));
    assert_matches(&[scores.test(&added).statistic], "cox_score");
    assert_matches(&[scores.robust_test(&added, Some(&cluster.collect::<Vec<_>>())).statistic], "cox_robust_score");
}
