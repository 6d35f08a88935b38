//! Building tidy rows, and the patterns that show them.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::results::{Axis, Chart, Heading, Mark, Pattern, Row};
use crate::stats::{Estimate, Metric, Undefined};
use crate::tasks::Evaluation;

pub trait Fields: Sized {
    fn with(self, field: &str, value: impl Into<Value>) -> Self;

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

/// One AUC less another, on the same rows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Difference {
    pub aucs: [Option<f64>; 2],
    pub estimate: Estimate,
    pub degrees_of_freedom: Option<f64>,
}

impl Difference {
    /// From the replicates that both evaluations share.
    pub fn paired(own: &Evaluation, against: &Evaluation) -> Self {
        let [own, against] = [own, against].map(|side| side.draws(Metric::Auc).expect("any prediction has an AUC"));
        Self {
            aucs: [own.estimate.ok(), against.estimate.ok()],
            estimate: own.minus(against).summary(),
            degrees_of_freedom: own.degrees_of_freedom,
        }
    }

    pub fn p(&self) -> Option<f64> {
        self.estimate.p_value(self.degrees_of_freedom)
    }

    pub fn add_to(&self, row: Row) -> Row {
        let z = self.estimate.estimate.zip(self.estimate.se).map(|(estimate, se)| estimate / se);
        let row = row.with("auc", self.aucs[0]).with("auc_against", self.aucs[1]);
        row.estimate(self.estimate.clone()).with("z", z).with("p", self.p())
    }
}

/// A printed column of estimates with their intervals.
pub fn interval(text: &str, decimals: usize) -> Heading {
    let estimate = format!("{{estimate:{decimals}}}");
    Heading::new(text, &format!("{estimate} ({{lower:{decimals}}} to {{upper:{decimals}}})")).or(&estimate)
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
