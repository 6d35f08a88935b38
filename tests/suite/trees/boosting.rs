use prespec::kernels::Matrix;
use prespec::learn::learners::trees::{Boosting, SymmetricBoosting};
use prespec::learn::{Error, Fitted, Learner};

use super::model::Stored;
use super::{Expected, Table, learner};
use crate::project::assert_all_near;

#[test]
fn boosting_matches_xgboost() {
    let (table, expected) = Expected::read();
    expected.xgboost.iter().for_each(|reference| reference.assert_matched_by::<Boosting>(&table));
}

/// With two binary columns, a tree of depth two has the four cells for leaves, whichever column comes first.
#[test]
fn a_symmetric_tree_takes_a_newton_step_in_each_cell() {
    let cases_in_100 = [10, 30, 50, 90];
    let x = Matrix::from_fn(400, 2, |row, column| ((row / 100) >> column & 1) as f64);
    let table = Table::new(x, (0..400).map(|row| row % 100 < cases_in_100[row / 100]).collect());
    let model = table.fit::<SymmetricBoosting>(&[("trees", 1.0), ("depth", 2.0), ("rate", 0.5), ("l2", 5.0)]);
    let margin = |cases: usize| (0.45_f64 / 0.55).ln() + 0.5 * (cases as f64 - 45.0) / (45.0 * 0.55 + 5.0);
    let expected: Vec<_> = (0..400).map(|row| 1.0 / (1.0 + (-margin(cases_in_100[row / 100])).exp())).collect();
    assert_all_near(&model.scores(&table.x), &expected, 1e-6);
}

#[test]
fn each_level_of_a_symmetric_tree_has_one_cut() {
    let model = Table::simulated(500, 8, 1).fit::<SymmetricBoosting>(&[("trees", 20.0), ("depth", 4.0)]);
    for tree in Stored::of(&model).trees() {
        assert_eq!(tree.len(), 31);
        assert!((1..4).all(|level| tree[(1 << level) - 1..(2 << level) - 1].windows(2).all(|pair| pair[0] == pair[1])));
    }
}

#[test]
fn a_tree_uses_only_its_share_of_the_columns() {
    let model = Table::simulated(2000, 12, 2).fit::<Boosting>(&[("trees", 40.0), ("depth", 6.0), ("columns", 0.25)]);
    let stored = Stored::of(&model);
    let columns = |tree: &Vec<u32>| -> std::collections::BTreeSet<_> {
        tree.iter().filter(|&node| node % 2 == 1).map(|&node| stored.cuts[node as usize / 2].column).collect()
    };
    assert_eq!(stored.trees().iter().map(|tree| columns(tree).len()).max(), Some(3));
    assert_eq!(columns(&stored.trees().concat()).len(), 12);
}

/// In each half, the gradient is ±0.5 and the hessian 0.25 a row, so a strong penalty makes the leaf count the rows.
#[test]
fn a_tree_sees_its_share_of_the_rows_and_whole_persons() {
    let x = Matrix::from_fn(20_000, 1, |row, _| (row / 10_000) as f64);
    let mut table = Table::new(x, (0..20_000).map(|row| row >= 10_000).collect());
    let sampled_cases = |table: &Table| {
        let model = table.fit::<Boosting>(&[("trees", 1.0), ("rate", 1.0), ("l2", 1e4), ("rows", 0.3)]);
        let risk = model.scores(&table.x)[10_000];
        let leaf = (risk / (1.0 - risk)).ln();
        (1e4 * leaf / (0.5 - 0.25 * leaf)).round()
    };
    // Four binomial standard deviations.
    assert!((sampled_cases(&table) - 3000.0).abs() < 184.0);
    table.person = Some((0..20_000).map(|row| row / 250).collect());
    assert!(sampled_cases(&table) > 0.0 && sampled_cases(&table) % 250.0 == 0.0);
}

#[test]
fn rare_cases_among_light_rows_keep_their_risk() {
    let (rows, light) = (100_000, 20_000);
    let x = Matrix::from_fn(rows, 1, |row, _| f64::from(row < light));
    let mut table = Table::new(x, (0..rows).map(|row| row % if row < light { 1000 } else { 5000 } == 0).collect());
    table.weight = (0..rows).map(|row| if row < light { 0.00125 } else { 1.25 }).collect();
    let scores =
        table.fit::<Boosting>(&[("trees", 40.0), ("rate", 0.5), ("l2", 0.0), ("min_weight", 0.0)]).scores(&table.x);
    assert_all_near(&[scores[0] * 1000.0, scores[light] * 5000.0], &[1.0, 1.0], 0.01);
}

#[test]
fn separable_rows_with_no_penalty_stay_finite() {
    let table = Table::new(Matrix::from_fn(40, 1, |row, _| row as f64), (0..40).map(|row| row >= 20).collect());
    let model = table.fit::<Boosting>(&[("trees", 500.0), ("rate", 1.0), ("l2", 0.0), ("min_weight", 0.0)]);
    assert!(model.is_sound(1));
    assert_all_near(&model.scores(&table.x), &[[0.0; 20], [1.0; 20]].concat(), 1e-5);
}

#[test]
fn too_many_columns_for_the_depth_are_refused() {
    let table = Table::simulated(20, 513, 3);
    let refusal = learner::<SymmetricBoosting>(&[("depth", 12.0)]).fit(&table.training());
    assert!(matches!(refusal, Err(Error::PastLimit { limit: 512, found: 513, .. })));
}
