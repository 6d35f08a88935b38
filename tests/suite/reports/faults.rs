//! Faults that report generators are known for.

use serde_json::{Value, json};

use super::fixture::{self, Report};
use super::reading::figure_text;
use crate::project::{Project, assert_near, at};

#[test]
fn text_is_never_taken_for_markup() {
    for text in ["Sodium < 135 & <b>falling</b>", "R&D <5", "*a* _b_ `c` [d](e) | &amp; \\ {{ 1 }} {#x} </svg> ]]>"] {
        let report = Report::of(&fixture::labelled(2, &|label| format!("{label} {text}")));
        for reading in report.readings() {
            for label in ["A model of kidney injury", "adults", "Kidney injury", "Basic", "m1", "group 0", "Subgroups"]
            {
                reading.shows(&format!("{label} {text}"));
            }
            let cell = format!("group 1 {text}");
            assert!(reading.tables.iter().flatten().any(|row| row[0] == cell), "{}", reading.format);
            reading.shows("study \"<script>\"");
        }
        for figure in ["roc-curves", "participant-flow", "groups"] {
            assert!(figure_text(report.text(&format!("figures/{figure}.svg"))).contains(text), "{figure}");
        }
        for (name, xml) in report.word_parts() {
            assert!(roxmltree::Document::parse(&xml).is_ok(), "{name}");
        }
    }
}

#[test]
fn levels_of_the_data_are_taken_for_neither_markup_nor_formulas() {
    let lines = "study \"Levels\" { data = public }\nintervals = bootstrap(replicates = 50)\nmodel m = logistic()\n\
                 analysis groups = subgroups(m, by = [colour])\nsplit { test later = wave >= 3 }";
    let project = Project::simulated(600, lines);
    for (from, to) in [("blue", "R&D <5"), ("green", "=2+3"), (",red,", ",@home,")] {
        project.edit("data.csv", from, to);
    }
    let levels: Vec<Value> = at(&project.results(), "analyses.groups.tables.auc")
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["level"].clone())
        .collect();
    assert_eq!(levels, ["=2+3", "@home", "R&D <5"]);
    let report = Report::read(&project.path("out"));
    for level in ["=2+3", "@home", "R&D <5"] {
        report.shows(&format!("\n{level}\n"));
        assert!(figure_text(report.text("figures/groups.svg")).contains(level));
    }
    assert!([",'=2+3,", ",'@home,", ",R&D <5,"].iter().all(|cell| report.text("tables/groups.csv").contains(cell)));
}

/// The first rows of the analysis take these values of a field.
fn with_rows(field: &str, values: &[Value]) -> Value {
    let mut results = fixture::results(3);
    for (index, value) in values.iter().enumerate() {
        results["analyses"]["groups"]["rows"][index][field] = value.clone();
    }
    results
}

fn column(report: &Report, index: usize) -> [Vec<String>; 3] {
    report.readings().map(|reading| {
        let table = reading.tables.iter().find(|table| table[0][0] == "Group").unwrap();
        table[1..].iter().map(|row| row[index].clone()).collect()
    })
}

#[test]
fn a_spreadsheet_gets_guarded_text_and_bare_numbers() {
    let report = Report::of(&with_rows("level", &[json!("=2+3"), json!("@home"), json!("+ve")]));
    let table = report.text("tables/groups.csv");
    assert!(
        table.contains("\nm0,'=2+3,1200,0.0,-0.25,") && table.contains(",'@home,") && table.contains(",'+ve,"),
        "{table}"
    );
}

#[test]
fn a_p_value_is_never_zero() {
    let far = prespec::stats::Estimate { estimate: Some(10.0), se: Some(1.0), lower: None, upper: None, reason: None };
    let p = far.p_value(None).unwrap();
    assert_near(p, 1.524e-23, 0.0005e-23);
    let results = with_rows("p", &[json!(p), json!(0.0004), json!(0.0014)]);
    column(&Report::of(&results), 3).iter().for_each(|cells| assert_eq!(cells, &["<0.001", "<0.001", "0.001"]));
    let kept: prespec::results::Results = serde_json::from_value(results).unwrap();
    assert!(kept.to_json().contains(&format!("\"p\": {p:e}")));
}

#[test]
fn zero_has_no_sign() {
    let mut results = with_rows("estimate", &[json!(-0.0004)]);
    results["analyses"]["groups"]["rows"][0]["lower"] = json!(-0.0);
    results["analyses"]["groups"]["rows"][0]["upper"] = json!(0.05);
    let report = Report::with(&results, "background: It was {{ analyses.groups[model=m0] }}.", &[]).unwrap();
    column(&report, 2).iter().for_each(|cells| assert_eq!(cells[0], "0.000 (0.000 to 0.050)"));
    report.shows("It was 0.000 (95% CI 0.000 to 0.050).");
    for (path, _) in report.0.iter().filter(|(path, _)| path.ends_with(".svg")) {
        let text = figure_text(report.text(path));
        let is_signed_zero = |word: &str| word.strip_prefix('−').is_some_and(|rest| rest.parse() == Ok(0.0));
        assert!(!text.split([' ', '(', ')']).any(is_signed_zero), "{path}: {text}");
    }
    assert!(report.text("tables/groups.csv").contains(",-0.0004,"));
}

#[test]
fn yaml_changes_the_type_of_no_word() {
    let manuscript = "funding: no\nconflicts: NO\nprotocol: on\nregistration: 2.10\nkeywords: [no, 2.10, 007]\nbackground: 1e3\nethics: true";
    let report = Report::with(&fixture::results(1), manuscript, &[]).unwrap();
    let typed = [
        "Funding\nno\n",
        "interests\nNO\n",
        "Protocol\non\n",
        "Registration\n2.10\n",
        "\nno; 2.10; 007\n",
        "\n1e3\n",
        "Ethics\ntrue\n",
    ];
    typed.iter().for_each(|words| report.shows(words));
}

#[test]
fn two_criteria_with_one_label_keep_their_own_sense_in_the_flow_diagram() {
    let cohort = "cohort {\ninclude \"range\" when x1 > 1\nexclude \"range\" when x3 > 4\n}";
    let project = Project::simulated(400, &format!("{cohort}\nmodel m = risk(0.5)"));
    project.run("");
    assert_eq!(project.read("out/figures/participant-flow.svg").matches("not meeting “range”<").count(), 1);
}

#[test]
fn every_metric_has_a_label() {
    assert!(prespec::stats::Metric::ALL.iter().all(|metric| prespec::words::metric_label(metric.name()).is_some()));
}
