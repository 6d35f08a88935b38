//! The numbers of the three formats are those of `results.json`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;

use super::fixture::{self, Report};
use super::reading::Reading;
use crate::project::{Project, at, number};

/// The demo, as the binary writes it.
static DEMO: LazyLock<(Value, Report)> = LazyLock::new(|| {
    let project = Project::experiment("demo");
    (project.results(), Report::read(&project.path("out")))
});

const HEADINGS: [(&str, &str); 13] = [
    ("auc", "AUC"),
    ("average_precision", "Average precision"),
    ("brier", "Brier score"),
    ("citl", "CITL"),
    ("slope", "Calibration slope"),
    ("oe_ratio", "O:E ratio"),
    ("sensitivity", "Sensitivity"),
    ("specificity", "Specificity"),
    ("ppv", "PPV"),
    ("npv", "NPV"),
    ("accuracy", "Accuracy"),
    ("f1", "F1 score"),
    ("mcc", "MCC"),
];

fn printed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text.replace('-', "−") }
}

fn interval(estimate: &Value, decimals: usize) -> String {
    let [estimate, lower, upper] = ["estimate", "lower", "upper"].map(|part| printed(number(estimate, part), decimals));
    format!("{estimate} ({lower} to {upper})")
}

/// In the first table with this column: the cell in the row of this name, below this subheading.
fn cell<'a>(reading: &'a Reading, column: &str, section: &str, name: &str) -> &'a str {
    let is_column = |text: &String| text.trim_start_matches("Estimate (95% CI): ") == column;
    let found = reading.tables.iter().find_map(|table| {
        let index = table.iter().take(2).find_map(|row| row.iter().position(is_column))?;
        Some(&table.iter().skip_while(|row| row[0] != section).find(|row| row[0] == name)?[index])
    });
    found.unwrap_or_else(|| panic!("{} has no {column} for {name} in {section}", reading.format))
}

fn assert_performance_is_in_place(results: &Value, report: &Report) {
    let label = |kind: &str, name: &str| at(results, &format!("study.{kind}.{name}.label")).as_str().unwrap();
    for reading in report.readings() {
        for (scenario, models) in at(results, "performance.later").as_object().unwrap() {
            for (model, metrics) in models.as_object().unwrap() {
                for (metric, heading) in HEADINGS {
                    let found = cell(&reading, heading, label("scenarios", scenario), label("models", model));
                    assert_eq!(found, interval(&metrics[metric], 3), "{}: {scenario}.{model}.{metric}", reading.format);
                }
            }
        }
    }
}

#[test]
fn each_estimate_stands_in_its_own_row_and_column() {
    assert_performance_is_in_place(&DEMO.0, &DEMO.1);
    for models in [1, 12] {
        let results = fixture::results(models);
        assert_performance_is_in_place(&results, &Report::of(&results));
    }
}

#[test]
fn an_analysis_prints_its_own_rows() {
    let (results, report) = &*DEMO;
    for reading in report.readings() {
        for row in at(results, "analyses.learners.rows").as_array().unwrap() {
            let section = results["study"]["scenarios"][row["scenario"].as_str().unwrap()]["label"].as_str().unwrap();
            let cell = |column| cell(&reading, column, section, "Gradient boosting");
            assert_eq!(cell("Difference (95% CI)"), interval(row, 4));
            assert_eq!(cell("AUC of comparator"), printed(number(row, "auc_against"), 3));
        }
    }
}

/// Every number with a decimal point or a thousands comma.
fn figures(text: &str) -> Vec<&str> {
    let words = text.split(|character: char| !character.is_ascii_digit() && !".,−%".contains(character));
    let words = words.map(|word| word.trim_matches(['.', ',']));
    words.filter(|word| word.contains(['.', ',']) && word.contains(|digit: char| digit.is_ascii_digit())).collect()
}

#[test]
fn the_three_formats_state_the_same_figures_in_the_same_order() {
    let [html, word, markdown] = DEMO.1.readings();
    assert!(figures(&html.text).len() > 500);
    assert_eq!(figures(&html.text), figures(&word.text));
    assert_eq!(figures(&html.text), figures(&markdown.text));
}

fn roundings(value: &Value, all: &mut BTreeSet<String>) {
    match value {
        Value::Number(number) => {
            let value = number.as_f64().unwrap();
            // A half goes away from zero.
            let value = value * (1.0 + 1e-13);
            all.extend((0..=4).map(|decimals| printed(value, decimals)).chain([printed(100.0 * value, 1) + "%"]));
        }
        Value::Array(items) => items.iter().for_each(|item| roundings(item, all)),
        Value::Object(fields) => fields.values().for_each(|field| roundings(field, all)),
        _ => {}
    }
}

#[test]
fn every_figure_of_the_results_section_is_a_rounded_result() {
    let (results, report) = &*DEMO;
    // Curves and SHAP values are so many that nearly any figure would be among them.
    let mut results = results.clone();
    results["curves"].take();
    results["analyses"]["attribution"]["tables"].take();
    let mut known = BTreeSet::from(["0.001".to_owned()]);
    roundings(&results, &mut known);
    for reading in report.readings() {
        let section = reading.between("Participants", "Discussion");
        let section = &section[section.find("\nResults\n").unwrap()..];
        assert!(figures(section).len() > 300);
        for figure in figures(section) {
            assert!(known.contains(&figure.replace(',', "")), "{}: {figure} is no result", reading.format);
        }
    }
}

#[test]
fn the_csv_file_keeps_every_digit() {
    let (results, report) = &*DEMO;
    let mut reader = csv::Reader::from_reader(report.text("tables/model-performance.csv").as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 12);
    for row in rows {
        let path = format!("performance.{}.{}.{}.{}.estimate", &row[0], &row[1], &row[2], &row[3]);
        assert_eq!(row[4].parse(), Ok(number(results, &path)));
    }
}

#[test]
fn each_figure_is_also_a_png_of_300_dots_to_the_inch() {
    let report = &DEMO.1;
    let stems: Vec<&str> = report.0.keys().filter_map(|path| path.strip_suffix(".svg")).collect();
    assert!(stems.len() >= 13, "{stems:?}");
    for stem in stems {
        let bytes = std::io::Cursor::new(&report.0[&format!("{stem}.png")]);
        let picture = png::Decoder::new(bytes).read_info().unwrap();
        // 300 to the inch is 11,811 to the metre, and 2,000 of them are 169 mm.
        assert_eq!((picture.info().pixel_dims.unwrap().xppu, picture.info().width), (11_811, 2_000), "{stem}");
    }
}
