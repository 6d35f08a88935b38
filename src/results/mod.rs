//! The types of `results.json`, which holds every number of the report and nothing that varies between runs.

mod cells;
mod description;
mod display;
mod performance;
mod table;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use cells::{cell, guard_cell};
pub use description::*;
pub use display::*;
pub use performance::*;
pub use table::*;

pub const FORMAT_VERSION: u32 = 1;

/// A number of participants. It is null where it is suppressed.
pub type Count = Option<usize>;

/// The scenario of models that are not fitted here.
pub const GIVEN: &str = "given";

/// By scenario, then by model.
pub type ByModel<T> = IndexMap<String, IndexMap<String, T>>;

/// Scenario, model and value.
pub fn each<T>(by_model: &ByModel<T>) -> impl Iterator<Item = (&String, &String, &T)> {
    by_model.iter().flat_map(|(scenario, models)| models.iter().map(move |(model, value)| (scenario, model, value)))
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Results {
    pub format_version: u32,
    /// The version of prespec that computed them.
    pub software: String,
    /// What the study does, in words.
    pub study: Description,
    pub sources: Vec<Source>,
    pub flow: Flow,
    pub cohort: Group,
    /// `fit`, `calibration`, the test partitions, and `cv` where there is no test partition.
    pub partitions: IndexMap<String, Partition>,
    /// The predictors in each partition.
    pub characteristics: Analysis,
    pub models: ByModel<Model>,
    /// By scenario, the model with the best tuning score.
    pub best: IndexMap<String, String>,
    /// By partition, scenario, model and metric.
    pub performance: IndexMap<String, ByModel<IndexMap<String, Estimate>>>,
    /// By partition, scenario and model.
    pub curves: IndexMap<String, ByModel<Curves>>,
    pub analyses: IndexMap<String, Analysis>,
    pub findings: Vec<Finding>,
    /// How the study stands to its frozen plan, where it has one.
    pub frozen: Option<Frozen>,
    /// In words, each place where a small count was withheld.
    pub suppressed: Vec<String>,
    /// By analysis, the tables and charts that show single participants. They are written under `private/` alone.
    #[serde(skip)]
    pub private: IndexMap<String, Analysis>,
}

impl Results {
    pub const FILE: &str = "results.json";

    /// The one that holds in a partition. In cross-validation each fold has its own, so there is none.
    pub fn threshold(&self, partition: &str, scenario: &str, model: &str) -> Option<f64> {
        self.models.get(scenario)?.get(model)?.threshold.filter(|_| partition != "cv")
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is text") + "\n"
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    /// The file's name, with no folder.
    pub name: String,
    pub url: Option<String>,
    pub sha256: String,
    /// Null for a saved model, and where it is suppressed.
    pub rows: Count,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Flow {
    /// Rows read.
    pub source: Count,
    pub steps: Vec<Step>,
    pub joins: Vec<Join>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub label: String,
    pub removed: Count,
    pub remaining: Count,
    /// Rows whose condition was unknown.
    pub unknown: Count,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Join {
    pub source: String,
    /// Rows of the table that found no match in this source.
    pub unmatched: Count,
    /// Rows of this source that matched no row of the table.
    pub unused: Count,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    pub n: Count,
    /// Null also in a blind run, where it would tell of test outcomes.
    pub events: Count,
    /// The weighted share of cases, or the cumulative incidence at the horizon.
    pub prevalence: Option<f64>,
    /// Where the study has `person`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub persons: Count,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follow_up: Option<FollowUp>,
}

/// Up to the horizon.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct FollowUp {
    pub total: f64,
    /// Rows lost before the horizon.
    pub censored: Count,
    pub competing: Count,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Partition {
    #[serde(flatten)]
    pub group: Group,
    /// The survey design behind a reported partition's intervals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub design: Option<Design>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Design {
    pub strata: usize,
    pub clusters: usize,
    pub degrees_of_freedom: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub name: String,
    pub level: Level,
    pub message: String,
    pub waived: bool,
    /// The variant that raised it. Null is the base study.
    pub variant: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Note,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Frozen {
    pub digest: String,
    /// In words, each change of meaning since the plan was frozen.
    pub deviations: Vec<String>,
}
