//! `run` never deletes or overwrites a file that it did not write, and never leaves a stale report looking current.

use std::fs;

use serde_json::Value;

use crate::project::Project;

fn project() -> Project {
    Project::simulated(
        200,
        "split { test later = wave == 4 }\nintervals = bootstrap(replicates = 20)\nmodel first = lda()\n",
    )
}

#[test]
fn files_of_the_users_outlive_every_run() {
    let project = project();
    let own = ["notes.txt", "figures/mine.png", "models/all.mine.model", "private/key.csv", "outdated/report.html"];
    own.iter().for_each(|name| project.write(&format!("out/{name}"), name));
    project.run("");
    project.edit("a.study", "first", "second");
    project.run("");
    assert!(
        !project.path("out/models/all.first.model").exists() && project.path("out/models/all.second.model").exists()
    );
    project.edit("a.study", "lda()", "lda(");
    project.refuse("run --out out", "error");
    assert!(own.iter().all(|name| project.read(&format!("out/{name}")) == *name));
}

#[test]
fn a_file_in_the_way_is_named_and_left() {
    for name in ["report.docx", "results.json", "models/all.first.model", "private/predictions.csv"] {
        let project = project().file(&format!("out/{name}"), "mine");
        project.refuse("run --out out", name.rsplit('/').next().unwrap());
        assert_eq!(project.read(&format!("out/{name}")), "mine");
        assert!(!project.path("out/report.html").exists());
    }
}

#[test]
fn an_output_that_the_user_edited_is_theirs() {
    let project = project();
    project.run("");
    ["out/report.md", "out/models/all.first.model"].iter().for_each(|name| project.write(name, "edited"));
    project.edit("a.study", "first", "second");
    project.refuse("run --out out", "report.md is not as prespec wrote it");
    fs::rename(project.path("out/report.md"), project.path("out/draft.md")).unwrap();
    project.run("");
    assert_eq!([project.read("out/draft.md"), project.read("out/models/all.first.model")], ["edited"; 2]);
}

#[test]
fn the_studys_own_folder_can_take_the_outputs_and_the_cache() {
    let project = project();
    let before = ["a.study", "data.csv"].map(|name| project.read(name));
    project.succeed("run --out . --cache .");
    project.succeed("run --out . --cache .");
    assert!(["a.study", "data.csv"].map(|name| project.read(name)) == before);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_place_of_an_output_is_not_written_through() {
    let project = project().file("thesis.html", "mine").file("out/notes.txt", "");
    std::os::unix::fs::symlink(project.path("thesis.html"), project.path("out/report.html")).unwrap();
    project.refuse("run --out out", "report.html");
    assert_eq!(project.read("thesis.html"), "mine");
}

#[test]
fn one_failed_task_does_not_stop_the_others() {
    let project = project();
    project.run("");
    project.edit(
        "a.study",
        "model first",
        "model near = knn(neighbours = 1000)\nmodel plain = logistic()\nmodel first",
    );
    let outcome = project.refuse("run --out out --json", "knn needs at least 1000 rows");
    let counts: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert!(counts["failed"] == 1 && outcome.stderr.contains("near"), "{counts} {}", outcome.stderr);
    assert!(!project.path("out/report.html").exists() && !project.path("out/results.json").exists());
    project.edit("a.study", "model near", "# model near");
    assert_eq!(project.run("")["fits"], 0);
}
