//! `fmt`, `run --watch`, `plan --graph` and `schema`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use crate::project::{Project, number, simulated};

const MODEL: &str = "split { test later = wave == 4 }\nmodel   plain=logistic( c=tune(0.1,1) )  # why\n";

/// Ends with its test, however that ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Long enough for any machine. It only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(120);

#[test]
fn formatting_keeps_comments_settles_at_once_and_costs_no_work() {
    let project = Project::simulated(300, MODEL);
    let (untidy, results) = (project.read("a.study"), project.results());
    project.refuse("fmt --check", "run `prespec fmt a.study`");
    assert_eq!(project.read("a.study"), untidy);
    project.succeed("fmt");
    assert!(project.read("a.study").ends_with("model plain = logistic(c = tune(0.1, 1))  # why\n"));
    project.succeed("fmt --check");
    assert_eq!(project.run("")["computed"], 0);
    assert_eq!(project.results(), results);
}

#[test]
fn formatting_keeps_line_ends_and_leaves_a_broken_study_alone() {
    let project = Project::new("model m = (").file("b.study", "let a=1\r\nlet b=2\r\n");
    project.refuse("fmt a.study b.study", "never closed");
    assert_eq!(project.read("a.study"), "model m = (");
    assert_eq!(project.read("b.study"), "let a = 1\r\nlet b = 2\r\n");
}

#[test]
fn a_watch_runs_again_after_each_change_and_outlives_an_error() {
    let project = Project::simulated(200, MODEL);
    let mut watch =
        Running(project.command("run --watch --out out").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let stderr = BufReader::new(watch.0.stderr.take().unwrap());
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let round = || -> String {
        std::iter::repeat_with(|| lines.recv_timeout(PATIENCE).unwrap())
            .take_while(|line| !line.starts_with("watching"))
            .collect()
    };
    let rows = || number(&project.json("out/results.json"), "cohort.n");
    round();
    assert_eq!(rows(), 200.0);
    project.edit("a.study", "logistic(", "logisti(");
    assert!(round().contains("did you mean `logistic`?") && !project.path("out/results.json").exists());
    project.edit("a.study", "logisti(", "logistic(");
    assert!(round().contains("computed 0 tasks"));
    project.write("data.csv", simulated(240));
    round();
    assert_eq!(rows(), 240.0);
}

#[test]
fn the_picture_counts_every_task_once_and_shows_what_is_cached() {
    let project = Project::simulated(200, &format!("{MODEL}analysis table = characteristics(by = x1 < 2)"));
    let draw = || {
        let plan: Value = serde_json::from_str(&project.succeed("plan --json --graph tasks.svg").stdout).unwrap();
        (plan["tasks"].as_array().unwrap().len(), project.read("tasks.svg"))
    };
    let (tasks, before) = draw();
    let picture = roxmltree::Document::parse(&before).unwrap();
    let column =
        picture.descendants().find(|node| node.is_element() && node.text() == Some("tasks")).unwrap().attribute("x");
    let counts = picture.descendants().filter(|node| node.attribute("x") == column);
    assert_eq!(counts.filter_map(|node| node.text()?.parse::<usize>().ok()).sum::<usize>(), tasks);
    project.run("");
    // The one block left is the legend's.
    let blocks_to_run = |svg: &str| svg.matches("#0072b2").count();
    assert!(blocks_to_run(&before) > 5 && blocks_to_run(&draw().1) == 1);
    assert_eq!(project.call("plan --graph a.study").status, 2);
}

#[test]
fn the_schema_requires_what_a_run_writes() {
    let project = Project::simulated(200, MODEL);
    let schema: Value = serde_json::from_str(&project.succeed("schema").stdout).unwrap();
    let results = project.results();
    for (schema, written) in
        [(&schema, &results), (&schema["$defs"]["Estimate"], &results["performance"]["later"]["all"]["plain"]["auc"])]
    {
        let keys: Value = written.as_object().unwrap().keys().cloned().collect();
        assert_eq!(schema["required"], keys);
    }
}
