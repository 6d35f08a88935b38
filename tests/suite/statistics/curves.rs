//! ROC, calibration and decision curves.

use prespec::kernels::{Seed, select};
use prespec::stats::calibration::{equal_bins, fixed_bins, smooth};
use prespec::stats::{Curves, Resampling, Status, Undefined, curves, net_benefit, operating_points, prevalence};

use super::{R, binary, cases, column, design, followed, number, numbers, risks};
use crate::project::{assert_all_near, assert_near};

fn rows(count: usize) -> Resampling {
    Resampling::of_rows(count, 0, Seed(1))
}

#[test]
fn curves_cross_a_tie_diagonally() {
    let (outcome, scores) = (cases(&[1, 0, 1, 0, 0]), [0.6, 0.2, 0.9, 0.6, 0.6]);
    let curves = curves(&outcome, &risks(&scores, 0.6), &[1.0; 5], &rows(5));
    assert_eq!((curves.roc.len(), curves.precision_recall.len()), (101, 101));
    assert_all_near(
        [0, 40, 70, 100].map(|step| curves.roc[step]).as_flattened(),
        &[0.0, 0.5, 0.4, 0.8, 0.7, 1.0, 1.0, 1.0],
        1e-12,
    );
    assert_eq!([0, 50, 51, 100].map(|step| curves.precision_recall[step][1]), [1.0, 1.0, 0.5, 0.5]);
    assert_eq!(curves.confusion, Some([0.4, 0.4, 0.0, 0.2]));
    let points: Vec<_> = operating_points(&outcome, &scores, &[1.0; 5])
        .iter()
        .map(|point| [point.threshold, point.sensitivity, point.specificity])
        .collect();
    assert_eq!(points, [[0.9, 0.5, 1.0], [0.6, 1.0, 1.0 / 3.0], [0.2, 1.0, 0.0]]);
}

#[test]
fn no_rows_give_no_curves() {
    assert_eq!(curves(&cases(&[]), &risks(&[], 0.5), &[], &design(10).select(&[])), Curves::default());
    assert_eq!(curves(&cases(&[]), &risks(&[], 0.5), &[], &Resampling::of_rows(0, 10, Seed(1))), Curves::default());
    assert!(operating_points(&cases(&[0, 0]), &[0.1, 0.2], &[1.0; 2]).is_empty());
}

#[test]
fn bins_are_equal_but_never_split_a_tie() {
    let sizes = |values: Vec<f64>| -> Vec<usize> {
        let count = values.len();
        equal_bins(&cases(&vec![0; count]), &values, &vec![1.0; count], &rows(count)).iter().map(|bin| bin.n).collect()
    };
    let rising = |count: u32| (0..count).map(move |row| f64::from(row) / f64::from(count));
    assert_eq!(sizes(rising(300).collect()), [30; 10]);
    assert_eq!(sizes(rising(63).collect()), [21; 3]);
    assert_eq!(sizes(rising(300).map(|risk| risk.max(0.69)).collect()), [210, 30, 30, 30]);
}

#[test]
fn a_bin_observes_its_own_rows_under_the_shared_draws() {
    let (risk, weight, design) = (column("risk"), column("weight"), design(30));
    for outcome in [binary(), followed("", Status::Competing)] {
        let (edges, bin) = fixed_bins(&outcome, &risk, &weight, &design, 0.25, 1).remove(0);
        let rows: Vec<u32> = (0..240).filter(|&row| risk[row as usize] < 0.25).collect();
        let part = outcome.select(&rows);
        let expected =
            design.select(&rows).draws(&select(&weight, &rows), |weight| vec![prevalence(&part, weight).unwrap()])[0]
                .summary();
        assert_eq!((edges, bin.n, bin.events), ([0.0, 0.25], rows.len(), part.events()));
        assert_near(bin.observed.estimate.unwrap(), expected.estimate.unwrap(), 1e-12);
        assert_near(bin.observed.se.unwrap(), expected.se.unwrap(), 1e-12);
    }
}

#[test]
fn fixed_bins_are_closed_on_the_left() {
    let bins = fixed_bins(&cases(&[0, 0, 1, 1, 1]), &[0.29, 0.3, 0.39, 0.9, 1.0], &[1.0; 5], &rows(5), 0.1, 2);
    assert_eq!(bins.iter().map(|(edges, bin)| (*edges, bin.n)).collect::<Vec<_>>(), [([0.3, 0.4], 2), ([0.9, 1.0], 2)]);
}

#[test]
fn the_smooth_curve_and_its_band_equal_svyglm() {
    let curve = smooth(&binary(), &column("risk"), &column("weight"), &design(0)).unwrap();
    let at = [0.1, 0.5].map(|risk| &curve.points.iter().find(|point| point.0 == risk).unwrap().1);
    assert_all_near(&at.map(|observed| observed.estimate.unwrap()), &numbers(&R["smooth"]["observed"]), 1e-7);
    assert_all_near(&at.map(|observed| observed.upper.unwrap()), &numbers(&R["smooth"]["upper"]), 1e-7);
    assert_near(curve.mean_error, number(&R["smooth"]["mean_error"]), 1e-7);
    assert_eq!(smooth(&binary(), &[0.2; 240], &column("weight"), &design(0)), Err(Undefined::Constant));
}

#[test]
fn net_benefit_treats_a_row_at_the_threshold() {
    let benefits = net_benefit(&cases(&[1, 0, 1, 0]), &[0.2, 0.5, 0.1, 0.1], &[2.0, 4.0, 1.0, 3.0], &[0.2, 0.9, 1.0]);
    assert_all_near(
        &[benefits[0].model.unwrap(), benefits[0].treat_all.unwrap()],
        &[0.2 - 0.4 / 4.0, 0.3 - 0.7 / 4.0],
        1e-15,
    );
    assert_eq!((benefits[1].model, benefits[2].model), (Ok(0.0), Err(Undefined::NotFinite)));
}
