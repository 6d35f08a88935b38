//! Time to event, with competing events. Where times tie, events of either kind come before censoring.

mod concordance;
mod follow_up;
mod slope;

pub use concordance::Concordance;
pub use follow_up::{FollowUp, Weighed};
pub use slope::Slope;
