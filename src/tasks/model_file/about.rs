//! What a model file says of its model, and of the data that it takes.

use serde::{Deserialize, Serialize};

use crate::learn::{Finish, Fit};

/// Everything but the fit, which may be large.
#[derive(Serialize, Deserialize)]
pub struct About {
    /// The release of prespec that wrote the file.
    pub written_by: String,
    pub study: Option<String>,
    pub scenario: Named,
    pub model: Named,
    pub outcome: Named,
    pub follow_up: Option<FollowUp>,
    /// Each line of the cohort in words, with whether it includes.
    pub criteria: Vec<(bool, String)>,
    /// The columns that named rows in the study's data.
    pub ids: Vec<String>,
    /// In the order of the encoder's features.
    pub predictors: Vec<Input>,
    pub finish: Finish,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Named {
    pub name: String,
    pub label: String,
}

#[derive(Serialize, Deserialize)]
pub struct FollowUp {
    pub horizon: f64,
    /// The label or the rule of the outcome's `time`, which is all that tells its unit.
    pub time: String,
}

/// A predictor. Expressions are kept as a study would write them, because the language is what stays the same.
#[derive(Clone, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub label: String,
    /// Where the scenario gave an expression and no name: that expression, over the study's variables.
    pub formula: Option<String>,
    /// Of a number: round limits that hold nearly all the values that were learned from.
    pub usual: Option<[f64; 2]>,
    /// Each distinct way in which the datasets that were learned from gave it.
    pub rules: Vec<Rule>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rule {
    pub datasets: Vec<String>,
    /// Over the files' own columns. `None` where it is too long to write out.
    pub expression: Option<String>,
    pub columns: Vec<Source>,
}

/// A column that a rule reads.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    /// The cells that the study declared missing.
    pub missing: Vec<String>,
    pub holds: Holds,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Holds {
    /// The rule takes the column as it is.
    Predictor,
    Numbers,
    Dates,
    /// With the values that the rule is known to treat rightly.
    Text(Vec<String>),
    /// The same, for numbers with value labels.
    Labels(Vec<String>),
}

impl About {
    pub(super) fn suits(&self, fit: &Fit) -> bool {
        let sigmoid = self.finish.sigmoid.iter().flat_map(|sigmoid| [sigmoid.intercept, sigmoid.slope]);
        self.predictors.len() == fit.encoder.scales.len()
            && self.follow_up.is_some() == fit.time_to_event
            && (fit.probabilities || self.finish.sigmoid.is_some())
            && sigmoid.chain(self.finish.threshold).all(f64::is_finite)
    }
}

impl Input {
    /// Whether the rule only takes the column of this predictor's own name.
    pub fn is_own_column(&self, rule: &Rule) -> bool {
        matches!(&rule.columns[..], [Source { name, holds: Holds::Predictor, .. }] if *name == self.name)
    }
}
