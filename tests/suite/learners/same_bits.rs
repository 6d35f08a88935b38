//! A result depends on the rows, the settings and the seed, and on nothing else.

use prespec::kernels::{Level, Matrix, limit_level};
use prespec::learn::Fitted;
use prespec::learn::learners::{self, Model};

use super::{EVERY, Table, call};

/// Rows, columns and settings that reach the threads and the other paths that only a large fit takes.
const LARGE: [(usize, usize, &str); 11] = [
    (12_001, 61, "logistic(c = 1)"),
    (12_001, 61, "lda()"),
    (12_001, 45, "cox()"),
    (100_001, 3, "naive_bayes()"),
    (2501, 9, "svm()"),
    (1001, 90, "mlp(layers = [130, 40], epochs = 1, batch = 300)"),
    (40_001, 30, "boosting(trees = 3, depth = 9, min_weight = 0, rows = 0.7, columns = 0.8)"),
    (40_001, 30, "symmetric_boosting(trees = 3, depth = 9)"),
    (40_001, 30, "forest(trees = 6)"),
    (40_001, 30, "forest(trees = 6, min_leaf = 9)"),
    (301, 5, "easy_ensemble(lda(), members = 70)"),
];

/// One test, because the level belongs to the whole process.
#[test]
fn any_threads_and_instructions_give_the_same_bits() {
    for (rows, columns, model) in EVERY.map(|model| (301, 7, model)).into_iter().chain(LARGE) {
        let (table, unseen) = (Table::simulated(rows, columns, 1), Table::simulated(rows.min(9001), columns, 2));
        let on = |threads, level| {
            limit_level(level);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| table.everything(model, &unseen.x))
        };
        let found = [on(1, Level::Portable), on(3, Level::Avx2), on(8, Level::Avx512)];
        assert!(found[0] == found[1] && found[0] == found[2], "{model} on {rows} rows");
    }
}

#[test]
fn a_stored_model_predicts_the_same() {
    let (table, unseen) = (Table::simulated(300, 7, 1), Table::simulated(200, 7, 2));
    for model in EVERY {
        let fitted = table.model(model);
        let copies: [Model; 2] = [
            postcard::from_bytes(&postcard::to_stdvec(&fitted).unwrap()).unwrap(),
            serde_json::from_str(&serde_json::to_string(&fitted).unwrap()).unwrap(),
        ];
        for copy in copies {
            assert!(copy.is_sound(7) && !copy.is_sound(0), "{model}");
            assert!(copy.scores(&unseen.x) == fitted.scores(&unseen.x), "{model}");
        }
    }
}

#[test]
fn a_score_does_not_depend_on_the_other_rows() {
    let (table, unseen) = (Table::simulated(300, 7, 1), Table::simulated(600, 7, 2));
    for model in EVERY {
        let fitted = table.model(model);
        let together = fitted.scores(&unseen.x);
        for row in [0, 17, 300, 599] {
            assert_eq!(fitted.scores(&unseen.x.select_rows(&[row])), [together[row as usize]], "{model}");
        }
        assert!(fitted.scores(&Matrix::zeros(0, 7)).is_empty());
    }
}

#[test]
fn siblings_keep_the_bits_that_they_have_alone() {
    let grids = [
        "logistic(c = tune(0.1, 10), l1 = tune(0, 1))",
        "svm(c = tune(3, 0.1, 1), gamma = tune(0.1, scale))",
        "forest(trees = tune(9, 4, 12), depth = tune(2, none, 7), min_leaf = tune(1, 5))",
        "boosting(trees = tune(9, 4, 12), depth = tune(2, 7), rows = tune(0.5, 1))",
        "symmetric_boosting(trees = tune(9, 4, 12), depth = tune(2, 7), rate = tune(0.1, 0.3))",
        "mlp(layers = tune([9], [20, 7]), l2 = tune(0, 0.1), rate = tune(0.01, 0.1), epochs = tune(3, 2), batch = tune(50, 64))",
        // The last has too few rows, and fails alone.
        "knn(neighbours = tune(3, 9, 5000))",
        "naive_bayes(smoothing = tune(0.001, 0.1))",
        "tree(depth = tune(2, 4))",
        "cox(c = tune(0.1, 10))",
        "easy_ensemble(svm(c = tune(0.1, 1), gamma = tune(0.1, scale)), members = tune(3, 2))",
        "easy_ensemble(forest(trees = tune(5, 3), depth = tune(3, none)), members = tune(2, 3))",
        "easy_ensemble(lda(), members = tune(40, 3))",
    ];
    let (mut table, unseen) = (Table::simulated(800, 8, 2), Table::simulated(100, 8, 3));
    table.weight[5] = 0.0;
    for grid in grids {
        let mut siblings = call(grid).candidates();
        siblings.push(siblings[0].clone());
        let table = table.suiting(&siblings[0]);
        let together =
            learners::fit_and_score(&siblings.iter().collect::<Vec<_>>(), &table.training(), &[&unseen.x, &table.x]);
        assert_eq!(together.len(), siblings.len());
        for (sibling, together) in siblings.iter().zip(together) {
            let alone = learners::fit(sibling, &table.training());
            assert!(together == alone.map(|model| vec![model.scores(&unseen.x), model.scores(&table.x)]), "{sibling}");
        }
    }
}
