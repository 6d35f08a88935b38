//! Every option has an effect, or is refused.

use serde_json::Value;

use crate::project::Project;

const LINES: &str = "
split { test later = wave == 4 }
model plain = logistic()
model other = lda()
analysis gain = compare(against = plain)";

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    let project =
        Project::simulated(200, LINES).file("b.txt", crate::project::SIMULATED.to_owned() + "model m = lda()");
    project.succeed("freeze");
    for (command, words) in [
        ("freeze --cache elsewhere", "--cache"),
        ("run --site cluster.yaml", "--executor slurm"),
        ("check --no-data --cache elsewhere", "--no-data"),
        ("cache size a.study --cache elsewhere", "--cache"),
        ("new folder --with sheet=1", "--from"),
        ("predict a.model --with sheet=1", "<DATA>"),
        ("run --blind --only gain", "leaves out the analysis `gain`"),
        ("plan --blind --only gain", "leaves out the analysis `gain`"),
        ("run b.txt --blind", "no test partition"),
        ("verify a.zip --html page.html --report page.html", "different names"),
        ("diff a.frozen --check", "`prespec diff a.frozen STUDY`"),
    ] {
        let outcome = project.call(command);
        assert!(outcome.status == 2 && outcome.stderr.contains(words), "{command}: {}", outcome.stderr);
    }
}

#[test]
fn a_cache_in_the_environment_serves_every_command_and_conflicts_with_none() {
    let project = Project::simulated(200, LINES);
    for command in ["check --no-data", "run", "cache size a.study", "cache size"] {
        assert!(
            project.command(command).env("PRESPEC_CACHE", "shared").output().unwrap().status.success(),
            "{command}"
        );
    }
    assert!(project.path("shared/objects").exists() && !project.path(".prespec").exists());
    assert_eq!(project.run("--cache shared")["computed"], 0);
}

#[test]
fn a_plan_counts_the_tasks_of_the_run_with_the_same_options() {
    let project = Project::simulated(200, LINES);
    let tasks = ["--blind", "--only plain", ""].map(|options| {
        let planned =
            || -> Value { serde_json::from_str(&project.succeed(&format!("plan --json {options}")).stdout).unwrap() };
        let run = project.run(options);
        let tasks = run["computed"].as_u64().unwrap() + run["cached"].as_u64().unwrap();
        let plan = planned();
        assert!(plan["cached"] == tasks && plan["will_run"] == 0 && plan["may_run"] == 0, "{options}");
        tasks
    });
    assert!(tasks[0] < tasks[2] && tasks[1] < tasks[2]);
}

#[test]
fn the_cache_is_emptied_only_by_a_clear_request() {
    let project = Project::simulated(200, LINES);
    project.run("");
    project.refuse("cache gc misspelt --max-size 0", "cannot read misspelt");
    for unclear in
        ["--max-age=3m", "--max-age=30", "--max-age=-1d", "--max-age=2months", "--max-size=2,5G", "--max-size=-1"]
    {
        assert_eq!(project.call(&format!("cache gc {unclear}")).status, 2, "{unclear}");
    }
    for clear in [
        "--max-age 90min",
        "--max-age 12h",
        "--max-age 30d",
        "--max-age 4weeks",
        "--max-size 1.5g",
        "--max-size 500MiB",
    ] {
        assert!(project.succeed(&format!("cache gc {clear}")).stdout.starts_with("Removed 0 objects"), "{clear}");
    }
    assert_eq!(project.run("")["computed"], 0);
    project.succeed("cache gc --max-size 0");
    assert_eq!(project.run("")["cached"], 0);
}
