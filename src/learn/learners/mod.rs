//! The list of learners, and the one way in to each of them.

mod cox;
mod describe;
mod easy_ensemble;
mod guard;
mod knn;
mod lda;
mod logistic;
mod mlp;
mod naive_bayes;
mod svm;
mod tree;
pub mod trees;

use serde::{Deserialize, Serialize};

pub use describe::describe;
pub(super) use guard::check_classes;

use super::{Demand, Fitted, Learner, Result, Training, Traits};
use crate::kernels::Matrix;
use crate::schema::{Call, Declaration, Settings};
use crate::stats::regression::Equation;

/// A call that reaches these functions has been checked against the declarations.
fn unlisted(call: &Call) -> ! {
    panic!("`{}` is not a listed learner", call.name)
}

macro_rules! learners {
    ($($name:literal => $variant:ident($learner:ty),)*) => {
        /// Any fitted learner.
        #[derive(Serialize, Deserialize)]
        pub enum Model {
            $(#[serde(rename = $name)] $variant(<$learner as Learner>::Model),)*
        }

        pub fn declarations() -> Vec<&'static Declaration> {
            vec![$(&<$learner>::DECLARATION),*]
        }

        /// For a tuned call, those of its first candidate.
        pub fn traits(call: &Call) -> Traits {
            match call.name.as_str() {
                $($name => <$learner>::new(&call.candidates()[0].settings).traits(),)*
                _ => unlisted(call),
            }
        }

        /// For one candidate.
        pub fn demand(call: &Call, rows: f64, columns: f64) -> Demand {
            match call.name.as_str() {
                $($name => <$learner>::new(&call.settings).demand(rows, columns),)*
                _ => unlisted(call),
            }
        }

        /// Candidates of one learner with equal text gain from running as one batch.
        pub fn sharing(call: &Call) -> String {
            match call.name.as_str() {
                $($name => <$learner>::new(&call.settings).sharing(),)*
                _ => unlisted(call),
            }
        }

        /// Fits one candidate. Rows of zero weight are left out.
        pub fn fit(call: &Call, data: &Training) -> Result<Model> {
            match call.name.as_str() {
                $($name => guard::fit(&<$learner>::new(&call.settings), data).map(Model::$variant),)*
                _ => unlisted(call),
            }
        }

        /// For each candidate of one learner, its scores on each target.
        pub fn fit_and_score(calls: &[&Call], data: &Training, targets: &[&Matrix]) -> Vec<Result<Vec<Vec<f64>>>> {
            let Some(first) = calls.first() else { return Vec::new() };
            assert!(calls.iter().all(|call| call.name == first.name), "a batch holds one learner");
            match first.name.as_str() {
                $($name => guard::fit_and_score::<$learner>(calls, data, targets),)*
                _ => unlisted(first),
            }
        }

        impl Fitted for Model {
            fn scores(&self, x: &Matrix) -> Vec<f64> {
                match self { $(Self::$variant(model) => model.scores(x),)* }
            }

            fn own_scores(&self, data: &Training) -> Vec<f64> {
                match self { $(Self::$variant(model) => guard::own_scores(model, data),)* }
            }

            fn member_scores(&self, x: &Matrix) -> Option<Vec<Vec<f64>>> {
                match self { $(Self::$variant(model) => model.member_scores(x),)* }
            }

            fn is_sound(&self, columns: usize) -> bool {
                match self { $(Self::$variant(model) => model.is_sound(columns),)* }
            }

            fn equation(&self) -> Option<Equation> {
                match self { $(Self::$variant(model) => model.equation(),)* }
            }

            fn competing_equation(&self) -> Option<Equation> {
                match self { $(Self::$variant(model) => model.competing_equation(),)* }
            }
        }
    };
}

// Stored models name their learner by this text or by its place here, so a new one goes at the end.
learners! {
    "logistic" => Logistic(logistic::Logistic),
    "forest" => Forest(trees::Forest),
    "boosting" => Boosting(trees::Boosting),
    "symmetric_boosting" => SymmetricBoosting(trees::SymmetricBoosting),
    "lda" => Lda(lda::Lda),
    "svm" => Svm(svm::Svm),
    "mlp" => Mlp(mlp::Mlp),
    "cox" => Cox(cox::Cox),
    "knn" => Knn(knn::Knn),
    "naive_bayes" => NaiveBayes(naive_bayes::NaiveBayes),
    "tree" => Tree(tree::Tree),
    "easy_ensemble" => EasyEnsemble(easy_ensemble::EasyEnsemble),
}

/// Whether the procedure calibrates these candidates. A learner that gives no probability is always calibrated.
pub fn is_calibrated(candidates: &[Call], procedure: &Settings) -> bool {
    procedure.call("calibrate").name != "none" || candidates.iter().any(|candidate| !traits(candidate).probabilities)
}
