//! Whole studies through the binary: the experiments, stored predictions against R, and a real Slurm.

use std::process::Command;

use crate::project::{Project, assert_near, at, expected, number, repository, shared};

#[test]
fn the_demo_runs_with_no_warning_and_says_that_it_is_simulated() {
    let project = Project::experiment("demo").file("._a.study", "left by macOS").file("templates/._methods.md", "");
    let outcome = project.succeed("run");
    assert!(outcome.stdout.contains("report.html") && !outcome.stderr.contains("warning"), "{}", outcome.stderr);
    assert!(project.read("a-results/report.html").contains("simulated"));
}

#[test]
fn a_predictor_that_derives_from_the_outcome_is_refused_with_its_chain() {
    let project = Project::experiment("diabetes_temporal");
    let leak = "let halved(value) = value / 2\nvariables { sugar = LBXGH, scaled = halved(sugar) }\nscenario leaky = [scaled]\n";
    project.write("a.study", project.read("a.study") + leak);
    let said = project.refuse("check --no-data", "outcome_leakage");
    let said = said.stdout + &said.stderr;
    let names_all = |line: &str| ["scaled", "halved", "sugar", "LBXGH"].iter().all(|name| line.contains(name));
    assert!(said.lines().any(names_all), "{said}");
}

#[test]
#[ignore = "needs ../shared"]
fn stored_predictions_give_the_thirteen_metrics_of_r() {
    let study = r#"
        dataset people { read "data.csv.gz", id = SEQN }
        survey { weight = weight, strata = stratum, cluster = psu }
        waive zero_weight because "They are part of the published cohort."
        outcome ill { positive = diabetes == 1 }
        split { test temporal = cycle >= 2015 }
        procedure { threshold = 0.14 }
        model stored = risk(catboost_lab)
    "#;
    let data = std::fs::read(shared("reference/predictions.csv.gz")).unwrap();
    let (results, expected) = (Project::new(study).file("data.csv.gz", data).results(), expected());
    let metrics = at(&expected, "temporal.catboost_lab").as_object().unwrap();
    assert_eq!(metrics.len(), 13);
    for (metric, expected) in metrics {
        let found = at(&results, &format!("performance.temporal.given.stored.{metric}"));
        assert_near(number(found, "estimate"), number(expected, "estimate"), 1e-6);
        assert_near(number(found, "se") / number(expected, "se"), 1.0, 0.1);
    }
}

/// Cancels the first job that it sees running, while the command that it is given runs.
const CANCEL_ONE: &str = r#"
(until job=$(squeue --noheader --states=RUNNING --format=%i | head -n 1) && [ -n "$job" ]; do sleep 0.05; done
 scancel "$job" && touch cancelled) &
"$@"
"#;

#[cfg(unix)]
#[test]
#[ignore = "needs Slurm"]
fn slurm_gives_the_bytes_of_a_local_run_also_when_a_job_is_cancelled() {
    let site = "{ local_seconds: 0, job_seconds: 0.5, poll_seconds: 0.3, file_delay_seconds: 1 }";
    let project = Project::experiment("demo").file("site.yaml", site);
    project.succeed("run --out local --cache elsewhere");
    let output = Command::new(repository(".ci/slurm"))
        .args(["sh", "-c", CANCEL_ONE, "sh", env!("CARGO_BIN_EXE_prespec")])
        .args("run --out cluster --executor slurm --site site.yaml".split(' '))
        .current_dir(project.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(project.path("cancelled").exists());
    assert!(project.read("cluster/results.json") == project.read("local/results.json"));
}
