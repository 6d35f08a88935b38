//! Values from scikit-learn and R. The network's are beside its training loop, and the ensembles of trees' in `trees`.

use prespec::kernels::Matrix;
use prespec::learn::Fitted;
use prespec::stats::regression::{Options, cox, log_hazards};
use prespec::stats::{Outcome, Status};

use super::{Table, expected};
use crate::project::assert_all_near;

/// As in `scikit.py`, with every seventh outcome reversed.
fn waves(rows: usize, columns: usize) -> Table {
    let x = Matrix::from_fn(rows, columns, |row, column| libm::sin(((row + 1) * (column + 2)) as f64));
    let cases = (0..rows).map(|row| (x[(row, 0)] * x[(row, 1)] + x[(row, 2)] > 0.3) != (row % 7 == 0)).collect();
    Table { weight: (0..rows).map(|row| 0.5 + (row % 3) as f64).collect(), ..Table::new(x, cases) }
}

#[track_caller]
fn assert_scores(table: &Table, model: &str, name: &str, tolerance: f64) {
    let expected = expected(name);
    assert_all_near(&table.scores(model, &table.x)[..expected.len()], &expected, tolerance);
}

#[test]
fn logistic_coefficients_match_under_each_penalty() {
    let (narrow, wide) = (Table::recorded().0, waves(1500, 60));
    for (table, model, name) in [
        (&narrow, "logistic()", "logistic_coefficients"),
        (&narrow, "logistic(c = 0.1)", "ridge"),
        (&narrow, "logistic(c = 0.1, l1 = 0.5)", "elastic_net"),
        (&narrow, "logistic(c = 0.1, l1 = 1)", "lasso"),
        (&wide, "logistic()", "wide"),
        (&wide, "logistic(c = 0.5)", "wide_ridge"),
    ] {
        let equation = table.model(model).equation().unwrap();
        assert!(equation.converged);
        assert_all_near(&[&[equation.intercept], &equation.coefficients[..]].concat(), &expected(name), 1e-6);
    }
    assert_eq!(narrow.model("logistic(c = 0.1, l1 = 1)").equation().unwrap().coefficients[3], 0.0);
}

#[test]
fn separation_is_reported_with_its_column() {
    let mut table = Table::recorded().0;
    for row in 0..240 {
        table.x[(row, 2)] = f64::from(row < 30 && table.cases()[row]);
    }
    let equation = table.model("logistic()").equation().unwrap();
    assert_eq!((equation.converged, equation.diverging), (false, vec![2]));
    assert!(table.model("logistic(c = 1)").equation().unwrap().converged);
}

#[test]
fn lda_matches_mass() {
    assert_scores(&Table::recorded().0.unweighted(), "lda()", "lda", 1e-10);
}

/// LIBSVM ran to the optimum, and ours stops within 0.001 of its conditions.
#[test]
fn the_svm_matches_libsvm() {
    let table = Table::recorded().0;
    assert_scores(&table, "svm(c = 2, gamma = 0.3)", "svm", 2e-3);
    assert_scores(&table.unweighted(), "svm(c = 2)", "svm_scale", 2e-3);
    assert_scores(&waves(4000, 6), "svm(c = 3, gamma = 1)", "svm_large", 2e-3);
}

/// As `gamma` shrinks, the machine becomes the linear one with C = 2 `gamma` `c`. All that it learns is then in the
/// kernel's eighth digit and beyond.
#[test]
fn an_svm_with_a_nearly_flat_kernel_keeps_its_precision() {
    assert_scores(&Table::recorded().0, "svm(c = 5e7, gamma = 1e-8)", "svm_linear", 5e-3);
}

#[test]
fn the_unweighted_learners_match_scikit_learn() {
    let table = Table::recorded().0;
    assert_scores(&table, "knn(neighbours = 7)", "knn", 1e-11);
    assert_scores(&table, "naive_bayes(smoothing = 0.01)", "naive_bayes", 1e-10);
    assert_scores(&table, "tree(depth = 3, min_leaf = 10)", "tree", 1e-11);
}

#[test]
fn tied_neighbours_all_vote() {
    let table = Table::recorded().0;
    assert_scores(&Table { x: table.x.select_columns(&[2, 3]), ..table }, "knn(neighbours = 7)", "knn_tied", 1e-11);
}

#[test]
fn cox_risks_match_survfit() {
    let mut table = Table::recorded().1;
    let mut untied = table.clone();
    let Outcome::TimeToEvent { time, horizon, .. } = &mut untied.outcome else { unreachable!() };
    time.iter_mut().zip(1..).for_each(|(time, row)| *time -= f64::from(row) * 1e-4);
    // R's value is that at the last time.
    *horizon = time.iter().copied().fold(0.0, f64::max);
    assert_scores(&untied, "cox()", "cox_incidence", 1e-8);
    assert_all_near(&table.model("cox(c = 0.1)").equation().unwrap().coefficients, &expected("cox_ridge"), 1e-8);
    let Outcome::TimeToEvent { status, .. } = &mut table.outcome else { unreachable!() };
    status.iter_mut().filter(|status| **status == Status::Competing).for_each(|status| *status = Status::Censored);
    assert_scores(&table, "cox()", "cox_risk", 1e-8);
}

/// With no censoring, a group's incidence is its share of events. Each year, a tenth of those left have the event
/// and three tenths the competing one.
#[test]
fn yearly_times_do_not_lower_the_incidence() {
    let mut ends = vec![(3.0, Status::Censored); 2160];
    for (year, left) in [(1.0, 10_000), (2.0, 6000), (3.0, 3600)] {
        ends.extend(vec![(year, Status::Event); left / 10]);
        ends.extend(vec![(year, Status::Competing); 3 * left / 10]);
    }
    let (time, status) = ends.into_iter().unzip();
    let outcome = Outcome::TimeToEvent { time, status, horizon: 3.0 };
    let table = Table { x: Matrix::zeros(10_000, 1), outcome, weight: vec![1.0; 10_000], person: None };
    assert_all_near(&table.scores("cox()", &table.x)[..1], &[0.196], 1e-4);
}

#[test]
fn merging_thousands_of_steps_keeps_the_incidence() {
    let mut table = Table::simulated(12_000, 4, 1);
    let time: Vec<f64> = (0..12_000).map(f64::from).collect();
    let events = table.cases().to_vec();
    let status = events.iter().map(|&event| if event { Status::Event } else { Status::Competing }).collect();
    table.outcome = Outcome::TimeToEvent { time: time.clone(), status, horizon: 12_000.0 };
    let mut steps = Vec::new();
    let linear = [true, false].map(|cause| {
        let ended: Vec<bool> = events.iter().map(|&event| event == cause).collect();
        let linear = cox(&table.x, &time, &ended, &table.weight, &Options::default()).linear_predictor(&table.x);
        steps.push(log_hazards(&time, &[true; 12_000], &ended, &table.weight, &linear));
        linear
    });
    let incidence = |row: usize| {
        let (mut free, mut incidence) = (1.0, 0.0);
        for (place, &is_event) in events.iter().enumerate() {
            let cause = usize::from(!is_event);
            let leaving = free * -(-(steps[cause][place] + linear[cause][row]).exp()).exp_m1();
            (free, incidence) = (free - leaving, incidence + leaving * f64::from(is_event));
        }
        incidence
    };
    let model = table.model("cox()");
    assert!(postcard::to_stdvec(&model).unwrap().len() < 50_000);
    assert_all_near(&model.scores(&table.x)[..20], &(0..20).map(incidence).collect::<Vec<_>>(), 1e-5);
}
