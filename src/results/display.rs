//! How an analysis asks for its tables and figures, so that the report needs to know no analysis.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Text with fields of a row in braces: `{model}`, `{estimate:3}` to three decimals, `{share:%1}` as a
/// percentage to one decimal, `{n:count}`, `{mean:m}` for a measurement, whose decimals suit its size, and `{p:p}` for a p-value.
pub type Pattern = String;

/// A printed table.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct View {
    pub caption: String,
    /// A key of the analysis's `tables`. Null is its `rows`.
    pub table: Option<String>,
    /// Rows that print the same here stand together under it, as a subheading.
    pub section: Option<Pattern>,
    /// The columns that name a printed row.
    pub keys: Vec<Heading>,
    /// Spreads rows side by side: `values` repeat under each distinct text.
    pub across: Option<Pattern>,
    pub values: Vec<Heading>,
    pub note: Option<String>,
}

/// A printed column. A cell shows the first pattern whose fields its row has.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Heading {
    pub text: String,
    pub patterns: Vec<Pattern>,
}

impl Heading {
    pub fn new(text: &str, pattern: &str) -> Self {
        Self { text: text.to_owned(), patterns: vec![pattern.to_owned()] }
    }

    pub fn or(mut self, pattern: &str) -> Self {
        self.patterns.push(pattern.to_owned());
        self
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Chart {
    pub caption: String,
    /// A key of the analysis's `tables`. Null is its `rows`.
    pub table: Option<String>,
    /// One panel for each distinct text.
    pub panel: Option<Pattern>,
    pub mark: Mark,
}

/// A numeric field with its axis title.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Axis {
    pub field: String,
    pub title: String,
}

impl Axis {
    pub fn new(field: &str, title: &str) -> Self {
        Self { field: field.to_owned(), title: title.to_owned() }
    }
}

/// A row with a `model` field is drawn in that model's colour.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "mark", rename_all = "snake_case")]
pub enum Mark {
    /// A forest plot, with whiskers from `lower` to `upper`. A row whose `summary` is true is a diamond.
    Intervals {
        label: Pattern,
        x: Axis,
        reference: Option<f64>,
        logarithmic: bool,
    },
    /// With a band where rows have `lower` and `upper`. `floor` cuts the y axis off below.
    Lines {
        series: Pattern,
        x: Axis,
        y: Axis,
        diagonal: bool,
        floor: Option<f64>,
    },
    /// With whiskers where rows have `lower` and `upper`.
    Points {
        series: Pattern,
        x: Axis,
        y: Axis,
        diagonal: bool,
    },
    /// Of a share from 0 to 1.
    HeatMap {
        row: Pattern,
        column: Pattern,
        value: Axis,
    },
    Bars {
        label: Pattern,
        x: Axis,
    },
    /// `shade` runs from 0 to 1, and is null where it has no meaning.
    Beeswarm {
        label: Pattern,
        x: Axis,
        shade: Axis,
    },
    /// Steps that add up from `start`.
    Waterfall {
        label: Pattern,
        x: Axis,
        start: f64,
    },
}
