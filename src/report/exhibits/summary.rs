//! Sentences that state what a forest plot or a bar chart shows, and never judge it.

use serde::Serialize;

use super::chart::{Source, limits};
use crate::report::labels::named;
use crate::report::prose::estimate;
use crate::report::text::{series, uncapitalised};
use crate::results::{Axis, Mark, Row, number, text};

/// More rows than this are given by their range, and more panels are left to the figure.
const MOST_ROWS: usize = 3;
const MOST_PANELS: usize = 4;

#[derive(Serialize)]
pub struct Summary {
    /// Empty where the chart has one panel, and it has no title.
    pub panel: String,
    pub text: String,
}

impl Source<'_> {
    /// A logarithmic axis holds ratios, each for its own unit, whose range would mean nothing.
    pub fn summaries(&self) -> Vec<Summary> {
        let (Mark::Intervals { label, x, logarithmic: false, .. } | Mark::Bars { label, x }) = &self.chart.mark else {
            return Vec::new();
        };
        let panels = self.panels();
        let summary = |(panel, rows): (&String, &Vec<&Row>)| {
            Some(Summary { panel: panel.clone(), text: self.stated(label, x, rows)? })
        };
        panels.iter().filter(|_| panels.len() <= MOST_PANELS).filter_map(summary).collect()
    }

    fn stated(&self, label: &str, x: &Axis, rows: &[&Row]) -> Option<String> {
        let figures = |row: &Row| {
            let (lower, upper) = limits(row).unzip();
            estimate([number(row, &x.field), lower, upper], None, self.format(x), self.study)
        };
        let state = |row: &&Row| {
            let subject = match text(row, "model").filter(|_| label == "{model}") {
                Some(model) => named(self.study, model),
                None => format!("“{}”", self.text(label, row)),
            };
            format!("{} for {subject}", figures(row))
        };
        let all = |rows: &[&Row]| series(&rows.iter().map(state).collect::<Vec<_>>());
        let mut known: Vec<&Row> = rows.iter().copied().filter(|row| number(row, &x.field).is_some()).collect();
        // A pooled estimate is no part of the range of what it pools, and nor is its prediction interval below it.
        let is_summary = |row: &&Row| row.get("summary").is_some_and(|summary| summary == true);
        let pooled = known.iter().position(is_summary).and_then(|end| known.split_off(end).first().copied());
        let shown = rows.iter().position(is_summary).unwrap_or(rows.len());
        let has_gaps = known.len() < shown;
        let among = if has_gaps { "Where it is given, the" } else { "The" };
        let title = uncapitalised(x.title.trim_end_matches(" (95% CI)"));
        let pooled = pooled.map_or_else(String::new, |row| {
            let part = match number(row, "groups") {
                Some(used) if used < shown as f64 => format!(", from {used} of the {shown} groups,"),
                Some(_) if has_gaps => format!(", from all {shown} groups,"),
                _ => String::new(),
            };
            format!(" The pooled estimate{part} was {}.", figures(row))
        });
        if known.len() <= MOST_ROWS {
            return (!known.is_empty()).then(|| format!("{among} {title} was {}.{pooled}", all(&known)));
        }
        let value = |row: &Row| number(row, &x.field).unwrap_or_default();
        let ranked = |row: &&Row| format!("“{}” ({})", self.text(label, row), self.print(x, value(row)));
        known.sort_by(|a, b| value(b).total_cmp(&value(a)));
        let text = match self.chart.mark {
            Mark::Bars { .. } => format!(
                "The {title} was largest for {}.",
                series(&known[..MOST_ROWS].iter().map(ranked).collect::<Vec<_>>())
            ),
            _ => format!("{among} {title} ranged from {} to {}.", state(known.last()?), state(&known[0])),
        };
        Some(text + &pooled)
    }
}
