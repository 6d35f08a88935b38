//! `new`.

use std::fs;

use crate::project::{Project, number, simulated};

fn results(project: &Project) -> serde_json::Value {
    project.run("first");
    serde_json::from_str(&project.read("out/results.json")).unwrap()
}

#[test]
fn a_new_study_runs_once_its_outcome_is_named() {
    let project = Project::new("").file("data/people {1}.csv", simulated(300));
    assert!(project.command("new first --from").arg("data/people {1}.csv").output().unwrap().status.success());
    assert!(project.read("first/first.study").contains("read \"../data/people {{1}}.csv\""));
    project.succeed("fmt --check first");
    project.refuse("check first", "the study has no `outcome`");
    project.edit("first/first.study", "# outcome event \"y\"", "outcome event \"y\"");
    project.edit("first/first.study", "../data/", "data/");
    project.refuse("check first", "write \"../data/people {{1}}.csv\"");
    project.edit("first/first.study", "\"data/", "\"../data/");
    let results = results(&project);
    let predictors = &results["study"]["scenarios"]["main"]["predictors"];
    assert_eq!(*predictors, serde_json::json!(["wave", "site", "weight", "x1", "x2", "x3", "colour"]));
    let cases = simulated(300).lines().filter(|line| line.ends_with(",1")).count();
    assert_eq!(number(&results, "cohort.events"), cases as f64);
}

#[test]
fn a_new_study_shows_how_to_take_public_data_and_a_time_to_event() {
    let project = Project::new("").file("data.csv", simulated(300));
    project.succeed("new first --from data.csv");
    for (from, to) in [
        ("# data = public", "data = public"),
        ("# outcome death", "outcome death"),
        ("YEARS, event = DIED", "wave * 2, event = y"),
        ("= logistic()", "= cox()"),
    ] {
        project.edit("first/first.study", from, to);
    }
    assert_eq!(number(&results(&project), "study.outcome.horizon"), 5.0);
    assert!(project.read("out/report.md").contains("Total follow-up (wave"));
}

#[test]
fn awkward_columns_are_set_aside_and_no_value_of_theirs_is_quoted() {
    let row = |(row, line): (usize, &str)| match row {
        0 => format!("{line},patientId,Full name,seen,crp,same,Pain (0-9),status\n"),
        _ => {
            let (crp, status) = (if row == 7 { "<5" } else { "6" }, ["", "Dead", "Lives", "Lives", "Dead"][row % 5]);
            format!(
                "{line},{},Person{row},2020-01-{:02},{crp},1,{},{status}\n",
                row / 2,
                1 + row % 28,
                [1, 2, 9][row % 3]
            )
        }
    };
    let project = Project::new("").file("data.csv", simulated(300).lines().enumerate().map(row).collect::<String>());
    project.succeed("new first --from data.csv");
    let study = project.read("first/first.study");
    assert!(
        study.contains("# missing [9] in [`Pain (0-9)`]") && !study.contains("Person") && !study.contains("<5"),
        "{study}"
    );
    project.edit("first/first.study", "# outcome event \"status\"", "outcome event \"status\"");
    let results = results(&project);
    assert_eq!(results["study"]["datasets"][0]["person"], "patientId");
    assert_eq!((number(&results, "cohort.n"), number(&results, "cohort.events")), (240.0, 120.0));
    assert_eq!(results["study"]["scenarios"]["main"]["predictors"].as_array().unwrap().len(), 9);
}

#[test]
fn nothing_is_overwritten() {
    for name in ["manuscript.yaml", "first.study", "other.study"] {
        let project = Project::new("").file("data.csv", simulated(30)).file(&format!("first/{name}"), "mine");
        project.refuse("new first --from data.csv", "already exists");
        project.refuse("new first", "already exists");
        assert_eq!(project.read(&format!("first/{name}")), "mine");
        assert_eq!(fs::read_dir(project.path("first")).unwrap().count(), 1);
    }
}

#[test]
fn data_that_cannot_be_read_leave_no_folder() {
    let project = Project::new("").file("data.csv", simulated(30));
    project.refuse("new first --from absent.csv", "no such file");
    assert!(!project.path("first").exists());
    project.refuse("new data.csv", "prespec new my_study --from data.csv");
    project.refuse("run data.csv", "prespec new my_study --from data.csv");
}
