//! Replicates and the intervals that come from them.

use prespec::kernels::{Level, Seed, limit_level};
use prespec::stats::{Draws, Metric, Resampling, Status, curves, draws, metrics_for, points};

use super::{binary, cases, column, design, followed, risks, simulate};
use crate::project::assert_near;

#[test]
fn each_replicate_is_the_metric_under_its_weights() {
    let mut random = Seed(1).random();
    // Small samples are refitted, large ones use the expansions, and few clusters use their sums.
    for (rows, clusters, timed) in
        [(12, 12, false), (150, 150, false), (4000, 4000, false), (4000, 30, false), (12, 12, true), (6000, 30, true)]
    {
        let (outcome, predictions, weight) = simulate(&mut random, rows, timed);
        let cluster = (0..rows as u32).map(|row| row % clusters).collect();
        let resampling = Resampling {
            cluster,
            strata: vec![3; clusters as usize / 3 + 1],
            rao_wu: clusters == 30,
            replicates: 43,
            seed: Seed(1),
        };
        let metrics = metrics_for(&outcome, &predictions);
        let exact = resampling.draws(&weight, |weight| {
            points(&metrics, &outcome, &predictions, weight)
                .into_iter()
                .map(|value| value.unwrap_or(f64::NAN))
                .collect()
        });
        for ((metric, fast), exact) in
            metrics.iter().zip(draws(&metrics, &outcome, &predictions, &weight, &resampling)).zip(exact)
        {
            assert_eq!((fast.estimate.ok(), fast.replicates.len()), (exact.estimate.ok(), 43));
            for (value, refitted) in fast.replicates.into_iter().zip(exact.replicates) {
                assert_eq!(value.is_nan(), refitted.is_nan(), "{metric:?} on {rows} rows");
                if !value.is_nan() {
                    let expanded = f64::from(matches!(metric, Metric::Citl | Metric::Slope));
                    assert_near(
                        value,
                        refitted,
                        1e-9 + expanded * (2e-4 + 0.002 * (refitted - exact.estimate.unwrap()).abs()),
                    );
                }
            }
        }
    }
}

#[test]
fn a_cluster_with_no_member_still_counts() {
    let outcome = cases(&[1, 0, 0, 0, 1, 1, 1, 0, 1, 1, 0, 0]);
    let cluster = (0..12).map(|row| row / 4).collect();
    let resampling = Resampling { cluster, strata: vec![2, 2], rao_wu: true, replicates: 1000, seed: Seed(1) };
    let brier = draws(&[Metric::Brier], &outcome, &risks(&[0.2; 12], 0.5), &[1.0; 12], &resampling)[0].summary();
    assert_eq!(resampling.degrees_of_freedom(), Some(2.0));
    assert_near(brier.estimate.unwrap(), 0.34, 1e-12);
    assert_near(brier.se.unwrap(), 0.119, 0.005);
    assert_near((brier.upper.unwrap() - 0.34) / brier.se.unwrap(), 4.303, 1e-3);
    assert_eq!(brier.lower, Some(0.0));
}

#[test]
fn a_total_has_the_variance_that_theory_gives() {
    let values = [1.0, 4.0, 2.0, 3.0, 10.0, 50.0];
    let se = |rao_wu| {
        let resampling =
            Resampling { cluster: (0..6).collect(), strata: vec![2, 3, 1], rao_wu, replicates: 20_000, seed: Seed(1) };
        resampling.draws(&values, |weight| vec![weight.iter().sum()])[0].summary().se.unwrap()
    };
    // n / (n − 1) times each stratum's sum of squares, and nothing from the certainty stratum.
    assert_near(se(true) / (2.0 * 4.5 + 1.5 * 38.0_f64).sqrt(), 1.0, 0.02);
    assert_near(se(false) / (2630.0 - 4900.0 / 6.0_f64).sqrt(), 1.0, 0.02);
}

#[test]
fn a_domain_has_the_draws_of_the_whole() {
    let (outcome, predictions, weight, design) = (binary(), risks(&column("risk"), 0.5), column("weight"), design(20));
    let rows: Vec<u32> = (100..200).collect();
    let zeroed: Vec<f64> = (0..240).map(|row| weight[row] * f64::from((100..200).contains(&row))).collect();
    let domain = draws(
        &[Metric::Auc],
        &outcome.select(&rows),
        &predictions.select(&rows),
        &weight[100..200],
        &design.select(&rows),
    );
    assert_eq!(domain, draws(&[Metric::Auc], &outcome, &predictions, &zeroed, &design));
}

#[test]
fn more_replicates_extend_fewer() {
    let drawn = |replicates| {
        design(replicates).draws(&column("weight"), |weight| vec![weight.iter().sum()]).remove(0).replicates
    };
    assert_eq!(drawn(11), drawn(30)[..11]);
}

#[test]
fn any_threads_and_instructions_give_the_same_bits() {
    let (predictions, weight, design) = (risks(&column("risk"), 0.5), column("weight"), design(50));
    for outcome in [binary(), followed("", Status::Competing)] {
        let run = |threads| {
            let work = || {
                (
                    draws(&Metric::ALL, &outcome, &predictions, &weight, &design),
                    curves(&outcome, &predictions, &weight, &design),
                )
            };
            postcard::to_stdvec(&rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work))
                .unwrap()
        };
        let bits = run(3);
        for level in [Level::Portable, Level::Avx2, Level::Avx512] {
            limit_level(level);
            assert_eq!(run(1), bits);
        }
        assert!(postcard::from_bytes::<(Vec<Draws>, prespec::stats::Curves)>(&run(2)).is_ok());
    }
}

#[test]
fn an_interval_that_would_mislead_is_left_out_with_a_reason() {
    let summary = |metric, outcome: &[u8], replicates| {
        let values: Vec<f64> = (0..40).map(|row| f64::from(row) / 40.0).collect();
        let outcome = cases(&[&vec![0; 39 - outcome.len()], outcome, &[0]].concat());
        draws(&[metric], &outcome, &risks(&values, 0.5), &[1.0; 40], &Resampling::of_rows(40, replicates, Seed(1)))[0]
            .summary()
    };
    for (estimate, reason) in [
        (summary(Metric::Auc, &[1; 8], 0), "no replicates"),
        (summary(Metric::Auc, &[1; 8], 1), "too few"),
        (summary(Metric::Auc, &[1], 200), "of 200 replicates"),
        (summary(Metric::Sensitivity, &[1; 8], 200), "no variation"),
    ] {
        assert!(estimate.estimate.is_some() && estimate.lower.is_none() && estimate.upper.is_none(), "{estimate:?}");
        assert!(estimate.reason.unwrap().contains(reason));
    }
}

#[test]
fn a_difference_is_paired() {
    let draws = |estimate, replicates: [f64; 3]| Draws {
        estimate: Ok(estimate),
        replicates: replicates.to_vec(),
        range: [0.0, 1.0],
        degrees_of_freedom: None,
    };
    let (left, right) = (draws(0.5, [0.2, 0.5, 0.8]), draws(0.6, [0.29, 0.6, 0.91]));
    assert_near(left.minus(&right).summary().lower.unwrap(), -0.1 - 0.01959964, 1e-8);
    assert_near(left.minus(&right).summary().p_value(None).unwrap() / 1.523971e-23, 1.0, 1e-6);
    assert_eq!(left.minus(&left).summary().p_value(None), None);
}
