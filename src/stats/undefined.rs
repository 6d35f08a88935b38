//! Why a statistic has no value.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Undefined {
    #[error("there are no rows with a positive weight")]
    NoRows,
    #[error("there are no cases")]
    NoCases,
    #[error("every row is a case")]
    OnlyCases,
    #[error("no row is flagged")]
    NoneFlagged,
    #[error("every row is flagged")]
    AllFlagged,
    #[error("the model has no threshold")]
    NoThreshold,
    #[error("a prediction is missing")]
    MissingPrediction,
    #[error("the predictions are not probabilities")]
    NotProbabilities,
    #[error("every predicted risk is zero")]
    NoRisk,
    #[error("every row has the same prediction")]
    Constant,
    #[error("the predictions separate the cases from the other rows, so the slope is infinite")]
    Separation,
    #[error("the fit did not converge")]
    NotConverged,
    #[error("the predictors separate the cases from the other rows, so this coefficient has no finite estimate")]
    Diverging,
    #[error("it is constant, or the other predictors determine it")]
    Aliased,
    #[error("follow-up ends before the horizon")]
    ShortFollowUp,
    #[error("no event can be compared with a row that was followed for longer")]
    NoPairs,
    #[error("it does not apply to this kind of outcome")]
    WrongOutcome,
    #[error("there are too few observations")]
    TooFew,
    #[error("it has no finite value on these rows")]
    NotFinite,
}

impl Undefined {
    /// A ratio, or this reason where the denominator is not positive.
    pub(super) fn unless_ratio(self, numerator: f64, denominator: f64) -> Result<f64, Self> {
        if denominator > 0.0 { Ok(numerator / denominator) } else { Err(self) }
    }

    /// Checks the total weight of the cases and of the other rows.
    pub(super) fn unless_both(cases: f64, others: f64) -> Result<(), Self> {
        match (cases > 0.0, others > 0.0) {
            (true, true) => Ok(()),
            (true, false) => Err(Self::OnlyCases),
            (false, true) => Err(Self::NoCases),
            (false, false) => Err(Self::NoRows),
        }
    }
}
