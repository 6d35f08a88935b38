//! A small study with its files, taken as far as its cohorts.

use std::fs;
use std::path::Path;

use indexmap::IndexMap;
use prespec::data::read::Sources;
use prespec::data::{self, Cohort, Table};
use prespec::lang::{self, Diagnostic, Study};
use prespec::plan;
use prespec::schema::{Declaration, Fallback, Kind, Registry, Setting};

pub struct Built {
    pub study: Study,
    pub table: Table,
    pub cohort: Cohort,
    pub variants: IndexMap<String, Cohort>,
}

/// The rules read only these settings of these analyses.
const ANALYSES: &[Declaration] = &[
    Declaration {
        name: "compare",
        summary: "",
        settings: &[
            Setting::new("against", Kind::Either(&[Kind::Model, Kind::Scenario]), Fallback::Absent, ""),
            Setting::new("pairs", Kind::List(&Kind::List(&Kind::Model)), Fallback::Absent, ""),
            Setting::new("test", Kind::Word(&["bootstrap", "delong"]), Fallback::Word("bootstrap"), ""),
            Setting::new("adjust", Kind::Word(&["holm", "none"]), Fallback::Word("holm"), ""),
        ],
    },
    Declaration {
        name: "odds_ratios",
        summary: "",
        settings: &[Setting::new("scenario", Kind::Scenario, Fallback::Required, "")],
    },
];

pub fn compile(text: &str) -> Study {
    let registry = Registry { analyses: ANALYSES.iter().collect(), ..plan::registry() };
    lang::compile(text, &registry, &[]).unwrap_or_else(|errors| panic!("{text}\n{errors:#?}"))
}

pub fn build_from(study: &Study, sources: &Sources) -> Result<Built, Vec<Diagnostic>> {
    let table = data::load(study, sources)?;
    let study = lang::bind(study, &table.types(), table.header())?;
    let cohort = Cohort::new(&study, &table, None)?;
    let mut variants = IndexMap::new();
    for (name, variant) in &study.variants {
        variants.insert(name.clone(), Cohort::new(&variant.study, &table, Some(&cohort))?);
    }
    Ok(Built { study, table, cohort, variants })
}

/// A file's rows are separated by blanks here. A study that says nothing else reads `a.csv`, has the outcome `y == 1`,
/// and evaluates a constant risk.
pub fn try_build(text: &str, files: &[(&str, &str)]) -> Result<Built, Vec<Diagnostic>> {
    let folder = tempfile::tempdir().unwrap();
    for (name, rows) in files {
        fs::write(folder.path().join(name), rows.replace(' ', "\n") + "\n").unwrap();
    }
    let sources = Sources::local(&folder.path().join("test.study"), Path::new("unused")).unwrap();
    build_from(&compile(&completed(text)), &sources)
}

pub fn completed(text: &str) -> String {
    let defaults =
        ["dataset a { read \"a.csv\" }", "outcome event { positive = y == 1 }", "model constant = risk(0.5)"];
    let declares = |line: &str| text.lines().any(|own| own.trim().split(' ').next() == line.split(' ').next());
    defaults.into_iter().filter(|line| !declares(line)).fold(text.to_owned(), |text, line| format!("{text}\n{line}"))
}

pub fn build(text: &str, files: &[(&str, &str)]) -> Built {
    try_build(text, files).unwrap_or_else(|errors| panic!("{text}\n{errors:#?}"))
}

/// The one error of a study, which has a place.
pub fn refusal(text: &str, files: &[(&str, &str)]) -> String {
    match try_build(text, files).err().as_deref() {
        Some([only]) if only.span.is_some() => only.message.clone(),
        other => panic!("{text}\nshould have one error, but has {other:#?}"),
    }
}

/// A file with this header, and a line for each row number.
pub fn generate(header: &str, rows: usize, line: impl Fn(usize) -> String) -> String {
    (0..rows).fold(header.to_owned(), |text, row| text + " " + &line(row))
}

impl Built {
    /// An entry of the study's `columns`, with a dash for a missing value.
    pub fn values(&self, name: &str) -> String {
        let column = &self.cohort.columns[name];
        (0..column.len()).map(|row| column.text(row).unwrap_or("-".into())).collect::<Vec<_>>().join(" ")
    }

    pub fn levels(&self, name: &str) -> Vec<String> {
        self.cohort.columns[name].to_levels().names
    }

    pub fn ids_in(&self, cohort: &Cohort, partition: &str) -> Vec<String> {
        let rows = &cohort.partition(partition).unwrap().rows;
        rows.iter().map(|&row| self.table.id(cohort.source_rows[row as usize] as usize)).collect()
    }

    pub fn ids(&self, partition: &str) -> Vec<String> {
        self.ids_in(&self.cohort, partition)
    }
}

/// Lines that make the study evaluate these variables or columns, as predictors.
pub fn asking(names: &str) -> String {
    format!("\nscenario asked = [{names}]\nmodel plain = logistic()\n")
}
