//! What an author sees of a fit that cannot be made, or made only in part.

use std::fmt::Write;

use prespec::kernels::Seed;
use rand::RngExt;

use super::expected;
use crate::project::{Project, assert_all_near, at, number};

fn project(outcome: &str, lines: &str, data: &str) -> Project {
    let start = "study \"Test\" { data = public }\ndataset people { read \"data.csv\" }";
    Project::new(&format!("{start}\noutcome ill {{ {outcome} }}\n{lines}")).file("data.csv", data)
}

#[test]
fn a_fold_that_stops_short_of_the_horizon_is_refused() {
    let mut data = "x,time,status\n0,100,0\n".to_owned();
    (1..80).for_each(|row| writeln!(data, "{},{row},{}", row % 7, row % 2).unwrap());
    let project =
        project("time = time, event = status == 1, horizon = 90", "scenario all = [x]\nmodel m = cox()", &data);
    let said = project.refuse("run", "is followed to the horizon").stderr;
    assert!(said.contains("fold") && said.contains("shorten `horizon`"), "{said}");
    project.edit("a.study", "horizon = 90", "horizon = 50");
    project.succeed("run");
}

/// No row with `c` has the competing event. Censoring those that had leaves the event's own fit as `coxph` has it.
#[test]
fn a_diverging_competing_equation_leaves_the_coefficients_and_is_a_finding() {
    let rows = include_str!("../../expected/learners/rows.csv");
    let recode = |line: &str| match line.strip_suffix(",2") {
        Some(start) if line.split(',').nth(2) == Some("1") => format!("{start},0\n"),
        _ => format!("{line}\n"),
    };
    let results = project(
        "time = time, event = status == 1, competing = status == 2, horizon = 5",
        "survey { weight = weight }\nscenario all = [a, b, c, d]\nmodel m = cox()",
        &rows.lines().map(recode).collect::<String>(),
    )
    .results();
    let coefficients = at(&results, "models.all.m.coefficients");
    assert_all_near(&["a", "b", "c", "d"].map(|name| number(coefficients, name)), &expected("cox_coefficients"), 1e-6);
    assert!(coefficients["intercept"].is_number());
    let finding = results["findings"].as_array().unwrap().iter().find(|finding| finding["name"] == "separation");
    assert!(finding.unwrap()["message"].as_str().unwrap().contains("`c`"), "{finding:?}");
}

/// The outcomes are noise, which a hard margin under a wide kernel cannot part.
#[test]
fn an_svm_that_runs_out_of_steps_says_what_to_change() {
    let (mut data, mut random) = ("x1,x2,y\n".to_owned(), Seed(1).random());
    for row in 0..200 {
        writeln!(data, "{:.3},{:.3},{}", random.random::<f64>(), random.random::<f64>(), row % 2).unwrap();
    }
    let lines = "split { test later = x1 > 0.8 }\nscenario all = [x1, x2]\nmodel m = svm(c = 1e9, gamma = 0.1)";
    let project = project("positive = y == 1", lines, &data);
    project.refuse("run --out out", "it did not converge with c = 1000000000; give a smaller `c`");
    assert!(!project.path("out/results.json").exists());
    project.edit("a.study", "c = 1e9", "c = 10");
    project.succeed("run --out out");
}
