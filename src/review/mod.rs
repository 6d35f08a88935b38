//! For registries and journals: freeze, diff, bundle, claims and verify.
//!
//! `meaning` reduces a study to facts, from which come its digest and, in `changes`, the words for how two studies
//! differ. A `bundle` is read as a `submission`, which `verify` reviews with its `claims` and what `recompute` gives.

mod bundle;
mod changes;
mod claims;
mod compare;
mod error;
mod evidence;
mod frozen;
mod gather;
mod meaning;
mod page;
mod policy;
mod printed;
mod probast;
mod reach;
mod recompute;
mod sarif;
mod spelling;
mod submission;
mod verify;
mod wording;

pub use bundle::{Bundle, CLAIMS};
pub use changes::deviations;
pub use claims::{Claim, parse_claims};
pub use error::Error;
pub use frozen::FrozenPlan;
pub use gather::Owner;
pub use meaning::digest;
pub use policy::Policy;
pub use recompute::{Recomputation, Recomputed};
pub use sarif::sarif;
pub use submission::Submission;
pub use verify::{Review, Verdict};

use sha2::{Digest, Sha256};

use crate::lang::Study;
use crate::results::{self, Results};

/// Adds the digest, what each variant changes, and how the study stands to its frozen plan. `study` is the whole
/// study as it was compiled: neither cut by `--only` nor bound to data.
pub fn annotate(results: &mut Results, study: &Study, plan: Option<&Study>) {
    results.study.digest = digest(study);
    for (name, variant) in &mut results.study.variants {
        variant.changes = study.variants.get(name).map_or(Vec::new(), |own| changes::of_variant(study, &own.study));
    }
    results.frozen = plan.map(|plan| results::Frozen { digest: digest(plan), deviations: deviations(plan, study) });
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Someone else's text as one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(['\n', '\r', '\t'], " ").replace(char::is_control, "\u{FFFD}")
}
