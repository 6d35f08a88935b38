//! Building tidy rows, and the patterns that show them.

use indexmap::IndexMap;

use serde_json::Value;

use crate::data::Cohort;
use crate::results::{Axis, Chart, Heading, Mark, Pattern, Row};
use crate::stats::{Estimate, Metric, Undefined};

pub trait Fields: Sized {
    fn with(self, field: &str, value: impl Into<Value>) -> Self;

    /// The counts of these rows of the cohort.
    fn counts(self, cohort: &Cohort, rows: &[u32]) -> Self {
        let row = self.with("n", rows.len()).with("events", cohort.outcome.events(rows));
        row.with("_censored", cohort.outcome.censored(rows))
    }

    fn metric(self, metric: Metric) -> Self {
        self.with("metric", metric.name())
    }

    fn estimate(self, Estimate { estimate, se, lower, upper, reason }: Estimate) -> Self {
        self.with("estimate", estimate).with("se", se).with("lower", lower).with("upper", upper).with("reason", reason)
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

/// A printed column of estimates with their intervals.
pub fn interval(text: &str, decimals: usize) -> Heading {
    let estimate = format!("{{estimate:{decimals}}}");
    Heading::new(text, &format!("{estimate} ({{lower:{decimals}}} to {{upper:{decimals}}})")).or(&estimate)
}

/// The printed columns that name a group, and give its size and its events.
pub fn counted_keys(group: Heading, size: &str) -> Vec<Heading> {
    vec![group, Heading::new(size, "{n:count}"), Heading::new("Events", "{events:count}")]
}

/// The pattern of those fields in which the rows differ, unless they differ in none.
pub fn varying(rows: &[Row], fields: &[&str]) -> Option<Pattern> {
    let differs = |field: &&&str| rows.iter().any(|row| row.get(**field) != rows[0].get(**field));
    let patterns: Vec<String> = fields.iter().filter(differs).map(|field| format!("{{{field}}}")).collect();
    (!patterns.is_empty()).then(|| patterns.join(", "))
}

/// What tells one model's rows from another's.
pub fn apart(rows: &[Row]) -> Option<Pattern> {
    varying(rows, &["partition", "scenario", "model"])
}

/// A forest plot of `estimate`.
pub fn interval_chart(caption: &str, label: &str, axis: &str, reference: Option<f64>) -> Chart {
    let (label, x) = (label.to_owned(), Axis::new("estimate", axis));
    let mark = Mark::Intervals { label, x, reference, logarithmic: false };
    Chart { caption: caption.to_owned(), table: None, panel: None, mark }
}

/// Of rows with every metric: `auc` for a figure, and `main` for a table that fits a page.
pub fn metric_tables(rows: &[Row], main: &[Metric]) -> IndexMap<String, Vec<Row>> {
    let of = |metrics: &[Metric]| {
        rows.iter().filter(|row| metrics.iter().any(|metric| row["metric"] == metric.name())).cloned().collect()
    };
    IndexMap::from([("main".to_owned(), of(main)), ("auc".to_owned(), of(&[Metric::Auc]))])
}
