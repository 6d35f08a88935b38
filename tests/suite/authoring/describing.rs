//! `describe`.

use serde_json::{Value, json};

use crate::project::Project;

const PATIENTS: &str = "\
id,age,pain,region,smoke,seen,crp,note
1,40,None,EU,1,2020-01-05,4.5,
2,NA,Mild,NA,2,2021-03-01,?,
3,60,None,AS,9,2020-06-10,7,
4,71,unknown,EU,1,2020-06-11,12,
";

fn columns(project: &Project, options: &[&str]) -> Value {
    let output = project.command("describe data.csv --json").args(options).output().unwrap();
    let described: Value = serde_json::from_slice(&output.stdout).unwrap();
    let named = |column: &Value| (column["name"].as_str().unwrap().to_owned(), column.clone());
    described["columns"].as_array().unwrap().iter().map(named).collect()
}

#[test]
fn each_column_has_its_type_gaps_and_values() {
    let columns = columns(&Project::new("").file("data.csv", PATIENTS), &[]);
    let types: Vec<_> = columns.as_object().unwrap().values().map(|column| column["type"].clone()).collect();
    assert_eq!(types, ["number", "number", "text", "text", "number", "date", "unreadable", "empty"]);
    assert_eq!((&columns["age"]["missing"], &columns["age"]["range"]), (&json!(1), &json!(["40", "60", "71"])));
    assert_eq!(columns["seen"]["range"], json!(["2020-01-05", "2020-06-10", "2021-03-01"]));
    assert_eq!(columns["pain"]["missing"], 0);
    assert_eq!(columns["pain"]["levels"][1], json!({ "value": "\"None\"", "code": null, "rows": 2 }));
}

#[test]
fn it_says_what_was_taken_as_missing_and_what_may_be() {
    let project = Project::new("").file("data.csv", PATIENTS);
    let text = project.succeed("describe data.csv").stdout;
    for words in [
        "4 rows, 8 columns",
        "region: NA in 1 row",
        "missing [9] in [smoke]  # 9 in 1 row",
        "missing [\"unknown\"] in [pain]",
        "`missing = [\"?\"]`",
    ] {
        assert!(text.contains(words), "{words} is not in\n{text}");
    }
    let columns = columns(&project, &["--with", "keep = [\"NA\"], missing = [\"?\"]"]);
    assert_eq!((&columns["region"]["distinct"], &columns["region"]["missing"]), (&json!(3), &json!(0)));
    assert_eq!(columns["crp"]["range"], json!(["4.5", "7", "12"]));
}

#[test]
fn a_cell_cannot_steer_the_terminal() {
    let project = Project::new("").file("data.csv", "a,b\n1,x\u{1b}[2Jy\n2,z\n");
    let outcome = project.call("describe data.csv");
    assert!(!format!("{}{}", outcome.stdout, outcome.stderr).contains('\u{1b}'));
}

#[test]
fn wrong_arguments_are_named() {
    let project = Project::new("").file("data.csv", PATIENTS);
    project.refuse("describe absent.csv", "no such file");
    project.refuse("describe data.csv regoin", "did you mean `region`?");
    project.refuse("describe data.csv other.csv", "give one file");
    project.refuse("describe .", "name one data file");
    let misspelt = project.call("describe data.csv --with shet=1");
    assert!(misspelt.status == 2 && misspelt.stderr.contains("did you mean `sheet`?"));
}

/// NHANES codes an income or a weight in pounds in this way.
#[test]
fn long_codes_for_no_answer_are_suspected() {
    let data = "income,minutes,dose\n52000,30,1\n99999,777777,-9999\n31000,999999,2\n";
    let columns = columns(&Project::new("").file("data.csv", data), &[]);
    assert_eq!(columns["income"]["suspected"], json!({ "99999": 1 }));
    assert_eq!(columns["minutes"]["suspected"], json!({ "777777": 1, "999999": 1 }));
    assert_eq!(columns["dose"]["suspected"], json!({ "-9999": 1 }));
}

#[test]
fn a_wide_letter_takes_two_places() {
    let text = Project::new("").file("data.csv", "患者的年龄,b\n1,2\n").succeed("describe data.csv").stdout;
    let before = |name: &str| text.lines().find(|line| line.contains(name)).unwrap().split("number").next().unwrap();
    assert_eq!(before("患").chars().count() + 5, before("b  ").len(), "{text}");
}

#[test]
fn fixed_width_text_is_pointed_out() {
    let rows = "41475         10   ..                     147146\n41476         2.   ..                     .  .\n";
    let project = Project::new("").file("deaths.dat", rows.repeat(20)).file("data.csv", PATIENTS);
    assert!(project.succeed("describe deaths.dat").stdout.contains("positions = {"));
    assert!(!project.succeed("describe data.csv").stdout.contains("positions = {"));
}
