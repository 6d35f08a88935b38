//! The predictors and the outcome in each group of rows.

use indexmap::IndexMap;

use super::Collect;
use crate::lang::Diagnostic;
use crate::tasks::Planner;

/// The table that every run gives.
pub fn by_partition<'a>(_: &'a IndexMap<String, String>, _: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    Ok(Box::new(|_| Ok(Default::default())))
}
