//! Why learning can fail.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the rows to learn from have no {0} with a weight above zero")]
    OneClass(&'static str),
    #[error("{learner} needs at least {needed} rows, and has {rows}")]
    TooFewRows { learner: &'static str, needed: usize, rows: usize },
    #[error("{learner} takes at most {limit} {what}, and has {found}")]
    PastLimit { learner: &'static str, what: &'static str, limit: usize, found: usize },
    #[error("{0} does not suit this kind of outcome")]
    WrongOutcome(&'static str),
    #[error("{learner} could not be fitted: {reason}")]
    Unfit { learner: &'static str, reason: String },
}

impl Error {
    pub fn check_limit(learner: &'static str, what: &'static str, limit: usize, found: usize) -> Result<()> {
        if found > limit { Err(Self::PastLimit { learner, what, limit, found }) } else { Ok(()) }
    }
}
