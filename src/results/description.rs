//! What the study does, in the words and rules that the methods section needs.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Description {
    pub title: Option<String>,
    /// Of the study's meaning, as `freeze` prints it.
    pub digest: String,
    pub seed: u64,
    pub public: bool,
    pub suppress_below: u32,
    /// Privacy rounded some figures, so their further digits are unknown. It is left out where false.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rounded: bool,
    /// Nothing was computed from test outcomes, so there is no performance.
    pub blind: bool,
    /// The parts that `--only` named, where the run left out the others.
    pub only: Vec<String>,
    /// The constants that `--set` overrode.
    pub overrides: IndexMap<String, String>,
    pub datasets: Vec<Dataset>,
    /// Every variable, and every column that is used as it stands.
    pub variables: IndexMap<String, Rule>,
    pub eligibility: Vec<Criterion>,
    pub outcome: Outcome,
    /// Those of `weight`, `strata`, `cluster` and `single_cluster` that are set.
    pub survey: IndexMap<String, String>,
    pub scenarios: IndexMap<String, Scenario>,
    pub splits: IndexMap<String, Split>,
    /// The number of outer folds, where the whole procedure is cross-validated.
    pub cross_validation_folds: Option<usize>,
    /// `rao_wu` or `bootstrap`.
    pub intervals: String,
    pub replicates: usize,
    pub models: IndexMap<String, ModelDescription>,
    pub variants: IndexMap<String, Variant>,
    /// Each waived finding with the author's reason.
    pub waivers: IndexMap<String, String>,
}

impl Description {
    pub fn is_weighted(&self) -> bool {
        self.survey.contains_key("weight")
    }

    pub fn is_test(&self, partition: &str) -> bool {
        self.splits.get(partition).is_some_and(|split| split.test)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Dataset {
    pub name: String,
    pub label: String,
    pub id: Option<String>,
    pub person: Option<String>,
    /// Sentences on stacking, joins, renames, absent columns, missing codes and its own variables.
    pub preparation: Vec<String>,
}

/// A label falls back on the name, here and everywhere.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Rule {
    pub label: String,
    /// As a study would write it.
    pub rule: String,
    /// The source columns that it derives from.
    pub columns: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Criterion {
    pub include: bool,
    pub label: String,
    pub rule: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    pub name: String,
    pub label: String,
    /// `positive` and perhaps `negative`; or `time`, `event` and perhaps `competing`.
    pub rules: IndexMap<String, String>,
    pub horizon: Option<f64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Scenario {
    pub label: String,
    /// Keys of `variables`.
    pub predictors: Vec<String>,
    /// Its splines and interactions, each as a noun phrase.
    pub special_terms: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Split {
    pub label: String,
    /// A test partition, or else the calibration partition.
    pub test: bool,
    /// The condition, unless the split is random.
    pub rule: Option<String>,
    /// The share of the remaining rows that a random split draws.
    pub share: Option<f64>,
    /// The labels of what a random split is stratified by.
    pub by: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ModelDescription {
    pub label: String,
    /// The learner's name, or `risk`, `score` or `saved`.
    pub learner: String,
    /// As a study would write it, with every default filled in.
    pub call: String,
    /// False for a given model.
    pub fitted: bool,
    /// It learns from rebalanced classes.
    pub rebalances: bool,
    /// A noun phrase that says what the model is, with its settings and grids.
    pub method: String,
    /// Sentences for those of `impute`, `encode`, `select`, `tuning`, `calibrate` and `threshold` that apply.
    pub procedure: IndexMap<String, String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Variant {
    pub label: String,
    /// In words, each difference from the base study.
    pub changes: Vec<String>,
}
