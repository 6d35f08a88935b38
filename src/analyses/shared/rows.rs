//! Building tidy rows.

use serde_json::Value;

use crate::data::Cohort;
use crate::results::Row;
use crate::stats::{Bin, Estimate, Metric, Undefined};

pub trait Fields: Sized {
    fn with(self, field: &str, value: impl Into<Value>) -> Self;

    /// The counts of these rows of the cohort.
    fn counts(self, cohort: &Cohort, rows: &[u32]) -> Self {
        let row = self.with("n", rows.len()).with("events", cohort.outcome.events_in(rows));
        row.with("_censored", cohort.outcome.censored_in(rows))
    }

    fn metric(self, metric: Metric) -> Self {
        self.with("metric", metric.name())
    }

    fn estimate(self, Estimate { estimate, se, lower, upper, reason }: Estimate) -> Self {
        self.with("estimate", estimate).with("se", se).with("lower", lower).with("upper", upper).with("reason", reason)
    }

    fn bin(self, Bin { n, events, predicted, observed }: &Bin) -> Self {
        self.with("n", *n).with("events", *events).with("predicted", *predicted).estimate(observed.clone())
    }

    /// An estimate that has no interval.
    fn point(self, value: Result<f64, Undefined>) -> Self {
        self.with("estimate", value.ok()).with("reason", value.err().map(|reason| reason.to_string()))
    }
}

impl Fields for Row {
    fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.insert(field.to_owned(), value.into());
        self
    }
}
