//! Runs that are interrupted or killed, or whose jobs die.

use std::os::unix::fs::symlink;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::Value;

use crate::project::{Project, repository};

const SPLIT: &str = "split { test later = wave == 4 }\nintervals = bootstrap(replicates = 20)\n";

fn fits_left(project: &Project) -> u64 {
    let plan: Value = serde_json::from_str(&project.succeed("plan --json").stdout).unwrap();
    let is_left = |task: &&Value| task["kind"] == "fit" && task["state"] != "cached";
    plan["tasks"].as_array().unwrap().iter().filter(is_left).count() as u64
}

/// Starts a run of two threads, and returns once it has stored a fit.
fn under_way(project: &Project) -> Child {
    let all = fits_left(project);
    let mut child = project.command("run --out out --jobs 2").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while fits_left(project) == all {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(20));
    }
    child
}

/// It would take hours.
const ENDLESS: &str = "model endless = easy_ensemble(mlp(layers = [200, 200]), members = 10000) { calibrate = sigmoid }\n";

#[test]
fn ctrl_c_stops_a_fit_within_a_second_and_keeps_finished_work() {
    let project = Project::simulated(400, &format!("{SPLIT}model quick = lda()\n{ENDLESS}"));
    let child = under_way(&project);
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let sent = Instant::now();
    let output = child.wait_with_output().unwrap();
    assert!(sent.elapsed() < Duration::from_secs(1));
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"));
    project.edit("a.study", ENDLESS, "");
    assert_eq!(project.run("")["fits"], 0);
}

#[test]
fn a_killed_run_goes_on_from_its_stored_fits() {
    let models: String = (1..=20).map(|depth| format!("model m{depth} = forest(trees = 200, min_leaf = {depth})\n")).collect();
    let project = Project::simulated(400, &format!("{SPLIT}{models}"));
    let mut child = under_way(&project);
    child.kill().unwrap();
    child.wait().unwrap();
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
        project.write(&format!("{folder}/squeue.says"), if state.is_empty() { String::new() } else { format!("1_0|{state}|None\n") });
        for command in ["sbatch", "scancel", "scontrol", "squeue"] {
            symlink(repository("tests/suite/engine/stand_in.sh"), project.path(&format!("{folder}/{command}"))).unwrap();
        }
        let path = env::join_paths([project.path(&folder), "/usr/bin".into(), "/bin".into()]).unwrap();
        let output = project.command("run --json --executor slurm --site site.yaml").env("PATH", path).output().unwrap();
        let (counts, said) = (serde_json::from_slice::<Value>(&output.stdout).unwrap(), String::from_utf8_lossy(&output.stderr));
        let last_state = if state.is_empty() { "no longer listed" } else { state };
        assert!(["doomed", "job 1_0", last_state].iter().all(|words| said.contains(words)), "{said}");
        assert!(output.status.code() == Some(1) && counts["failed"].as_u64() >= Some(1) && counts["cached"] != 0);
    }
}
