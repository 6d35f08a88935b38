//! Exactly which tasks rerun after each kind of edit, and that no state of the cache changes a result.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::project::{Project, at, simulated};

const STUDY: &str = r#"
study "Caching" { seed = 1, data = public }
let lowest = 0.6
survey { weight = weight }
cohort { include "large enough" when x1 > lowest }
split { test later = wave == 4, calibration = random(0.2, by = [ill]) }
procedure { calibrate = sigmoid, threshold = sensitivity(0.8) }
intervals = bootstrap(replicates = 20)
model ridge "Ridge" = logistic(c = tune(0.0001, 0.0003))
model trees = boosting(trees = 20, depth = 2, rows = 0.8)
"#;

fn after_a_run() -> Project {
    let project = Project::simulated(600, STUDY);
    // Two candidates in five folds, and two final fits.
    assert_eq!(project.run("")["fits"], 12);
    project
}

/// The keys in the cache's plan that are not cached, counted by kind.
fn stale(project: &Project) -> BTreeMap<String, usize> {
    let plan: Value = serde_json::from_str(&project.succeed("plan --json").stdout).unwrap();
    let mut kinds = BTreeMap::new();
    for task in plan["tasks"].as_array().unwrap().iter().filter(|task| task["state"] == "will_run") {
        *kinds.entry(task["kind"].as_str().unwrap().to_owned()).or_default() += 1;
    }
    kinds
}

#[track_caller]
fn assert_as_from_an_empty_cache(project: &Project) {
    project.succeed("run --out fresh --cache empty");
    assert!(project.read("out/results.json") == project.read("fresh/results.json"));
    assert!(project.read("out/private/predictions.csv") == project.read("fresh/private/predictions.csv"));
    fs::remove_dir_all(project.path("empty")).unwrap();
}

/// Makes the edit, and gives the counts of the run after it.
#[track_caller]
fn rerun(project: &Project, file: &str, from: &str, to: &str, starts: &[(&str, usize)]) -> Value {
    project.edit(file, from, to);
    assert_eq!(stale(project), starts.iter().map(|&(kind, count)| (kind.to_owned(), count)).collect());
    let counts = project.run("");
    assert_as_from_an_empty_cache(project);
    counts
}

#[test]
fn cosmetic_edits_compute_nothing() {
    let project = after_a_run();
    for (from, to) in [
        ("let lowest", "# A comment.\nlet lowest"),
        ("0.2,", "0.20,"),
        ("\"Ridge\"", "\"Penalised\""),
        ("ridge", "shrunk"),
        ("all =", "every ="),
    ] {
        assert_eq!(rerun(&project, "a.study", from, to, &[])["computed"], 0, "{to}");
    }
    assert!(project.read("out/report.html").contains("Penalised"));
    project.succeed("fmt a.study");
    assert_eq!(project.run("")["computed"], 0);
}

#[test]
fn no_path_or_time_is_in_a_key() {
    let project = after_a_run();
    let before = project.results();
    fs::rename(project.path("data.csv"), project.path("other.csv")).unwrap();
    assert_eq!(rerun(&project, "a.study", "data.csv", "other.csv", &[])["computed"], 0);
    let moved = Project::new(&project.read("a.study")).file("other.csv", project.read("other.csv"));
    assert_eq!(moved.run(&format!("--cache {}", project.path(".prespec").display()))["computed"], 0);
    assert_eq!(project.results()["performance"], before["performance"]);
}

#[test]
fn a_grid_value_costs_its_own_folds_and_the_final_fit_if_it_wins() {
    let project = after_a_run();
    // So strong a lasso keeps no predictor. A third such candidate ties and loses, and a weak one wins.
    project.edit("a.study", "logistic(c", "logistic(l1 = 1, c");
    project.run("");
    let losing = rerun(&project, "a.study", "0.0003)", "0.0003, 0.0002)", &[("holdout", 5)]);
    // Its folds, its score, and the task that picks the winner, whose unchanged answer stops the change.
    assert_eq!((&losing["fits"], &losing["computed"]), (&5.into(), &7.into()));
    assert_eq!(rerun(&project, "a.study", "0.0002)", "0.0002, 1)", &[("holdout", 5)])["fits"], 6);
    assert_eq!(at(&project.results(), "models.all.ridge.settings.c"), 1);
}

#[test]
fn a_threshold_or_a_replicate_count_costs_no_fit() {
    let project = after_a_run();
    let threshold = rerun(&project, "a.study", "sensitivity(0.8)", "sensitivity(0.6)", &[("threshold", 2)]);
    assert_eq!((&threshold["fits"], &threshold["computed"]), (&0.into(), &6.into()));
    let replicates = rerun(&project, "a.study", "replicates = 20", "replicates = 30", &[("evaluate", 2)]);
    assert_eq!((&replicates["fits"], &replicates["computed"]), (&0.into(), &2.into()));
}

#[test]
fn no_test_value_reaches_a_model() {
    let project = after_a_run();
    let models =
        || ["ridge", "trees"].map(|name| fs::read(project.path(&format!("out/models/all.{name}.model"))).unwrap());
    let (before, results) = (models(), project.results());
    let data = project.read("data.csv");
    // Another weight, other predictors, a level that sorts first, and the other outcome.
    let last = data.lines().last().unwrap();
    project.edit("data.csv", last, &format!("599,4,4,77,3.5,1000,,amber,{}", u8::from(last.ends_with('0'))));
    assert_eq!(project.run("")["fits"], 0);
    assert!(models() == before);
    assert_ne!(project.results()["performance"], results["performance"]);
    assert_as_from_an_empty_cache(&project);
}

#[test]
fn every_change_of_meaning_reruns_and_plan_names_it() {
    let project = after_a_run();
    for (from, to, named) in [
        ("depth = 2", "depth = 3", "depth"),
        ("seed = 1", "seed = 2", "changed"),
        ("lowest = 0.6", "lowest = 0.9", "the predictors of all in fit"),
        ("id = id", "id = id, missing [\"red\"] in [colour]", "the predictors of all in fit"),
        ("weight = weight", "weight = weight + 1", "the outcomes and weights of fit"),
        ("calibrate = sigmoid", "calibrate = sigmoid, impute = multiple(m = 2)", "impute"),
        ("calibrate = sigmoid", "calibrate = sigmoid, select = [univariable()]", "select"),
        ("calibrate = sigmoid", "calibrate = sigmoid, tuning = cv(folds = 3)", "fold"),
    ] {
        let before = project.read("out/results.json");
        project.edit("a.study", from, to);
        let plan = project.succeed("plan").stdout;
        assert!(plan.contains(named), "{to}\n{plan}");
        assert_ne!(project.run("")["fits"], 0, "{to}");
        assert!(project.read("out/results.json") != before);
        assert_as_from_an_empty_cache(&project);
    }
    assert_ne!(project.run("--set lowest=1.2")["fits"], 0);
}

const EDITS: &[(&str, &str)] = &[
    ("depth = 2", "depth = 3"),
    ("seed = 1", "seed = 2"),
    ("0.0003)", "0.0003, 1)"),
    ("x3, colour]", "colour]"),
    ("sensitivity(0.8)", "youden(on = fit)"),
    ("calibrate = sigmoid", "calibrate = none"),
    (", calibration = random(0.2, by = [ill]) }", " } # no calibration rows"),
    ("wave == 4", "wave == 1"),
    ("weight = weight", "weight = 1 / weight"),
    ("replicates = 20", "replicates = 21"),
];

proptest! {
    #![proptest_config(Config { cases: 4, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 10, ..Config::default() })]

    #[test]
    fn any_sequence_of_edits_gives_the_results_of_an_empty_cache(edits in prop::collection::vec(0..EDITS.len(), 3..7)) {
        let project = after_a_run();
        for edit in edits {
            let (first, second) = EDITS[edit];
            let (from, to) = if project.read("a.study").contains(first) { (first, second) } else { (second, first) };
            project.edit("a.study", from, to);
            project.run("");
        }
        assert_as_from_an_empty_cache(&project);
    }
}

const PARALLEL: &str = r#"
split { test later = wave == 4 }
intervals = bootstrap(replicates = 200)
model trees = boosting(trees = tune(20, 40), depth = tune(2, 3), rows = 0.8)
model forest = forest(trees = 50)
"#;

#[test]
fn the_number_of_threads_changes_no_byte() {
    let project = Project::simulated(2000, PARALLEL);
    let outputs = |jobs: usize| {
        project.succeed(&format!("run --jobs {jobs} --cache cache{jobs} --out out{jobs}"));
        let files = [
            "results.json",
            "private/predictions.csv",
            "models/all.trees.model",
            "models/all.forest.model",
            "report.html",
        ];
        files.map(|name| fs::read(project.path(&format!("out{jobs}/{name}"))).unwrap())
    };
    let alone = outputs(1);
    assert!([2, 3, 8].into_iter().all(|jobs| outputs(jobs) == alone));
}

#[test]
fn runs_can_share_an_empty_cache() {
    let project = Project::simulated(1000, PARALLEL);
    let start = |run| {
        project.command(&format!("run --out out{run}")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    assert!([0, 1, 2, 3].map(start).iter_mut().all(|child| child.wait().unwrap().success()));
    assert!((1..4).all(|run| project.read(&format!("out{run}/results.json")) == project.read("out0/results.json")));
    project.succeed("cache check");
    assert_eq!(project.run("")["computed"], 0);
}

fn objects(project: &Project) -> Vec<std::path::PathBuf> {
    let files = walkdir::WalkDir::new(project.path(".prespec/objects")).sort_by_file_name().into_iter().flatten();
    let is_whole = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().contains('.');
    files.filter(|entry| entry.file_type().is_file() && is_whole(entry)).map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn a_hundred_kills_lose_nothing_and_change_nothing() {
    use rand::RngExt;
    let project = Project::simulated(1000, &format!("{PARALLEL}procedure {{ tuning = cv(repeats = 4) }}"));
    project.succeed("run --out unbroken --cache elsewhere");
    let (mut random, mut stored) = (prespec::kernels::Seed(1).random(), 0);
    for kill in 0..100 {
        // The moments widen, so that the kills fall on reading, on fitting and on writing the outputs.
        let mut child = project.command("run --out out").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_micros(random.random_range(0..5_000 + 30 * kill * kill)));
        child.kill().unwrap();
        child.wait().unwrap();
        let whole = objects(&project).len();
        assert!(whole >= stored);
        stored = whole;
    }
    assert!(project.run("")["fits"].as_u64() < Some(82) || stored == 0);
    project.succeed("cache check");
    assert!(project.read("out/results.json") == project.read("unbroken/results.json"));
}

#[test]
fn damaged_objects_are_reported_and_computed_again() {
    let project = after_a_run();
    let (before, objects) = (project.read("out/results.json"), objects(&project));
    fs::write(&objects[0], b"").unwrap();
    let mut bytes = fs::read(&objects[1]).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&objects[1], bytes).unwrap();
    project.refuse("cache check", "2 damaged objects");
    // One of the two may be the record of the last run, which is no task.
    assert!(matches!(project.run("")["computed"].as_u64(), Some(1 | 2)));
    assert!(project.read("out/results.json") == before);
    project.succeed("cache check");
}

/// A limit on the size of files stops a write halfway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_is_an_error_and_leaves_no_report_that_looks_current() {
    let project = after_a_run();
    project.write("data.csv", simulated(5000));
    let script = format!("trap '' XFSZ; ulimit -f 4; exec '{}' run --out out", env!("CARGO_BIN_EXE_prespec"));
    let output = std::process::Command::new("sh").args(["-c", &script]).current_dir(project.path("")).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && stderr.contains("cannot write to the cache"), "{stderr}");
    assert!(!project.path("out/report.html").exists() && project.path("out/outdated/report.html").exists());
    project.run("");
    assert!(!project.path("out/outdated").exists());
    assert_as_from_an_empty_cache(&project);
}
