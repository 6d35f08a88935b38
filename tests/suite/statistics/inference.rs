//! Tests, regression inference, pooling and summaries, against R.

use prespec::kernels::{Cholesky, Matrix, dot};
use prespec::stats::distribution::{chi_squared_tail, critical_value, f_tail, log_chi_squared_tail, two_sided};
use prespec::stats::{
    Inference, Status, Undefined, delong, describe, holm, random_effects, rubin_standard_error, selection, spline,
};

use super::{R, binary, cases, column, design, followed, number, numbers};
use crate::project::{assert_all_near, assert_near};

/// Age, the marker, and the second and third level.
fn predictors() -> Matrix {
    let [age, marker, level] = ["age", "marker", "level"].map(column);
    Matrix::from_fn(240, 4, |row, column| {
        [age[row], marker[row], f64::from(level[row] == 1.0), f64::from(level[row] == 2.0)][column]
    })
}

#[test]
fn tails_and_critical_values_equal_r() {
    let check = |name: &str, function: fn(f64) -> f64| {
        for (degrees, expected) in
            numbers(&R["distributions"]["degrees"]).into_iter().zip(numbers(&R["distributions"][name]))
        {
            assert_near(function(degrees) / expected, 1.0, 1e-9);
        }
    };
    check("critical", |degrees| critical_value(Some(degrees)));
    check("t_at_0.3", |degrees| two_sided(0.3, Some(degrees)));
    check("t_at_12", |degrees| two_sided(-12.0, Some(degrees)));
    check("chi_squared_at_3", |degrees| chi_squared_tail(3.0, degrees));
    check("chi_squared_at_200", |degrees| chi_squared_tail(200.0, degrees));
    check("f_at_2.5", |degrees| f_tail(2.5, 3.0, Some(degrees)));
    // At 2k degrees of freedom the tail at 2x is exp(−x) times the first k terms of exp(x).
    assert_near(log_chi_squared_tail(3.0, 2.0), -1.5, 1e-12);
    assert_near(log_chi_squared_tail(5000.0, 4.0), 2501.0_f64.ln() - 2500.0, 1e-9);
    assert_near(log_chi_squared_tail(0.0, 1.0), 0.0, 1e-12);
    assert_near(two_sided(10.0, None), 1.524e-23, 1e-26);
    assert_eq!([0.0, f64::INFINITY].map(|t| two_sided(t, Some(5.0))), [1.0, 0.0]);
}

#[test]
fn delong_equals_proc() {
    let (cases, risk) = (binary().cases(), column("risk"));
    assert_near(delong::auc(&cases, &risk).se.unwrap().powi(2), number(&R["delong"]["variance"]), 1e-12);
    assert_near(
        delong::difference(&cases, &risk, &column("marker")).p_value(None).unwrap() / number(&R["delong"]["p"]),
        1.0,
        1e-9,
    );
    assert_eq!(delong::difference(&cases, &risk, &risk).p_value(None), None);
    assert_eq!(delong::auc(&[true, false, false], &[2.0, 1.0, 3.0]).se, None);
}

#[test]
fn holm_never_falls_and_skips_undefined_tests() {
    let adjusted = holm(&[Some(0.04), None, Some(0.01), Some(0.03), Some(0.6), Some(0.7)]);
    assert_eq!(adjusted, [Some(0.12), None, Some(0.05), Some(0.12), Some(1.0), Some(1.0)]);
}

#[test]
fn coefficients_equal_glm_svyglm_and_their_cox_twins() {
    let (x, weight, design, timed) = (predictors(), column("weight"), design(0), followed("", Status::Competing));
    let domain: Vec<f64> =
        (0..240).map(|row| weight[row] * f64::from(design.cluster[row] != 4 && x[(row, 0)] > 50.0)).collect();
    for (name, inference) in [
        ("plain", Inference::new(&x, &binary(), &[7.0; 240], None)),
        ("design", Inference::new(&x, &binary(), &weight, Some(&design))),
        ("domain", Inference::new(&x, &binary(), &domain, Some(&design))),
        ("weights_alone", Inference::new(&x, &binary(), &weight, None)),
        ("cox", Inference::new(&x, &timed, &[1.0; 240], None)),
        ("cox_design", Inference::new(&x, &timed, &weight, Some(&design))),
    ] {
        let (inference, expected) = (inference.unwrap(), &R["regression"][name]);
        let terms: Vec<_> =
            (usize::from(name.starts_with("cox"))..5).map(|term| inference.combination(&[(term, 1.0)])).collect();
        assert_eq!(inference.degrees_of_freedom, expected["df"].as_f64(), "{name}");
        for (field, values) in [
            ("estimate", terms.iter().map(|term| term.estimate).collect::<Vec<_>>()),
            ("se", terms.iter().map(|term| term.se).collect()),
            ("lower", terms.iter().map(|term| term.lower).collect()),
        ] {
            if let Some(expected) = expected.get(field) {
                assert_all_near(&values.into_iter().flatten().collect::<Vec<_>>(), &numbers(expected), 1e-6);
            }
        }
        if let Some(p) = expected["p_level"].as_f64() {
            // R's joint test of the two levels also depends on their covariance.
            let levels = [3, 4].map(|term| inference.coefficients[term].unwrap());
            let block = Matrix::from_fn(2, 2, |row, column| inference.covariance[5 * (3 + row) + 3 + column]);
            let statistic = dot(&levels, &Cholesky::new(&block).solve(&levels)) / 2.0;
            assert_near(f_tail(statistic, 2.0, inference.degrees_of_freedom), p, 1e-6);
        }
    }
}

#[test]
fn a_separated_or_aliased_coefficient_is_no_estimate() {
    let rising = Matrix::from_fn(6, 1, |row, _| row as f64);
    let complete = Inference::new(&rising, &cases(&[0, 0, 0, 1, 1, 1]), &[1.0; 6], None).unwrap();
    assert_eq!(complete.coefficients[1], Err(Undefined::Diverging));

    let (age, case) = (column("age"), column("case"));
    let x = Matrix::from_fn(240, 3, |row, column| [age[row], case[row] * f64::from(row < 30), 2.0 * age[row]][column]);
    let partial = Inference::new(&x, &binary(), &[1.0; 240], None).unwrap();
    assert!(partial.combination(&[(1, 1.0)]).lower.is_some());
    assert_eq!(partial.coefficients[2..], [Err(Undefined::Diverging), Err(Undefined::Aliased)]);
}

#[test]
fn selection_tests_equal_rao_and_pearson() {
    let (x, candidates) = (predictors(), [vec![1], vec![2, 3]]);
    let alone: Vec<f64> = selection::added(&x, &[], &candidates, &binary(), &[3.0; 240], None)
        .into_iter()
        .flatten()
        .map(f64::exp)
        .collect();
    assert_all_near(&alone, &numbers(&R["regression"]["univariable"]), 1e-8);
    let added = selection::added(&x, &[0], &[vec![2, 3], vec![0]], &binary(), &[1.0; 240], None);
    assert_near(added[0].unwrap().exp(), number(&R["regression"]["added"]), 1e-7);
    assert_eq!(added[1], None);
}

#[test]
fn rubins_rules_equal_mice() {
    let found = rubin_standard_error(&numbers(&R["rubin"]["estimates"]), &numbers(&R["rubin"]["variances"]));
    assert_near(found, number(&R["rubin"]["se"]), 1e-9);
}

#[test]
fn random_effects_equal_metafor() {
    for case in R["meta"].as_array().unwrap() {
        let fit = random_effects(&numbers(&case["estimates"]), &numbers(&case["variances"])).unwrap();
        let ([mean, se, lower], [low, high]) =
            ([fit.mean.estimate, fit.mean.se, fit.mean.lower].map(Option::unwrap), fit.prediction);
        assert_all_near(&[mean, se, lower, low, high, fit.tau_squared, fit.i_squared], &numbers(&case["pooled"]), 1e-8);
    }
    assert_eq!(random_effects(&[1.0], &[0.1]), Err(Undefined::TooFew));
    assert_eq!(random_effects(&[1.0, 2.0], &[0.1, 0.0]), Err(Undefined::NotFinite));
}

#[test]
fn summaries_equal_survey() {
    let (age, weight) = ([column("age"), vec![f64::NAN, 500.0]].concat(), [column("weight"), vec![9.0, 0.0]].concat());
    assert_near(describe::mean(&age, &weight).unwrap(), number(&R["describe"]["mean"]), 1e-9);
    assert_near(describe::standard_deviation(&age, &weight).unwrap(), number(&R["describe"]["sd"]), 1e-9);
    assert_eq!(
        describe::quantiles(&age, &weight, [0.25, 0.5, 0.75]).unwrap()[..],
        numbers(&R["describe"]["quartiles"])
    );
    assert_eq!(
        describe::quantiles(&[4.0, 1.0, 3.0, 2.0], &[0.1; 4], [0.0, 0.5, 0.75, 1.0]),
        Some([1.0, 2.5, 3.5, 4.0])
    );
    assert_eq!(describe::mean(&[f64::NAN], &[1.0]), None);
}

#[test]
fn splines_equal_hmisc() {
    for case in R["splines"].as_array().unwrap() {
        let values = numbers(&case["values"]);
        let knots = spline::knots(&values, number(&case["count"]) as usize).unwrap();
        assert_all_near(&knots, &numbers(&case["knots"]), 1e-9);
        let largest = values.into_iter().fold(f64::MIN, f64::max);
        assert_all_near(
            &(0..knots.len() - 2).map(|term| spline::basis(largest, &knots, term)).collect::<Vec<_>>(),
            &numbers(&case["at_largest"]),
            1e-8,
        );
    }
    assert_eq!(spline::knots(&column("level"), 4), None);
}

#[test]
fn a_rare_level_with_no_case_is_not_significant_under_a_sandwich() {
    // None of 12 against 48 of 1,188. The sandwich's own statistic is near 10.
    let x = Matrix::from_fn(1200, 1, |row, _| f64::from(row < 12));
    let outcome = prespec::stats::Outcome::Binary((0..1200).map(|row| row >= 1152).collect());
    let p = |weight: &[f64], cluster: Option<&[u32]>| {
        selection::added(&x, &[], &[vec![0]], &outcome, weight, cluster)[0].unwrap().exp()
    };
    let pearson: f64 = 1200.0 * 12.0 * 48.0 / (1188.0 * 1152.0);
    assert_near(p(&[1.0; 1200], Some(&(0..1200).collect::<Vec<_>>())), libm::erfc((pearson / 2.0).sqrt()), 1e-7);
    assert!(p(&(0..1200).map(|row| f64::from(1 + row % 2)).collect::<Vec<_>>(), None) > 0.4);
}
