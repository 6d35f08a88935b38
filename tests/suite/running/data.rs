//! What a study makes of its files. `reading` checks the cells themselves.

use std::fs;

use super::{predictions, probabilities, study};
use crate::project::{Project, at, repository};
use crate::reading::xport::{Field, ONE, transport};

const fn number(name: &'static str) -> Field {
    (name, true, 8, b"", "")
}

/// A study of one file that evaluates a constant risk.
fn of_file(name: &str, bytes: impl AsRef<[u8]>, lines: &str) -> Project {
    let text = format!("study {{ data = public }}\ndataset d {{ read \"{name}\" }}\nmodel m = risk(0.5)\n{lines}");
    Project::new(&text).file(name, bytes)
}

fn of_fixture(name: &str, lines: &str) -> Project {
    of_file(name, fs::read(repository("tests/expected/reading").join(name)).unwrap(), lines)
}

#[test]
fn a_transport_zero_is_zero_in_a_condition_and_as_a_weight() {
    let bytes = transport(&[number("x")], &[[0; 8], ONE, ONE].concat());
    let project = of_file("a.xpt", bytes, "outcome ill { positive = x == 0 }\n");
    let results = project.results();
    // The padding after three rows is as long as seven more.
    assert_eq!([at(&results, "flow.source"), at(&results, "cohort.events")], [3, 1]);
    project.edit("a.study", "model", "survey { weight = x }\nmodel");
    project.refuse("run", "zero_weight");
}

#[test]
fn a_last_row_that_ends_in_blanks_is_counted() {
    let rows = [(ONE, "a"), (ONE, "b"), ([0; 8], "")].map(|(id, text)| [&id, format!("{text:16}").as_bytes()].concat());
    let bytes = transport(&[number("x"), ("t", false, 16, b"", "")], &rows.concat());
    assert_eq!(at(&of_file("a.xpt", bytes, "outcome ill { positive = missing(t) }").results(), "flow.source"), 3);
}

#[test]
fn a_float_is_on_the_right_side_of_its_own_cut_off() {
    let lines = "cohort { include when glucose * 10 >= 57 }\noutcome raised { positive = glucose >= 6.1 }";
    let results = of_fixture("single.dta", lines).results();
    assert_eq!([at(&results, "cohort.n"), at(&results, "cohort.events")], [3, 2]);
}

#[test]
fn declared_missing_codes_are_no_values() {
    let lines = "cohort { include when not missing(age) }\noutcome ill { positive = missing(ward) }\n\
        model years = score(age)";
    let project = of_fixture("patients.sav", lines);
    project.run("");
    assert_eq!(probabilities(&project, "years"), [34.0, 51.0]);
    assert_eq!(predictions(&project, "years", "outcome"), ["0", "1"]);
}

#[test]
fn a_study_can_keep_na_as_a_level() {
    let lines =
        "outcome ill { positive = region == \"NA\" and pain != \"None\" and missing(age) }\nmodel m = risk(0.5)";
    let project = study(lines, "pain,region,age\nNone,EU,40\nMild,NA,NA\nNone,AS,60\n");
    project.refuse("run", "\"NA\"");
    project.edit("a.study", "data.csv\"", "data.csv\" { keep = [\"NA\"] }");
    project.run("");
    assert_eq!(predictions(&project, "m", "outcome"), ["0", "1", "0"]);
}

#[test]
fn ids_keep_their_leading_zeros_through_a_join() {
    let project = study("outcome ill { positive = y == 1 }\nmodel m = risk(p)", "id,y\n042,1\n42,0\n0042,1\n")
        .file("more.csv", "id,p\n0042,0.3\n42,0.2\n042,0.1\n");
    project.edit("a.study", "data.csv\"", "data.csv\", id = id, join \"more.csv\"");
    project.run("");
    assert_eq!(predictions(&project, "m", "id"), ["042", "42", "0042"]);
    assert_eq!(probabilities(&project, "m"), [0.1, 0.2, 0.3]);
}

#[test]
fn values_that_differ_only_in_case_must_be_listed() {
    let project = of_file("a.csv", "sex\nMale\nmale\nfemale\nmale\n", "outcome ill { positive = sex == \"male\" }\n");
    project.refuse("check", "holds \"Male\" and \"male\"");
    let listed = r#"variables { sex = levels(sex, { "Male": "male", "male": "male", "female": "female" }) }"#;
    project.edit("a.study", "outcome", &format!("{listed}\noutcome"));
    assert_eq!(at(&project.results(), "cohort.events"), 3);
}
