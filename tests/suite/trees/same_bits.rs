use prespec::kernels::{Level, limit_level};
use prespec::learn::learners::trees::{Boosting, Forest, SymmetricBoosting};
use prespec::learn::{Fitted, Learner};
use prespec::stats::Outcome;

use super::{Table, learner};

/// Each learner, with settings that reach every path of the kernels.
fn all_scores(table: &Table) -> Vec<Vec<f64>> {
    let data = table.training();
    let deep = [("trees", 3.0), ("depth", 9.0), ("min_weight", 0.0), ("rows", 0.7), ("columns", 0.8)];
    vec![
        table.fit::<Boosting>(&deep).scores(data.x),
        table.fit::<SymmetricBoosting>(&deep).scores(data.x),
        table.fit::<Forest>(&[("trees", 6.0)]).own_scores(&data),
        table.fit::<Forest>(&[("trees", 6.0), ("min_leaf", 9.0)]).own_scores(&data),
    ]
}

#[test]
fn large_fits_are_the_same_on_any_threads_and_instructions() {
    let table = Table::simulated(40_001, 30, 1);
    let on = |threads, level| {
        limit_level(level);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| all_scores(&table))
    };
    let found = [on(1, Level::Portable), on(3, Level::Avx2), on(8, Level::Avx512)];
    assert!(found[0] == found[1] && found[0] == found[2]);
}

fn assert_siblings_keep_their_bits<L: Learner>(other: (&str, [f64; 2])) {
    let (table, unseen) = (Table::simulated(800, 8, 2), Table::simulated(100, 8, 3));
    let mut siblings = Vec::new();
    for (trees, depth) in [(9.0, 2.0), (4.0, 7.0), (9.0, 7.0), (12.0, 4.0), (4.0, 7.0)] {
        siblings.extend(other.1.map(|value| learner::<L>(&[("trees", trees), ("depth", depth), (other.0, value)])));
    }
    for (sibling, shared) in siblings.iter().zip(L::fit_and_score(&siblings, &table.training(), &[&unseen.x])) {
        assert_eq!(shared.unwrap(), [sibling.fit(&table.training()).unwrap().scores(&unseen.x)]);
    }
}

#[test]
fn siblings_keep_the_bits_that_they_have_alone() {
    assert_siblings_keep_their_bits::<Boosting>(("rows", [0.5, 1.0]));
    assert_siblings_keep_their_bits::<SymmetricBoosting>(("rate", [0.1, 0.3]));
    assert_siblings_keep_their_bits::<Forest>(("min_leaf", [1.0, 5.0]));
}

#[test]
fn a_whole_weight_boosts_as_repeated_rows() {
    let mut table = Table::simulated(1500, 8, 4);
    table.weight = (0..1500).map(|row| f64::from(1 + row % 4)).collect();
    let rows: Vec<u32> = (0..1500).flat_map(|row| vec![row; 1 + row as usize % 4]).collect();
    let Outcome::Binary(cases) = table.outcome.select(&rows) else { unreachable!() };
    let repeated = Table::new(table.x.select_rows(&rows), cases);
    let settings = [("trees", 50.0)];
    assert_eq!(table.fit::<Boosting>(&settings), repeated.fit::<Boosting>(&settings));
    assert_eq!(table.fit::<SymmetricBoosting>(&settings), repeated.fit::<SymmetricBoosting>(&settings));
}
