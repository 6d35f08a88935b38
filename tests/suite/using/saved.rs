//! `saved("file")` in another study.

use super::*;

const VALIDATION: &str = r#"
dataset other { read "rows.csv", id = patient, missing [-9] in [DOSE] }
variables {
  age = AGE
  sex = levels(SEX, { 2: "female", 1: "male" })
  dose = DOSE / 1000
  smoker = SMOKES == "Y"
}
split { test all_rows = wave > 0 }
"#;
const BINARY: &str = "outcome ill { positive = y == 1 }\n";
const TIMED: &str = "outcome ill { time = years, event = status == \"ill\", horizon = 5 }\n";
const MODEL: &str = "model old = saved(\"m.model\")\n";

#[test]
fn it_gives_the_runs_probabilities() {
    for study in STUDIES {
        let (project, expected) = fitted(study);
        let line = |name: &String| format!("model {name} = saved(\"out/models/all.{name}.model\")\n");
        let outcome = if study == "binary" { BINARY } else { TIMED };
        project.write("b.study", [VALIDATION, outcome].concat() + &expected.keys().map(line).collect::<String>());
        project.succeed("run b.study --out again");
        let found = by_model(&project.read("again/private/predictions.csv"));
        expected.iter().for_each(|(name, expected)| assert_agree(name, &found[name], expected, 1e-12));
    }
}

#[test]
fn the_outcome_must_be_of_its_kind_and_horizon() {
    let study = |outcome: &str| [VALIDATION, outcome, MODEL].concat();
    with_model("cox", &study(BINARY)).refuse("check", "predicts a time to event");
    with_model("logistic", &study(TIMED)).refuse("check", "predicts a binary outcome");
    with_model("cox", &study(&TIMED.replace('5', "3"))).refuse("check", "at the horizon 5, and this study's is 3");
}

#[test]
fn the_predictors_must_be_of_their_types_and_levels() {
    let study = [VALIDATION, BINARY, MODEL].concat();
    for (from, to, words) in [
        ("\"female\"", "\"F\"", "takes `sex`, but it has never seen \"F\""),
        ("levels(SEX, { 2: \"female\", 1: \"male\" })", "SEX", "learned from the levels \"male\" and \"female\""),
        ("SMOKES == \"Y\"", "SEX", "learned from true or false"),
        ("age = AGE", "age = bands(AGE, [50])", "holds categories here, where it learned from numbers"),
        ("age = AGE", "age = if wave > 5 then AGE else unknown", "missing in every row"),
        ("age = AGE", "years_old = AGE", "`age`"),
        ("dose = DOSE", "amount = DOSE", "`dose`"),
    ] {
        assert!(study.contains(from));
        with_model("logistic", &study.replace(from, to)).refuse("check", words);
    }
    with_model("logistic", &study.replace("age = AGE", "age = unknown")).run("");
    with_model("logistic", &study.replace("SMOKES == \"Y\"", "SEX - 1")).run("");
}

#[test]
fn predictors_that_the_data_lack_get_one_message_with_the_first_studys_rules() {
    let study = ["dataset other { read \"rows.csv\" }\n", BINARY, MODEL].concat();
    let project = with_model("logistic", &study);
    project.edit("rows.csv", "DOSE", "AMOUNT");
    let said = project.refuse("check", "neither as a variable nor as a column").stderr;
    assert_eq!(said.matches("hint: ").count(), 1, "{said}");
    for words in
        ["dose = …", "`ln(DOSE / 1000)` for `ln(dose)`", "smoker = SMOKES == \"Y\"", "`missing [-9] in [DOSE]`"]
    {
        assert!(said.contains(words), "{words} is not in\n{said}");
    }
}

#[test]
fn the_report_calls_its_predictors_nothing_else_and_says_once_how_they_are_imputed() {
    let project = with_model("logistic", &[VALIDATION, BINARY, MODEL].concat());
    project.run("");
    let report = project.read("out/report.md");
    assert!(!report.contains("Other variables") && report.matches("missing predictor was").count() == 1, "{report}");
}

#[test]
fn a_variant_may_change_a_predictor() {
    let variant = "variant older { variables { age = AGE + 10 } }\nanalysis shifted = refit(old, under = [older])\n";
    let results = with_model("logistic", &[VALIDATION, BINARY, MODEL, variant].concat()).results();
    assert!(!crate::project::at(&results, "analyses.shifted.rows").as_array().unwrap().is_empty());
}

#[test]
fn a_number_made_from_its_namesake_must_be_declared() {
    let lines = "variables { x1 = x1 / 10 }\nscenario logs = [ln(x1), ln(x3)]\nmodel plain = logistic()";
    let project = Project::simulated(300, lines);
    project.run("");
    for (scenario, words) in [("all", "write `variables { x1 = x1 / 10 }`"), ("logs", "made that as `ln(x1 / 10)`")] {
        let model = format!("model old = saved(\"out/models/{scenario}.plain.model\")\n");
        let study = ["dataset d { read \"data.csv\" }\n", BINARY, &model].concat();
        project.write("b.study", &study);
        project.refuse("check b.study", words);
        project.write("b.study", study + "variables { x1 = x1 / 10 }");
        project.succeed("check b.study");
    }
}

#[test]
fn the_report_states_the_imputation_and_the_threshold_that_came_with_it() {
    let project = Project::simulated(300, "model plain = logistic() { threshold = 0.25 }");
    let study =
        ["dataset d { read \"data.csv\" }\n", BINARY, "model old = saved(\"out/models/all.plain.model\")\n"].concat();
    project.write("b.study", &study);
    project.refuse("check b.study", "run the study that fits it");
    project.run("a.study");
    project.succeed("run b.study --out again");
    let report = project.read("again/report.md");
    for words in ["applied unchanged to x1", "replaced by its median", "0.25, the threshold that came with"] {
        assert!(report.contains(words), "{words}");
    }
    assert!(!report.contains("No threshold was set") && !report.contains("Nothing was imputed"));

    project.write("b.study", study + "procedure { threshold = 0.4 }\n");
    project.succeed("run b.study --out again");
    let report = project.read("again/report.md");
    assert!(report.contains("0.4, a threshold stated in the study file") && !report.contains("that came with"));
}
