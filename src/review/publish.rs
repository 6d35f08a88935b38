//! A run's results as they leave the program. `run` writes them, and `verify` makes them again to compare.

use super::{changes, deviations, digest};
use crate::engine::{Failure, Run};
use crate::lang::Study;
use crate::plan::{Collected, Plan, privacy};
use crate::results::Frozen;

/// With the digest, what each variant changes and how the study stands to its frozen plan, and with small counts
/// withheld. `study` is the whole study as it was compiled: neither cut to `only` nor bound to data.
pub fn results(
    plan: &Plan,
    run: &Run,
    study: &Study,
    only: &[String],
    frozen: Option<&Study>,
) -> Result<Collected, Failure> {
    let mut collected = plan.collect(run)?;
    let results = &mut collected.results;
    results.study.only = only.to_vec();
    results.study.digest = digest(study);
    for (name, variant) in &mut results.study.variants {
        variant.changes = study.variants.get(name).map_or(Vec::new(), |own| changes::of_variant(study, &own.study));
    }
    results.frozen = frozen.map(|plan| against_plan(plan, study));
    privacy::suppress(results);
    Ok(collected)
}

pub fn against_plan(plan: &Study, study: &Study) -> Frozen {
    Frozen { digest: digest(plan), deviations: deviations(plan, study) }
}
