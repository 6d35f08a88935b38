//! One statistic over the folds or the replicates of a resampling.

use crate::stats::{Undefined, describe};

/// Of the values that are defined.
pub struct Spread {
    pub count: usize,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    /// Why some are not.
    pub reason: Option<String>,
}

impl Spread {
    /// `parts` is what the values come from, such as "folds".
    pub fn new(values: &[Result<f64, Undefined>], parts: &str) -> Self {
        let defined: Vec<f64> = values.iter().flatten().copied().collect();
        let (equal, gaps) = (vec![1.0; defined.len()], values.len() - defined.len());
        let reason = values.iter().find_map(|value| value.err());
        Self {
            count: defined.len(),
            mean: describe::mean(&defined, &equal),
            sd: describe::standard_deviation(&defined, &equal),
            reason: reason.map(|reason| format!("it is undefined in {gaps} of {} {parts}: {reason}", values.len())),
        }
    }
}
