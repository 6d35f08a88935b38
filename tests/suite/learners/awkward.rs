//! Awkward rows give a sound model or a clear error.

use prespec::kernels::{Matrix, Seed};
use prespec::learn::learners::{self, Model};
use prespec::learn::{Error, Fitted};
use rand::RngExt;

use super::{EVERY, Table, call, greatest_difference};

/// Whether there is a model. If so, it scores its own rows and far-off ones.
fn fits(table: &Table, model: &str) -> bool {
    let (call, columns) = (call(model), table.x.columns());
    let fitted = match table.try_model(model) {
        Ok(fitted) => fitted,
        Err(Error::TooFewRows { .. } | Error::Unfit { learner: "lda", .. }) => return false,
        Err(error) => panic!("{model}: {error}"),
    };
    assert!(fitted.is_sound(columns), "{model} on {} rows of {columns} columns", table.x.rows());
    let far = Matrix::from_fn(6, columns, |row, column| [0.0, 50.0, -1e9, 1e40, -1e150, 1e-300][(row + column) % 6]);
    let range = if learners::traits(&call).probabilities { 0.0..=1.0 } else { f64::MIN..=f64::MAX };
    let scores = [fitted.scores(&table.x), fitted.scores(&far), fitted.own_scores(&table.suiting(&call).training())];
    assert!(scores.iter().flatten().all(|score| range.contains(score)), "{model} gives {scores:?}");
    true
}

#[test]
fn constant_and_duplicate_columns_give_a_model() {
    let table = Table::simulated(300, 5, 1);
    let cell = |row, column| match column {
        0 => 0.0,
        1 => 0.7,
        2 => -3.0 * table.x[(row, 0)],
        _ => table.x[(row, (column - 3) % 5)],
    };
    let padded = Table { x: Matrix::from_fn(300, 13, cell), ..table.clone() };
    for model in EVERY {
        assert!(fits(&padded, model), "{model}");
    }
    for model in ["logistic()", "lda()", "cox()"] {
        let fitted = padded.model(model);
        assert_eq!(fitted.equation().unwrap().aliased, [0, 1, 3, 8, 9, 10, 11, 12], "{model}");
        assert!(greatest_difference(&fitted.scores(&padded.x), &table.scores(model, &table.x)) < 1e-9, "{model}");
    }
}

#[test]
fn with_nothing_to_learn_all_rows_get_one_score() {
    for columns in [0, 3] {
        let table = Table::new(Matrix::from_fn(200, columns, |_, _| 0.3), (0..200).map(|row| row % 4 == 0).collect());
        for model in EVERY {
            assert!(fits(&table, model), "{model}");
            let scores = table.scores(model, &table.x);
            assert!(scores.iter().all(|&score| score == scores[0]), "{model}");
            // The SVM gives no probability, the network has too few epochs, and the ensembles rebalance.
            if !["svm", "mlp", "easy_ensemble"].contains(&call(model).name.as_str()) {
                assert!((scores[0] - 0.25).abs() < 0.02, "{model} gives {}", scores[0]);
            }
        }
    }
}

#[test]
fn one_class_is_refused() {
    let mut table = Table::simulated(50, 4, 1);
    let (cases, others): (Vec<u32>, Vec<u32>) = (0..50).partition(|&row| table.cases()[row as usize]);
    let only = [table.rows(&others), table.rows(&[]), table.rows(&cases)];
    cases.iter().for_each(|&row| table.weight[row as usize] = 0.0);
    for model in EVERY {
        let timed = learners::traits(&call(model)).time_to_event;
        for table in [&only[0], &only[1], &table] {
            assert_eq!(table.try_model(model).err(), Some(Error::OneClass(if timed { "events" } else { "cases" })));
        }
        assert_eq!(only[2].try_model(model).err(), (!timed).then_some(Error::OneClass("non-cases")), "{model}");
    }
}

#[test]
fn tiny_wide_and_separable_samples_give_a_model_or_a_reason() {
    for (rows, columns) in [(2, 1), (2, 9), (3, 1), (5, 3), (17, 1), (17, 60), (33, 4)] {
        let mut random = Seed(1).random();
        let cell = |row, column| if column == 0 { row as f64 } else { random.random() };
        let x = Matrix::from_fn(rows, columns, cell);
        for cases in [1, rows / 2, rows - 1] {
            let table = Table::new(x.clone(), (0..rows).map(|row| row < cases).collect());
            for model in EVERY {
                assert!(fits(&table, model) || model.contains("lda") || model.starts_with("knn"), "{model}");
            }
        }
    }
}

#[test]
fn one_weight_that_dwarfs_the_rest_gives_a_model() {
    for heavy in [0, 1, 2] {
        let mut table = Table::simulated(200, 5, 1);
        table.weight = (0..200).map(|row| if row == heavy { 199.9 } else { [1e-3, 1e-12][row % 2] }).collect();
        for model in EVERY {
            assert!(fits(&table, model), "{model}");
        }
    }
}

#[test]
fn the_ends_of_each_range_give_a_model() {
    let table = Table::simulated(120, 5, 1);
    for model in [
        "logistic(c = 1e-12, l1 = 1)",
        "logistic(c = 1e12, l1 = 1)",
        "cox(c = 1e-12)",
        "svm(c = 1e-9, gamma = 1e-9)",
        "svm(c = 1e9, gamma = 1e9)",
        "svm(c = 1e9, gamma = 1)",
        "mlp(layers = [1], l2 = 1e6, rate = 1, epochs = 3, batch = 1)",
        "mlp(layers = [300, 300, 300], l2 = 0, rate = 1, epochs = 3, batch = 65536)",
        "knn(neighbours = 1)",
        "knn(neighbours = 120)",
        "naive_bayes(smoothing = 1e-12)",
        "tree(depth = 64, min_leaf = 1)",
        "tree(min_leaf = 1000000)",
    ] {
        assert!(fits(&table, model), "{model}");
    }
}

#[test]
fn the_wrong_kind_of_outcome_is_refused() {
    let (binary, timed) = Table::recorded();
    for call in EVERY.map(call) {
        let table = if learners::traits(&call).time_to_event { &binary } else { &timed };
        assert!(matches!(learners::fit(&call, &table.training()), Err(Error::WrongOutcome(_))), "{call}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let table = |rows, columns| Table::new(Matrix::zeros(rows, columns), (0..rows).map(|row| row % 2 == 0).collect());
    let (wide, long) = (table(4, 5001), table(250_001, 1));
    let (large, deep) = ("mlp(layers = [4096])", &*format!("mlp(layers = {:?})", [1; 101]));
    for (table, models) in [(wide, &["logistic()", "lda()", "cox()", large, deep][..]), (long, &["svm()", "knn()"])] {
        for model in models {
            assert!(matches!(table.try_model(model), Err(Error::PastLimit { .. })), "{model}");
        }
    }
}

#[test]
fn a_damaged_model_is_unsound_or_scores_without_a_panic() {
    let (table, mut random) = (Table::simulated(60, 4, 5), Seed(1).random());
    let few = table.x.select_rows(&[0, 1, 2]);
    for model in EVERY {
        let (bytes, mut refused) = (postcard::to_stdvec(&table.model(model)).unwrap(), 0);
        for attempt in 0..400 {
            let mut damaged = bytes.clone();
            // Most lengths are near the start.
            let reach = if attempt % 2 == 0 { bytes.len() } else { 24 };
            damaged[random.random_range(0..reach)] ^= 1 << random.random_range(0..8);
            match postcard::from_bytes::<Model>(&damaged) {
                Ok(model) if model.is_sound(4) => assert_eq!(model.scores(&few).len(), 3),
                _ => refused += 1,
            }
        }
        assert!(refused > 0, "{model}");
    }
}
