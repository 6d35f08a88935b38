//! The pieces of the tables and figures that show tidy rows.

use indexmap::IndexMap;

use crate::results::{Axis, Chart, Heading, Mark, Pattern, Row};
use crate::stats::Metric;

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
