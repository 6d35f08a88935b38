//! Tidy rows and a chart of them, as a figure.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::pattern::{self, fields, fill};
use super::{context, look};
use crate::report::draw::panels::{Datum, Plot, Series};
use crate::report::draw::rows::{self, Rows, Shape};
use crate::report::draw::{Figure, Look, cells};
use crate::report::number::{Format, UNDEFINED};
use crate::report::text::{sentence, series};
use crate::results::{Axis, Chart, Description, Mark, Row, View, number, text};

pub struct Source<'a> {
    pub chart: &'a Chart,
    pub rows: &'a [Row],
    /// A figure prints a field as the tables beside it do.
    pub views: &'a [View],
    pub study: &'a Description,
}

pub fn limits(row: &Row) -> Option<(f64, f64)> {
    number(row, "lower").zip(number(row, "upper"))
}

impl Source<'_> {
    pub fn figure(&self, name: &str) -> Figure {
        let mut caption = context::caption(&self.chart.caption, self.rows, self.study);
        let has_limits = self.rows.iter().any(|row| limits(row).is_some());
        if matches!(self.chart.mark, Mark::Intervals { .. }) && has_limits && !caption.contains("95%") {
            caption += " Lines are 95% confidence intervals.";
        }
        if self.rows.iter().any(context::lacks_estimate) {
            caption += context::GAPS;
        }
        let stated = self.summaries().into_iter().map(|one| format!("{} {}", sentence(&one.panel), one.text));
        let stated = stated.collect::<Vec<_>>().join(" ");
        let describe = |kind: &str, detail: String| format!("{kind}. {caption} {detail}").trim_end().to_owned();
        let rows = |kind: &str, rows: Rows| {
            Figure::new(name, caption.clone(), describe(kind, stated.trim().to_owned()), |width| rows.draw(width))
        };
        match &self.chart.mark {
            Mark::Intervals { label, x, reference, logarithmic } => rows(
                "Forest plot",
                Rows { reference: *reference, logarithmic: *logarithmic, ..self.intervals(label, x) },
            ),
            Mark::Bars { label, x } => rows("Bar chart", self.bars(label, x)),
            Mark::Waterfall { label, x, start } => rows("Waterfall chart", self.waterfall(label, x, *start)),
            Mark::Beeswarm { label, x, shade } => rows("Beeswarm plot", self.beeswarm(label, x, shade)),
            Mark::Lines { series, x, y, diagonal, floor } => {
                Plot { joined: true, diagonal: *diagonal, floor: *floor, ..self.plot(series, x, y) }
                    .figure(name, &caption)
            }
            Mark::Points { series, x, y, diagonal } => {
                Plot { marked: true, diagonal: *diagonal, ..self.plot(series, x, y) }.figure(name, &caption)
            }
            Mark::HeatMap { row: down, column, value } => {
                let mut shares = cells::Shares::new();
                for (panel, rows) in self.panels() {
                    for row in rows {
                        let cells = shares.entry(panel.clone()).or_default().entry(self.text(down, row)).or_default();
                        cells.insert(self.text(column, row), number(row, &value.field));
                    }
                }
                let description = describe("Heat map", "A darker cell holds a larger share.".to_owned());
                Figure::new(name, caption.clone(), description, |width| {
                    cells::heat_map(&shares, &value.title, self.study, width)
                })
            }
        }
    }

    pub fn text(&self, pattern: &str, row: &Row) -> String {
        fill(pattern, row, self.study)
    }

    pub fn format(&self, axis: &Axis) -> Format {
        let patterns = self.views.iter().flat_map(|view| &view.values).flat_map(|heading| &heading.patterns);
        let mut formats = patterns.flat_map(|pattern| fields(pattern)).filter(|(name, _)| *name == axis.field);
        formats.find_map(|(_, format)| Format::parse(format)).unwrap_or(Format::Fixed(3))
    }

    pub fn print(&self, axis: &Axis, value: f64) -> String {
        self.format(axis).figure(value, self.study)
    }

    pub fn panels(&self) -> IndexMap<String, Vec<&Row>> {
        let mut panels: IndexMap<String, Vec<&Row>> = IndexMap::new();
        for row in self.rows {
            panels.entry(pattern::title(self.chart.panel.as_ref(), row, self.study)).or_default().push(row);
        }
        panels
    }

    fn model(&self, row: &Row) -> Option<usize> {
        self.study.models.get_index_of(text(row, "model")?)
    }

    fn labelled(&self, x: &Axis, mut lines: impl FnMut(&[&Row]) -> Vec<rows::Row>) -> Rows {
        let sections = self.panels().into_iter().map(|(panel, rows)| (panel, lines(&rows))).collect();
        Rows { sections, title: x.title.clone(), ..Rows::default() }
    }

    /// A row whose value is undefined keeps its label.
    fn line(&self, label: &str, row: &Row, drawn: Option<(String, Shape)>) -> rows::Row {
        let (figures, shape) = drawn.unwrap_or((UNDEFINED.to_owned(), Shape::Nothing));
        rows::Row {
            label: self.text(label, row),
            figures,
            look: look(self.study, text(row, "model").unwrap_or_default()),
            shape,
        }
    }

    fn intervals(&self, label: &str, x: &Axis) -> Rows {
        let print = |value| self.print(x, value);
        let drawn = |row: &Row| {
            let (estimate, limits) = (number(row, &x.field)?, limits(row));
            let interval = limits.map_or_else(String::new, |to| format!(" ({} to {})", print(to.0), print(to.1)));
            let summary = row.get("summary") == Some(&Value::Bool(true));
            Some((print(estimate) + &interval, Shape::Interval { estimate, limits, summary }))
        };
        self.labelled(x, |rows| rows.iter().map(|row| self.line(label, row, drawn(row))).collect())
    }

    fn bars(&self, label: &str, x: &Axis) -> Rows {
        let drawn = |row: &Row| number(row, &x.field).map(|to| (self.print(x, to), Shape::Bar { from: 0.0, to }));
        self.labelled(x, |rows| rows.iter().map(|row| self.line(label, row, drawn(row))).collect())
    }

    fn waterfall(&self, label: &str, x: &Axis, start: f64) -> Rows {
        let print = |value| self.print(x, value);
        let total = |label: &str, estimate: f64| {
            let shape = Shape::Interval { estimate, limits: None, summary: false };
            rows::Row { label: label.to_owned(), figures: print(estimate), look: Look::neutral(0), shape }
        };
        let lines = |rows: &[&Row]| {
            let mut reached = start;
            let mut lines = vec![total("Baseline", start)];
            for row in rows {
                let drawn = number(row, &x.field).map(|step| {
                    let sign = if step > 0.0 && print(step) != print(0.0) { "+" } else { "" };
                    reached += step;
                    (sign.to_owned() + &print(step), Shape::Arrow { from: reached - step, to: reached })
                });
                lines.push(self.line(label, row, drawn));
            }
            lines.push(total("Total", reached));
            lines
        };
        Rows { reference: Some(start), ..self.labelled(x, lines) }
    }

    fn beeswarm(&self, label: &str, x: &Axis, shade: &Axis) -> Rows {
        let lines = |rows: &[&Row]| {
            let mut swarms: IndexMap<String, Vec<_>> = IndexMap::new();
            for row in rows {
                let point = number(row, &x.field).map(|value| (value, number(row, &shade.field)));
                swarms.entry(self.text(label, row)).or_default().extend(point);
            }
            let line = |(label, points)| rows::Row {
                label,
                figures: String::new(),
                look: Look::neutral(0),
                shape: Shape::Swarm(points),
            };
            swarms.into_iter().map(line).collect()
        };
        Rows { reference: Some(0.0), shade_title: Some(shade.title.clone()), ..self.labelled(x, lines) }
    }

    fn plot(&self, pattern: &str, x: &Axis, y: &Axis) -> Plot {
        let any_model = self.rows.iter().any(|row| self.model(row).is_some());
        // One legend then serves all the models, whose series differ by colour alone.
        let has_own_panel = self.chart.panel.as_ref().is_some_and(|panel| panel.contains("{model}"));
        // By model, the labels of its series, so that a label keeps its look from panel to panel.
        let mut labels: IndexMap<Option<usize>, IndexSet<String>> = IndexMap::new();
        let mut plot = Plot { x_title: x.title.clone(), y_title: y.title.clone(), ..Plot::default() };
        for (panel, rows) in self.panels() {
            let mut all: IndexMap<(Option<usize>, String), Series> = IndexMap::new();
            for row in rows {
                let (model, label) = (self.model(row), self.text(pattern, row));
                let repeat = labels.entry(model).or_default().insert_full(label.clone()).0;
                let look = match model {
                    Some(model) if has_own_panel => Look { colour: Look::of(model, 0).colour, ..Look::of(0, repeat) },
                    Some(model) => Look::of(model, repeat),
                    None if any_model => Look::neutral(repeat),
                    None => Look::of(repeat, 0),
                };
                let series = all.entry((model, label.clone())).or_insert(Series {
                    label,
                    note: String::new(),
                    look,
                    points: Vec::new(),
                });
                series.points.extend(number(row, &x.field).map(|x| Datum {
                    x,
                    y: number(row, &y.field),
                    interval: limits(row),
                }));
            }
            plot.panels.insert(panel, all.into_values().collect());
        }
        plot
    }
}

impl Plot {
    pub(super) fn figure(&self, name: &str, caption: &str) -> Figure {
        let labels: IndexSet<&str> = self.panels.values().flatten().map(|series| series.label.as_str()).collect();
        let names = if labels.len() > 1 { labels } else { self.panels.keys().map(String::as_str).collect() };
        let labels: Vec<&str> = names.into_iter().filter(|name| !name.is_empty()).collect();
        let kind = if self.marked { "Scatter plot" } else { "Line chart" };
        let of = if labels.is_empty() { String::new() } else { format!(", for {}", series(&labels)) };
        let description = format!("{kind} of “{}” against “{}”{of}. {caption}", self.y_title, self.x_title);
        Figure::new(name, caption.to_owned(), description, |width| self.draw(width))
    }
}
