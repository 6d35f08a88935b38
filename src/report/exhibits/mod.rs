//! Every table and figure of a report. The report's own have a hyphen in their names, which no analysis's name can have.

mod chart;
mod context;
mod curves;
mod design;
pub mod equation;
mod models;
pub mod pattern;
mod performance;
mod summary;
mod view;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::document::Table;
use super::draw::{Figure, Look};
use crate::report::escape::file_name;
use crate::results::{Analysis, Chart, Description, Results, Row, View};

pub struct Exhibits<'a> {
    results: &'a Results,
    pub tables: IndexMap<String, Table>,
    pub figures: IndexMap<String, Figure>,
    /// The tidy rows behind them, by the name of their CSV file.
    pub data: IndexMap<String, Vec<Row>>,
    /// By analysis, and for the report's own parts, what there is to place.
    pub sets: IndexMap<String, Set>,
}

#[derive(Default, Serialize)]
pub struct Set {
    tables: Vec<String>,
    figures: Vec<String>,
    /// Sentences that state its figures.
    summaries: Vec<summary::Summary>,
}

impl<'a> Exhibits<'a> {
    fn none(results: &'a Results) -> Self {
        let (tables, figures, data, sets) = Default::default();
        Self { results, tables, figures, data, sets }
    }

    /// Those that show single participants, and so are for no report.
    pub fn private(results: &'a Results) -> Self {
        let mut exhibits = Self::none(results);
        results.private.iter().for_each(|(name, analysis)| exhibits.analysis(&file_name(name), analysis));
        exhibits.data.retain(|_, rows| !rows.is_empty());
        exhibits
    }

    pub fn new(results: &'a Results) -> Self {
        let mut exhibits = Self::none(results);
        exhibits.design();
        exhibits.analysis("participant-characteristics", &results.characteristics);
        exhibits.models();
        exhibits.performance();
        exhibits.curves();
        for (name, analysis) in &results.analyses {
            exhibits.analysis(&file_name(name), analysis);
        }
        exhibits
    }

    fn analysis(&mut self, name: &str, analysis: &Analysis) {
        let study = &self.results.study;
        self.data.insert(name.to_owned(), analysis.rows.clone());
        self.data
            .extend(analysis.tables.iter().map(|(key, rows)| (format!("{name}.{}", file_name(key)), rows.clone())));
        let rows = |table: &Option<String>| match table {
            Some(key) => analysis.tables.get(key).map_or(&[][..], Vec::as_slice),
            None => &analysis.rows,
        };
        let numbered = |index: usize| if index == 0 { name.to_owned() } else { format!("{name}.{}", index + 1) };
        let has_marks = |chart: &Chart| !rows(&chart.table).iter().all(context::lacks_estimate);
        let mut set = Set::default();
        for (index, view) in analysis.views.iter().enumerate() {
            set.tables.extend(self.print(&numbered(index), view, rows(&view.table)));
        }
        for (index, chart) in analysis.charts.iter().enumerate().filter(|(_, chart)| has_marks(chart)) {
            let source = chart::Source { chart, rows: rows(&chart.table), views: &analysis.views, study };
            if set.summaries.is_empty() {
                set.summaries = source.summaries();
            }
            set.figures.push(self.add(source.figure(&numbered(index))));
        }
        self.sets.insert(name.to_owned(), set);
    }

    /// Returns the table's name, unless it has nothing to show.
    fn print(&mut self, name: &str, view: &View, rows: &[Row]) -> Option<String> {
        let table = Some(view::table(name, view, rows, &self.results.study)).filter(|table| !table.parts.is_empty())?;
        self.tables.insert(name.to_owned(), table);
        Some(name.to_owned())
    }

    /// One of the report's own tables, with its file.
    fn table(&mut self, name: &str, view: View, rows: Vec<Row>) {
        if self.print(name, &view, &rows).is_some() {
            self.data.insert(name.to_owned(), rows);
        }
    }

    fn chart(&mut self, name: &str, chart: &Chart, rows: &[Row]) {
        self.add(chart::Source { chart, rows, views: &[], study: &self.results.study }.figure(name));
    }

    fn add(&mut self, figure: Figure) -> String {
        let name = figure.name.clone();
        self.figures.insert(name.clone(), figure);
        name
    }
}

/// The fields of JSON objects, one after another.
fn row<const N: usize>(objects: [Value; N]) -> Row {
    let fields =
        objects.into_iter().filter_map(|object| if let Value::Object(fields) = object { Some(fields) } else { None });
    fields.flatten().collect()
}

/// A pattern that names the partition and the scenario, each where there are several.
fn setting(results: &Results) -> String {
    let fields = [(results.performance.len(), "{partition}"), (results.models.len(), "{scenario}")];
    fields.into_iter().filter_map(|(count, field)| (count > 1).then_some(field)).collect::<Vec<_>>().join(" · ")
}

fn look(study: &Description, model: &str) -> Look {
    study.models.get_index_of(model).map_or(Look::neutral(0), |index| Look::of(index, 0))
}
