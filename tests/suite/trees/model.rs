use prespec::kernels::{Matrix, Seed};
use prespec::learn::Fitted;
use prespec::learn::learners::trees::{Boosting, Forest, SymmetricBoosting, Trees};
use rand::RngExt;
use serde::Deserialize;

use super::Table;
use crate::project::assert_all_near;

/// A model as `docs/trees.md` describes it.
#[derive(Deserialize)]
pub struct Stored {
    link: serde_json::Value,
    pub cuts: Vec<Cut>,
    sizes: Vec<usize>,
    nodes: Vec<u8>,
}

#[derive(Deserialize)]
pub struct Cut {
    pub column: usize,
    threshold: f32,
}

impl Stored {
    pub fn of(model: &Trees) -> Self {
        serde_json::from_value(serde_json::to_value(model).unwrap()).unwrap()
    }

    pub fn trees(&self) -> Vec<Vec<u32>> {
        let mut words = self.nodes.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
        self.sizes.iter().map(|&size| words.by_ref().take(size).collect()).collect()
    }

    fn scores(&self, x: &Matrix) -> Vec<f64> {
        let trees = self.trees();
        let leaf = |tree: &[u32], row: usize| {
            let mut place = 0;
            while tree[place] % 2 == 1 {
                let cut = &self.cuts[tree[place] as usize / 2];
                let splits_before = tree[..place].iter().filter(|&node| node % 2 == 1).count();
                place = 2 * splits_before + 1 + usize::from(x.column(cut.column)[row] as f32 > cut.threshold);
            }
            f64::from(f32::from_bits(tree[place]))
        };
        let link = |sum: f64| match self.link["logistic"]["intercept"].as_f64() {
            Some(intercept) => 1.0 / (1.0 + (-intercept - sum).exp()),
            None => sum / trees.len() as f64,
        };
        (0..x.rows()).map(|row| link(trees.iter().map(|tree| leaf(tree, row)).sum())).collect()
    }
}

#[test]
fn scores_are_those_of_walking_the_stored_trees() {
    let (table, large, unseen) =
        (Table::simulated(3000, 9, 1), Table::simulated(60_000, 9, 2), Table::simulated(700, 9, 3));
    let mut models = vec![large.fit::<Forest>(&[("trees", 2.0)]).trees];
    assert!(Stored::of(&models[0]).sizes[0] > 12_000, "such trees are scored in another way");
    for depth in [1.0, 3.0, 6.0, 7.0, 8.0, 9.0, 12.0] {
        let settings = [("trees", 3.0), ("depth", depth), ("min_weight", 0.0), ("l2", 0.1)];
        let forest = table.fit::<Forest>(&settings).trees;
        models.extend([table.fit::<Boosting>(&settings), table.fit::<SymmetricBoosting>(&settings), forest]);
    }
    for model in models {
        assert!(model.is_sound(9));
        assert_all_near(&model.scores(&unseen.x), &Stored::of(&model).scores(&unseen.x), 1e-6);
        assert!(model.scores(&Matrix::zeros(0, 9)).is_empty());
    }
}

#[test]
fn no_threshold_is_a_participants_value() {
    let table = Table::simulated(1000, 4, 4);
    let cuts = Stored::of(&table.fit::<Forest>(&[("trees", 20.0)]).trees).cuts;
    assert!(cuts.len() > 250);
    assert!(cuts.iter().all(|cut| table.x.column(cut.column).iter().all(|&value| value as f32 != cut.threshold)));
}

#[test]
fn a_very_common_value_leaves_the_bins_to_the_others() {
    let x = Matrix::from_fn(4000, 1, |row, _| row.saturating_sub(3600) as f64);
    let table = Table::new(x, (0..4000).map(|row| row % 3 == 0).collect());
    assert!(Stored::of(&table.fit::<Forest>(&[("trees", 50.0)]).trees).cuts.len() > 200);
}

#[test]
fn with_nothing_to_split_every_row_gets_the_prevalence() {
    for columns in [0, 3] {
        let table = Table::new(Matrix::zeros(400, columns), (0..400).map(|row| row < 100).collect());
        assert_all_near(&table.fit::<Boosting>(&[]).scores(&table.x), &[0.25; 400], 1e-6);
        assert_all_near(&table.fit::<SymmetricBoosting>(&[]).scores(&table.x), &[0.25; 400], 1e-6);
        assert_all_near(&table.fit::<Forest>(&[]).scores(&table.x), &[0.25; 400], 0.005);
    }
}

#[test]
fn a_damaged_model_is_unsound_or_still_gives_probabilities() {
    let table = Table::simulated(60, 4, 5);
    let settings = [("trees", 3.0)];
    let (mut random, mut refused) = (Seed(1).random(), 0);
    for model in [table.fit::<Forest>(&settings).trees, table.fit::<SymmetricBoosting>(&settings)] {
        assert!(!model.is_sound(0));
        let bytes = postcard::to_stdvec(&model).unwrap();
        for _ in 0..4000 {
            let mut damaged = bytes.clone();
            (0..2).for_each(|_| damaged[random.random_range(0..bytes.len())] ^= 1 << random.random_range(0..8));
            match postcard::from_bytes::<Trees>(&damaged) {
                Ok(model) if model.is_sound(4) => {
                    assert!(model.scores(&table.x).iter().all(|risk| (0.0..=1.0).contains(risk)))
                }
                _ => refused += 1,
            }
        }
    }
    assert!(refused > 0);
}
