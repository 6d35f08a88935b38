//! `check` in each format and under a policy, and `explain`.

use prespec::audit::RULES;
use serde_json::{Value, json};

use super::{assert_says, unrun};
use crate::project::{Project, at, repository};

const FAULTY: &str = r#"dataset people { read "absent.csv" }
outcome ill { positive = y == 1 }
scenario all "Größe" = [x1, y]
model easy = easy_ensemble(logistic())
waive uncalibrated_resampling because "Only ranks are reported."
"#;

fn printed(project: &Project, arguments: &str, status: i32) -> Value {
    let outcome = project.call(&format!("check {arguments}"));
    assert_eq!(outcome.status, status, "{}{}", outcome.stdout, outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn names(checked: &Value) -> Vec<&str> {
    let findings = checked["findings"].as_array().unwrap().iter();
    findings
        .filter(|finding| finding["level"] != "note")
        .map(|finding| finding["name"].as_str().unwrap_or(""))
        .collect()
}

#[test]
fn every_finding_is_explained() {
    let project = Project::new("");
    let listed = project.succeed("explain").stdout;
    assert!(RULES.iter().all(|rule| listed.contains(rule.name)));
    let text = project.succeed("explain zero_weight").stdout;
    assert!(["What it is", "Why it matters", "How to mend it"].iter().all(|part| text.contains(part)));
    let unknown = project.call("explain zero_wieght");
    assert!(unknown.status == 2 && unknown.stderr.contains("did you mean `zero_weight`?"));
}

#[test]
fn text_and_json_list_everything_even_without_the_data() {
    let project = Project::new(FAULTY);
    let outcome = project.refuse("check --no-data", "error[outcome_leakage]");
    assert!(outcome.stdout.contains("Waived: uncalibrated_resampling, because") && outcome.stdout.contains("1 error."));
    let checked = printed(&project, "--no-data --format json", 1);
    assert_eq!(names(&checked), ["outcome_leakage", "uncalibrated_resampling"]);
    let fields =
        ["passed", "findings.0.line", "findings.0.column", "findings.1.waived"].map(|path| at(&checked, path).clone());
    assert_eq!(fields, [json!(false), json!(3), json!(29), json!(true)]);
    let with_data = printed(&project, "--format json", 1);
    assert_eq!(names(&with_data), ["outcome_leakage", "uncalibrated_resampling", ""]);
    assert_says(at(&with_data, "findings.2.message"), "absent.csv");

    project.edit("a.study", "logistic()", "logistc()");
    assert_eq!(at(&printed(&project, "--format json", 1), "findings.0.line"), 4);
}

#[test]
fn sarif_places_each_finding_and_carries_its_waiver() {
    let project = Project::new("").file("my#1.study", FAULTY);
    let log = printed(&project, "my#1.study --no-data --format sarif", 1);
    assert_eq!((&log["version"], at(&log, "runs.0.tool.driver.name")), (&json!("2.1.0"), &json!("prespec")));
    assert_eq!(
        (at(&log, "runs.0.results.0.ruleId"), at(&log, "runs.0.results.0.level")),
        (&json!("outcome_leakage"), &json!("error"))
    );
    assert_eq!(
        at(&log, "runs.0.results.0.locations.0.physicalLocation"),
        &json!({ "artifactLocation": { "uri": "my%231.study" }, "region": { "startLine": 3, "startColumn": 29, "endLine": 3, "endColumn": 30 } })
    );
    assert_eq!(
        at(&log, "runs.0.results.1.suppressions"),
        &json!([{ "kind": "inSource", "justification": "Only ranks are reported." }])
    );
    project.write("a.study", FAULTY.replace("absent.csv", "{{0}}.csv"));
    let unread = printed(&project, "a.study --format sarif", 1);
    assert_eq!(at(&unread, "runs.0.results.2.ruleId"), "invalid_study");
    assert_says(at(&unread, "runs.0.results.2.message.text"), "{{0}}.csv");
}

#[test]
fn a_policy_moves_levels_and_forbids_waivers() {
    let project = Project::new(FAULTY).file("lax.yaml", "version: 1\nlevels: { outcome_leakage: note }");
    project.succeed("check --no-data --policy lax.yaml");
    project.write("lax.yaml", project.read("lax.yaml") + "\nforbid_waivers: [uncalibrated_resampling]");
    let refused = project.refuse("check --no-data --policy lax.yaml", "allows no waiver of `uncalibrated_resampling`");
    assert!(refused.stderr.contains("error[uncalibrated_resampling]"));

    let project = unrun().file("strict.yaml", "version: 1\nlevels: { few_test_events: error }");
    assert!(project.succeed("check").stdout.contains("No errors."));
    project.refuse("check --policy strict.yaml", "error[few_test_events]");
}

#[test]
fn a_policy_requires_analyses_metrics_items_and_a_plan() {
    let policy = "version: 1\nrequire: { analyses: [decision_curve], metrics: [auc, ppv], checklist: [17, 18a, 13], frozen_plan: true }";
    let project = unrun().file("policy.yaml", policy);
    let checked = printed(&project, "--no-data --policy policy.yaml --format json", 1);
    assert_eq!(names(&checked), ["policy"; 4]);
    ["`decision_curve`", "`ppv`", "item 17", "frozen plan"].iter().for_each(|words| assert_says(&checked, words));

    project.edit("a.study", "logistic()", "logistic() { threshold = 0.3 }\nanalysis utility = decision_curve([plain])");
    project.edit("prose.yaml", "funding", "ethics: None was needed.\nfunding");
    project.succeed("freeze");
    project.succeed("check --no-data --policy policy.yaml");
}

#[test]
fn a_misspelt_policy_is_an_error_and_the_example_is_not() {
    let project = unrun().file("policy.yaml", std::fs::read(repository("docs/policy.yaml")).unwrap());
    project.refuse("check --no-data --policy policy.yaml", "error[policy]");
    for (text, words) in [
        ("levels: { few_test_event: error }", "did you mean `few_test_events`?"),
        ("levels: { few_test_events: fatal }", "fatal"),
        ("forbid_waiver: [zero_weight]", "forbid_waiver"),
        ("require: { analyses: [decision_curves] }", "did you mean `decision_curve`?"),
        ("require: { metrics: [auroc] }", "no metric `auroc`"),
        ("require: { checklist: [99] }", "no TRIPOD+AI item `99`"),
    ] {
        project.write("policy.yaml", format!("version: 1\n{text}"));
        project.refuse("check --no-data --policy policy.yaml", words);
    }
}

#[test]
fn the_demo_raises_no_warning() {
    assert_eq!(names(&printed(&Project::experiment("demo"), "--format json", 0)), [""; 0]);
}

#[test]
fn namesakes_in_two_long_tables_are_no_leak() {
    let study = r#"
        dataset people {
          read "people.csv", id = id
          summarise "labs.csv" on id { level = last(value, by = day) }
          summarise "events.csv" on id { died = any(value == 1, when = day > 0) }
        }
        outcome death { positive = died }
        scenario all = [level]
        model plain = logistic()"#;
    let table = |header: &str, row: fn(usize) -> String| format!("{header}\n{}", String::from_iter((0..40).map(row)));
    let project = Project::new(study)
        .file("people.csv", table("id,fate", |id| format!("{id},{}\n", id % 2)))
        .file("labs.csv", table("id,day,value", |id| format!("{id},1,{}\n", id % 7)))
        .file("events.csv", table("id,day,value", |id| format!("{id},1,{}\n", id % 2)));
    let leaks = |arguments: &str| project.call(&format!("check {arguments}")).stderr.contains("outcome_leakage");
    assert!(!leaks("--no-data") && !leaks(""));
    project.edit("a.study", "labs.csv", "events.csv");
    assert!(leaks("--no-data") && leaks(""));

    // Only the files' headers show that both summaries read a column of the person's own row.
    project.write("a.study", study.replace("last(value,", "last(fate,").replace("any(value", "any(fate"));
    assert!(leaks(""));
    project.edit("a.study", "positive = died", "positive = fate == 1");
    assert!(leaks("--no-data"));
}
