//! For registries and journals: freeze, diff, bundle, claims and verify.
//!
//! `meaning` reduces a study to facts, from which come its `digest` and, in `changes`, the words for how two studies
//! differ. A `bundle` is read as a `submission`, which `verify` reviews with its `claims` and what `recompute` gives.

mod bundle;
mod changes;
mod claims;
mod compare;
mod digest;
mod error;
mod evidence;
mod frozen;
mod gather;
mod meaning;
mod page;
mod policy;
mod printed;
mod probast;
mod publish;
mod reach;
mod recompute;
mod sarif;
mod spelling;
mod submission;
mod summary;
mod verify;
mod wording;

pub use bundle::{Bundle, CLAIMS};
pub use changes::deviations;
pub use claims::{Claim, parse_claims};
pub use digest::digest;
pub use error::Error;
pub use frozen::FrozenPlan;
pub use gather::Owner;
pub use policy::Policy;
pub use publish::results;
pub use recompute::{Recomputation, Recomputed};
pub use sarif::sarif;
pub use submission::Submission;
pub use verify::{Review, Verdict};
