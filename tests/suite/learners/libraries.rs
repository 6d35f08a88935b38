//! Cross-checks against linfa and smartcore, without weights, which they do not use.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_bayes::{GaussianNb, NaiveBayes};
use ndarray::{Array2, Ix1};
use smartcore::ensemble::random_forest_classifier::{RandomForestClassifier, RandomForestClassifierParameters};
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};
use smartcore::svm::Kernels;
use smartcore::svm::svc::{SVC, SVCParameters};
use smartcore::tree::decision_tree_classifier::{DecisionTreeClassifier, DecisionTreeClassifierParameters};

use super::Table;
use crate::project::assert_all_near;

fn table() -> Table {
    Table::recorded().0.unweighted()
}

fn for_linfa(table: &Table) -> Dataset<f64, bool, Ix1> {
    Dataset::new(Array2::from_shape_fn((240, 4), |cell| table.x[cell]), table.cases().iter().copied().collect())
}

fn for_smartcore(table: &Table) -> (DenseMatrix<f64>, Vec<i32>) {
    let x = DenseMatrix::new(table.x.rows(), table.x.columns(), table.x.values().to_vec(), true).unwrap();
    (x, table.cases().iter().map(|&case| if case { 1 } else { -1 }).collect())
}

/// The share of rows that the scores put in the same class.
fn agreement(scores: &[f64], classes: &[i32]) -> f64 {
    let same = scores.iter().zip(classes).filter(|&(&score, &class)| (score > 0.5) == (class == 1));
    same.count() as f64 / scores.len() as f64
}

#[test]
fn logistic_matches_linfa() {
    let (table, data) = (table(), for_linfa(&table()));
    for (model, alpha) in [("logistic()", 0.0), ("logistic(c = 0.1)", 10.0)] {
        let theirs =
            linfa_logistic::LogisticRegression::new().alpha(alpha).gradient_tolerance(1e-7).fit(&data).unwrap();
        let of_case = |risk: f64| if theirs.labels().pos.class { risk } else { 1.0 - risk };
        let expected = theirs.predict_probabilities(&data.records).mapv(of_case).to_vec();
        assert_all_near(&table.scores(model, &table.x), &expected, 1e-5);
    }
}

#[test]
fn naive_bayes_matches_linfa() {
    let (table, data) = (table(), for_linfa(&table()));
    let theirs = GaussianNb::params().var_smoothing(1e-9).fit(&data).unwrap();
    let (risks, classes) = theirs.predict_proba(data.records.view());
    let expected = risks.column(classes.iter().position(|&&case| case).unwrap()).to_vec();
    assert_all_near(&table.scores("naive_bayes()", &table.x), &expected, 1e-8);
}

#[test]
fn knn_matches_smartcore() {
    let (table, (x, classes)) = (table(), for_smartcore(&table()));
    let theirs = KNNClassifier::fit(&x, &classes, KNNClassifierParameters::default().with_k(9)).unwrap();
    let expected: Vec<f64> = theirs.predict_proba(&x).unwrap().iter().map(|shares| shares[1]).collect();
    assert_all_near(&table.scores("knn(neighbours = 9)", &table.x), &expected, 1e-12);
}

/// smartcore's solver is LASVM, which nears the optimum over several passes.
#[test]
fn the_svm_matches_smartcore() {
    let (table, (x, classes)) = (table(), for_smartcore(&table()));
    let kernel = Kernels::rbf().with_gamma(0.3);
    let settings = SVCParameters::default().with_c(2.0).with_kernel(kernel).with_epoch(10).with_seed(Some(1));
    let expected = SVC::fit(&x, &classes, &settings).unwrap().decision_function(&x).unwrap();
    assert_all_near(&table.scores("svm(c = 2, gamma = 0.3)", &table.x), &expected, 0.01);
}

#[test]
fn a_tree_classifies_as_smartcores() {
    let (table, (x, classes)) = (table(), for_smartcore(&table()));
    let settings = DecisionTreeClassifierParameters::default().with_max_depth(2).with_min_samples_leaf(10);
    let expected = DecisionTreeClassifier::fit(&x, &classes, settings).unwrap().predict(&x).unwrap();
    assert_eq!(agreement(&table.scores("tree(depth = 2, min_leaf = 10)", &table.x), &expected), 1.0);
}

/// The two draw other samples, so they part on rows near one half.
#[test]
fn a_forest_classifies_much_as_smartcores() {
    let (table, unseen) = (table(), table().rows(&(160..240).collect::<Vec<_>>()));
    let table = table.rows(&(0..160).collect::<Vec<_>>());
    let (x, classes) = for_smartcore(&table);
    let settings = RandomForestClassifierParameters::default().with_n_trees(300).with_m(2).with_min_samples_leaf(5);
    let theirs = RandomForestClassifier::fit(&x, &classes, settings).unwrap();
    let scores = table.scores("forest(trees = 300, min_leaf = 5, features = 2)", &unseen.x);
    assert!(agreement(&scores, &theirs.predict(&for_smartcore(&unseen).0).unwrap()) >= 0.9);
}
