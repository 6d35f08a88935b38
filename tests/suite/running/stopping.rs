//! Runs that are interrupted or killed, or whose jobs die.

use std::os::unix::fs::symlink;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::Value;

use crate::project::{Project, repository};

const SPLIT: &str = "split { test later = wave == 4 }\nintervals = bootstrap(replicates = 20)\n";

fn tasks_left(project: &Project, kind: &str) -> usize {
    let plan: Value = serde_json::from_str(&project.succeed("plan --json").stdout).unwrap();
    plan["tasks"].as_array().unwrap().iter().filter(|task| task["kind"] == kind && task["state"] != "cached").count()
}

/// A run that ends with its test, even one that fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts a run, and returns once it has stored a task of this kind.
fn under_way(project: &Project, kind: &str) -> Running {
    let (all, started) = (tasks_left(project, kind), Instant::now());
    let mut command = project.command("run --out out --jobs 2");
    let run = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    while tasks_left(project, kind) == all {
        assert!(started.elapsed() < Duration::from_secs(60), "no {kind} task was stored");
        thread::sleep(Duration::from_millis(20));
    }
    run
}

#[test]
fn ctrl_c_stops_a_fit_within_a_second_and_keeps_finished_work() {
    let endless = "model m = easy_ensemble(mlp(layers = [200, 200]), members = 10000) { calibrate = sigmoid }";
    let project = Project::simulated(400, &format!("{SPLIT}{endless}"));
    let mut run = under_way(&project, "prepare");
    let left = tasks_left(&project, "prepare");
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", run.0.id())]).status().unwrap().success());
    thread::sleep(Duration::from_secs(1));
    assert_eq!(run.0.try_wait().unwrap().and_then(|status| status.code()), Some(130));
    assert!(tasks_left(&project, "prepare") <= left && tasks_left(&project, "fit") > 0);
    project.succeed("cache check");
}

#[test]
fn a_killed_run_goes_on_from_its_stored_fits() {
    let models: String =
        (1..=20).map(|depth| format!("model m{depth} = forest(trees = 200, min_leaf = {depth})\n")).collect();
    let project = Project::simulated(400, &format!("{SPLIT}{models}"));
    drop(under_way(&project, "fit"));
    assert!(project.run("")["fits"].as_u64().unwrap() <= 19);
    assert!(project.succeed("run --json --out unbroken --cache empty").stdout.contains("\"fits\":20"));
    assert!(project.read("out/results.json") == project.read("unbroken/results.json"));
}

#[test]
fn a_dead_slurm_job_ends_the_run() {
    let site = "retries: 0\npoll_seconds: 0.1\nlocal_seconds: 0\nfile_delay_seconds: 0\n";
    let project = Project::simulated(200, &format!("{SPLIT}model done = lda()\n")).file("site.yaml", site);
    project.run("");
    project.edit("a.study", "model done", "model doomed = logistic()\nmodel done");
    for state in ["OUT_OF_MEMORY", "TIMEOUT", "CANCELLED by 1000", ""] {
        // The stand-ins come first on the path.
        let folder = format!("commands{}", state.len());
        project.write(
            &format!("{folder}/squeue.says"),
            if state.is_empty() { String::new() } else { format!("1_0|{state}|None\n") },
        );
        for command in ["sbatch", "scancel", "scontrol", "squeue"] {
            symlink(repository("tests/suite/engine/stand_in.sh"), project.path(&format!("{folder}/{command}")))
                .unwrap();
        }
        let path = env::join_paths([project.path(&folder), "/usr/bin".into(), "/bin".into()]).unwrap();
        let output =
            project.command("run --json --executor slurm --site site.yaml").env("PATH", path).output().unwrap();
        let (counts, said) =
            (serde_json::from_slice::<Value>(&output.stdout).unwrap(), String::from_utf8_lossy(&output.stderr));
        let last_state = if state.is_empty() { "no longer listed" } else { state };
        assert!(["doomed", "job 1_0", last_state].iter().all(|words| said.contains(words)), "{said}");
        assert!(output.status.code() == Some(1) && counts["failed"].as_u64() >= Some(1) && counts["cached"] != 0);
    }
}
