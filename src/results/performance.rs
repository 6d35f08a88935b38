//! Fitted models, and how they perform.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Count;

/// With a 95% interval. Whatever is undefined is null, and `reason` says why.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    pub estimate: Option<f64>,
    pub se: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Model {
    /// As chosen by tuning.
    pub settings: IndexMap<String, Value>,
    pub tuning_score: Option<f64>,
    /// Every candidate, where there was more than one.
    pub tuning: Vec<Candidate>,
    pub calibration: Option<Calibration>,
    pub threshold: Option<f64>,
    /// On the predictors' own scale and before calibration, keyed `intercept`, `NAME` or `NAME=LEVEL`.
    /// A spline adds `NAME'`, `NAME''` and so on, and an interaction `A:B`. A Cox model's intercept is the
    /// log of its baseline cumulative hazard at the horizon. Null is a coefficient with no finite estimate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coefficients: Option<IndexMap<String, Option<f64>>>,
    /// Of the coefficients of an unpenalised, unweighted fit, by Rubin's rules under multiple imputation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standard_errors: Option<IndexMap<String, Option<f64>>>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub knots: IndexMap<String, Vec<f64>>,
    /// What stands in for a missing predictor under `median_mode`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub imputed: IndexMap<String, Value>,
    /// The terms that `select` kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selected: Option<Vec<String>>,
    /// The exported model, relative to the output folder.
    pub file: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    /// The searched settings alone.
    pub settings: IndexMap<String, Value>,
    pub score: f64,
}

/// The probability is 1 / (1 + exp(−intercept − slope × s)), where s is the logit of the learner's
/// probability, or its score where it gives no probability.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Calibration {
    pub intercept: f64,
    pub slope: f64,
}

/// A curve is empty where it is undefined.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Curves {
    /// Pairs of 1 − specificity, on a fixed grid, and sensitivity.
    pub roc: Vec<[f64; 2]>,
    /// Pairs of recall, on a fixed grid, and precision.
    pub precision_recall: Vec<[f64; 2]>,
    pub calibration: Vec<CalibrationBin>,
    /// At the threshold, where there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confusion: Option<Confusion>,
}

/// Rows of similar predicted risk.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CalibrationBin {
    pub n: Count,
    pub events: Count,
    pub predicted: f64,
    pub observed: Estimate,
}

/// Weighted shares of the partition.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Confusion {
    pub true_positive: f64,
    pub false_positive: f64,
    pub false_negative: f64,
    pub true_negative: f64,
}
