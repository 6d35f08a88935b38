//! The paired difference of two AUCs.

use serde::{Deserialize, Serialize};

use super::Fields;
use crate::results::Row;
use crate::stats::{Estimate, Metric};
use crate::tasks::Evaluation;

/// One AUC less another, on the same rows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Difference {
    pub aucs: [Option<f64>; 2],
    pub estimate: Estimate,
    pub degrees_of_freedom: Option<f64>,
}

impl Difference {
    /// From the replicates that both evaluations share.
    pub fn paired(own: &Evaluation, against: &Evaluation) -> Self {
        let [own, against] = [own, against].map(|side| side.draws(Metric::Auc).expect("any prediction has an AUC"));
        Self {
            aucs: [own.estimate.ok(), against.estimate.ok()],
            estimate: own.minus(against).summary(),
            degrees_of_freedom: own.degrees_of_freedom,
        }
    }

    pub fn p(&self) -> Option<f64> {
        self.estimate.p_value(self.degrees_of_freedom)
    }

    pub fn add_to(&self, row: Row) -> Row {
        let z = self.estimate.estimate.zip(self.estimate.se).map(|(estimate, se)| estimate / se);
        let row = row.with("auc", self.aucs[0]).with("auc_against", self.aucs[1]);
        row.estimate(self.estimate.clone()).with("z", z).with("p", self.p())
    }
}
