//! A reader that has had enough, as `head` does, changes neither what a command does nor its exit status.

use std::fs;

use crate::project::{Project, simulated};

const MODEL: &str = "split { test later = wave == 4 }\nmodel   plain = logistic()\n";

fn unheard(project: &Project, arguments: &str) -> i32 {
    let writer = std::io::pipe().unwrap().1;
    project.command(arguments).stdout(writer).output().unwrap().status.code().unwrap()
}

#[test]
fn the_work_is_done() {
    let project = Project::simulated(200, MODEL);
    for command in
        ["fmt", "fmt --check", "freeze", "run --json", "verify . --report again.html", "templates", "explain"]
    {
        assert_eq!(unheard(&project, command), 0, "{command}");
    }
    assert!(["a.frozen", "again.html", "templates/checklist.md"].iter().all(|name| project.path(name).exists()));
}

#[test]
fn a_fault_is_still_a_fault() {
    let project = Project::simulated(200, MODEL);
    project.succeed("freeze");
    project.succeed("run");
    project.write("new.csv", simulated(200_000) + "200000,4,0,1,1,1,1,mauve,0\n");
    assert_eq!(unheard(&project, "predict a-results/models/all.plain.model new.csv"), 1);

    project.write("claims.yaml", "- { says: Abstract, path: cohort.n, value: 201 }");
    assert_eq!(unheard(&project, "verify ."), 1);

    let objects = walkdir::WalkDir::new(project.path(".prespec/objects")).into_iter().flatten();
    for object in objects.filter(|entry| entry.file_type().is_file()) {
        fs::write(object.path(), "damaged").unwrap();
    }
    assert_eq!(unheard(&project, "cache check"), 1);

    project.write("templates/methods.md", "{% if %}");
    assert_eq!(unheard(&project, "run --json"), 1);

    project.edit("a.study", "logistic()", "lda()");
    assert_eq!(unheard(&project, "diff --check"), 1);

    project.write("a.frozen", "{");
    assert_eq!(["freeze", "check --format json"].map(|command| unheard(&project, command)), [1, 1]);
}
