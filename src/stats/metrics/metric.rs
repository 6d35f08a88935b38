//! The metrics' names and ranges, and what each needs.

use serde::{Deserialize, Serialize};

use crate::kernels::select;
use crate::stats::estimate::UNBOUNDED;
use crate::stats::{Outcome, Undefined};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Metric {
    Auc,
    AveragePrecision,
    Brier,
    Citl,
    Slope,
    OeRatio,
    Sensitivity,
    Specificity,
    Ppv,
    Npv,
    Accuracy,
    F1,
    Mcc,
    CIndex,
    UnoC,
}

use Metric::*;

impl Metric {
    pub const ALL: [Self; 15] = [
        Auc,
        AveragePrecision,
        Brier,
        Citl,
        Slope,
        OeRatio,
        Sensitivity,
        Specificity,
        Ppv,
        Npv,
        Accuracy,
        F1,
        Mcc,
        CIndex,
        UnoC,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Auc => "auc",
            AveragePrecision => "average_precision",
            Brier => "brier",
            Citl => "citl",
            Slope => "slope",
            OeRatio => "oe_ratio",
            Sensitivity => "sensitivity",
            Specificity => "specificity",
            Ppv => "ppv",
            Npv => "npv",
            Accuracy => "accuracy",
            F1 => "f1",
            Mcc => "mcc",
            CIndex => "c_index",
            UnoC => "uno_c",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|metric| metric.name() == name)
    }

    /// The lowest and highest value that it can take.
    pub fn range(self) -> [f64; 2] {
        match self {
            Citl | Slope => UNBOUNDED,
            OeRatio => [0.0, f64::INFINITY],
            Mcc => [-1.0, 1.0],
            _ => [0.0, 1.0],
        }
    }

    pub fn needs_probabilities(self) -> bool {
        matches!(self, Brier | Citl | Slope | OeRatio)
    }

    pub fn needs_threshold(self) -> bool {
        matches!(self, Sensitivity | Specificity | Ppv | Npv | Accuracy | F1 | Mcc)
    }

    pub(super) fn applies(self, outcome: &Outcome, predictions: &Predictions) -> Result<(), Undefined> {
        match (self, outcome) {
            (CIndex | UnoC, Outcome::Binary(_)) | (Citl, Outcome::TimeToEvent { .. }) => Err(Undefined::WrongOutcome),
            _ if self.needs_probabilities() && !predictions.probabilities => Err(Undefined::NotProbabilities),
            _ if self.needs_threshold() && predictions.flagged.is_none() => Err(Undefined::NoThreshold),
            _ => Ok(()),
        }
    }
}

/// The metrics that apply to this kind of outcome and prediction.
pub fn metrics_for(outcome: &Outcome, predictions: &Predictions) -> Vec<Metric> {
    Metric::ALL.into_iter().filter(|metric| metric.applies(outcome, predictions).is_ok()).collect()
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Predictions {
    pub values: Vec<f64>,
    /// Otherwise the values are only a ranking.
    pub probabilities: bool,
    /// For each row, as thresholds differ between folds.
    pub flagged: Option<Vec<bool>>,
}

impl Predictions {
    pub fn select(&self, rows: &[u32]) -> Self {
        Self {
            values: select(&self.values, rows),
            probabilities: self.probabilities,
            flagged: self.flagged.as_ref().map(|flagged| select(flagged, rows)),
        }
    }
}
