use prespec::kernels::{Matrix, Seed};
use prespec::learn::Fitted;
use prespec::learn::learners::trees::Forest;
use rand::RngExt;

use super::model::Stored;
use super::{Expected, Table};
use crate::project::assert_all_near;

/// Where all rows are one person's, each bag holds every row once.
#[test]
fn a_tree_on_all_rows_and_columns_matches_scikit_learn() {
    let (mut table, expected) = Expected::read();
    table.person = Some(vec![7; table.weight.len()]);
    expected.tree.iter().for_each(|reference| reference.assert_matched_by::<Forest>(&table));
}

/// The mean score of the cases, minus that of the others.
fn separation(scores: &[f64], cases: &[bool]) -> f64 {
    let mean = |wanted| {
        let chosen: Vec<_> = scores.iter().zip(cases).filter(|(_, case)| **case == wanted).map(|row| row.0).collect();
        chosen.iter().copied().sum::<f64>() / chosen.len() as f64
    };
    mean(true) - mean(false)
}

#[test]
fn own_scores_of_noise_are_out_of_bag_for_whole_persons() {
    let mut random = Seed(4).random();
    let persons = Matrix::from_fn(600, 4, |_, _| random.random());
    let is_case: Vec<bool> = (0..600).map(|_| random.random()).collect();
    let person: Vec<u32> = (0..1800).map(|row| row % 600).collect();
    let mut table = Table::new(persons.select_rows(&person), is_case.repeat(3));
    let own = |table: &Table| {
        separation(&table.fit::<Forest>(&[("trees", 100.0)]).own_scores(&table.training()), &is_case.repeat(3))
    };
    assert!(own(&table) > 0.8, "a person's other rows give the outcome away");
    table.person = Some(person.iter().map(|person| 1000 * person).collect());
    assert!(own(&table).abs() < 0.05);
}

#[test]
fn one_tree_scores_the_rows_that_it_left_out_and_gives_the_others_the_prevalence() {
    let mut table = Table::simulated(5000, 4, 5);
    table.weight.fill(1.0);
    let model = table.fit::<Forest>(&[("trees", 1.0)]);
    let (own, scores) = (model.own_scores(&table.training()), model.scores(&table.x));
    let prevalence = table.outcome.events() as f64 / 5000.0;
    let left_out: Vec<_> = (0..5000).filter(|&row| own[row] != prevalence).collect();
    assert!(left_out.iter().all(|&row| own[row] == scores[row]));
    assert_all_near(&[left_out.len() as f64 / 5000.0], &[(-1.0_f64).exp()], 0.02);
}

/// Only the first of 16 columns tells anything, so it is the root whenever it is drawn.
#[test]
fn features_is_a_root_a_share_or_a_count() {
    let mut random = Seed(6).random();
    let x = Matrix::from_fn(200, 16, |row, column| if column == 0 { row as f64 } else { random.random() });
    let table = Table::new(x, (0..200).map(|row| row < 100).collect());
    for (features, drawn) in [(None, 4.0), (Some(0.5), 8.0), (Some(1.0), 1.0), (Some(99.0), 16.0)] {
        let settings: Vec<_> =
            [("trees", 2000.0), ("depth", 1.0)].into_iter().chain(features.map(|it| ("features", it))).collect();
        let stored = Stored::of(&table.fit::<Forest>(&settings).trees);
        let roots = stored.trees().iter().filter(|tree| stored.cuts[tree[0] as usize / 2].column == 0).count();
        assert_all_near(&[roots as f64 / 2000.0], &[drawn / 16.0], 0.04);
    }
}
