//! The tables and the forest plots.

use indexmap::{IndexMap, IndexSet};

use crate::analyses::shared::{Fields, counted_keys, interval, interval_chart, varying};
use crate::results::{self, Chart, Heading, Row, View};
use crate::stats::Metric;
use crate::words::metric_label;

/// One metric's groups, each model's followed by its pooled value and its prediction interval.
fn forest(rows: &[Row], pooled: &[Row], metric: Metric) -> Vec<Row> {
    let mut lines = Vec::new();
    for summary in pooled.iter().filter(|row| row["metric"] == metric.name()) {
        let is_own = |row: &&Row| ["scenario", "model", "metric"].iter().all(|&field| row[field] == summary[field]);
        let (all, used) = (rows.iter().filter(is_own).count(), &summary["groups"]);
        let label = if *used == all { "Pooled".to_owned() } else { format!("Pooled ({used} of {all})") };
        lines.extend(rows.iter().filter(is_own).cloned());
        lines.push(summary.clone().with("level", label).with("summary", true));
        let [lower, upper] = ["prediction_lower", "prediction_upper"].map(|field| summary[field].clone());
        lines.push(summary.clone().with("level", "Prediction interval").with("lower", lower).with("upper", upper));
    }
    lines
}

pub fn present(rows: Vec<Row>, pooled: Vec<Row>, label: &str, method: String) -> results::Analysis {
    let section = varying(&rows, &["scenario", "model"]);
    let shown = [(Metric::Auc, None), (Metric::Slope, Some(1.0)), (Metric::OeRatio, Some(1.0))];
    let names: IndexSet<&str> = shown.iter().map(|(metric, _)| metric.name()).collect();
    let main = rows.iter().filter(|row| row["metric"].as_str().is_some_and(|name| names.contains(name)));
    let mut tables = IndexMap::from([("main".to_owned(), main.cloned().collect())]);
    let chart = |(metric, reference): (Metric, _)| {
        tables.insert(metric.name().to_owned(), forest(&rows, &pooled, metric));
        let measure = metric_label(metric.name()).unwrap_or_default();
        let caption =
            format!("{measure} in each group by “{label}” when it was left out, with 95% confidence intervals");
        let chart = interval_chart(&caption, "{level}", measure, reference);
        Chart { table: Some(metric.name().to_owned()), panel: section.clone(), ..chart }
    };
    let charts = shown.map(chart).to_vec();
    tables.insert("pooled".to_owned(), pooled);
    let views = vec![
        View {
            caption: format!("Performance pooled over the groups by “{label}”, each when it was left out"),
            table: Some("pooled".to_owned()),
            section: section.clone(),
            keys: vec![Heading::new("Metric", "{metric}")],
            values: vec![
                interval("Pooled (95% CI)", 3),
                Heading::new("95% prediction interval", "{prediction_lower:3} to {prediction_upper:3}").or("–"),
                Heading::new("I²", "{i_squared:%0}"),
                Heading::new("Groups", "{groups}"),
            ],
            ..View::default()
        },
        View {
            caption: "Performance in each group when it was left out, with 95% confidence intervals".to_owned(),
            table: Some("main".to_owned()),
            section,
            keys: counted_keys(Heading::new(label, "{level}"), "Participants"),
            across: Some("{metric}".to_owned()),
            values: vec![interval("", 3)],
            note: None,
        },
    ];
    let title = "Internal–external validation".to_owned();
    results::Analysis { title, method, rows, tables, views, charts, ..Default::default() }
}
