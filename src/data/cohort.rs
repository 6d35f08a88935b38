//! The rows that a study is about, with everything that later layers need of them.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Column;

/// Every vector and column has one entry for each cohort row, in source order.
pub struct Cohort {
    /// Each row's position in the appended datasets.
    pub source_rows: Vec<u32>,
    pub flow: Flow,
    pub outcome: Outcome,
    /// All one without a survey weight. A missing weight is zero.
    pub weight: Vec<f64>,
    /// A number for each person, where the study has `person`.
    pub person: Option<Vec<u32>>,
    /// The study's `columns`, evaluated.
    pub columns: IndexMap<String, Arc<Column>>,
    /// `fit` first unless it is empty, then the `split` lines in order.
    pub partitions: Vec<Partition>,
}

pub struct Flow {
    pub source: usize,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub label: String,
    pub removed: usize,
    /// Rows whose condition was unknown. `include` removes them and `exclude` keeps them.
    pub unknown: usize,
    pub remaining: usize,
}

pub enum Outcome {
    Binary(Vec<bool>),
    /// Follow-up is already cut at the horizon.
    TimeToEvent {
        time: Vec<f64>,
        event: Vec<bool>,
        competing: Vec<bool>,
        horizon: f64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Fit,
    Calibration,
    Test,
}

pub struct Partition {
    pub name: String,
    pub role: Role,
    /// Rising positions in the cohort.
    pub rows: Vec<u32>,
}

/// The sampling design behind a set of rows: every source cluster in the strata that they touch.
/// Without `cluster`, each person or else each row is one.
pub struct Design {
    /// Each row's cluster. Clusters are numbered from zero, stratum by stratum.
    pub cluster: Vec<u32>,
    /// The number of clusters in each stratum, those with no member included. One means a certainty stratum.
    pub strata: Vec<u32>,
}
