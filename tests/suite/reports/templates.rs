//! A study's own templates, and what an edit of them or of the prose costs.

use super::fixture::{self, Report};
use crate::project::Project;

const STUDY: &str =
    "study \"Edits\" { manuscript = \"m.yaml\" }\nintervals = bootstrap(replicates = 50)\nmodel m = logistic()";

#[test]
fn editing_prose_or_a_template_computes_nothing() {
    let project = Project::simulated(400, STUDY).file("m.yaml", "background: First.");
    assert!(project.run("")["fits"].as_u64().unwrap() > 0);
    let before = Report::read(&project.path("out"));

    project.write("m.yaml", "background: There were {{ cohort.n }}.");
    assert_eq!(project.run("")["computed"], 0);
    Report::read(&project.path("out")).shows("There were 400.");

    project.succeed("templates --only discussion.md");
    project.edit("templates/discussion.md", "### Future research", "### Next steps for {{ cohort.n }}");
    assert_eq!(project.run("")["computed"], 0);
    let after = Report::read(&project.path("out"));
    after.shows("Next steps for 400");
    assert_eq!(before.text("results.json"), after.text("results.json"));
}

#[test]
fn the_command_writes_the_built_in_templates_and_keeps_edited_ones() {
    let project = Project::new("").file("templates/methods.md", "mine");
    assert!(project.succeed("templates").stdout.contains("kept templates/methods.md"));
    for (name, text) in prespec::report::TEMPLATES {
        assert_eq!(project.read(&format!("templates/{name}")), if *name == "methods.md" { "mine" } else { text });
    }
    assert_eq!(project.call("templates --only method.md").status, 2);
    project.refuse("templates absent.study", "cannot read absent.study");
    assert!(project.succeed("templates --manuscript").stdout.contains("\nbackground: |\n"));
}

#[test]
fn what_a_template_leaves_out_goes_to_the_supplement() {
    let report =
        Report::with(&fixture::results(1), "", &[("results.md", "## Results\n{{ table('groups') }}")]).unwrap();
    let reading = report.markdown();
    reading.shows("Table 1. Differences");
    assert!(reading.between("Appendix", "TRIPOD+AI checklist").contains(". Flow of participants"));
}

#[test]
fn a_faulty_template_is_named_with_its_line() {
    for (name, text, words) in [
        ("front.md", "\n{{ chort.n }}", "front.md, line 2"),
        ("front.md", "{{ table('group') }}", "did you mean `groups`"),
        ("front.md", "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "too long"),
        ("front.md", "{% include '../a.study' %}", "not found"),
        ("method.md", "", "did you mean `methods.md`"),
    ] {
        let error = Report::with(&fixture::results(1), "", &[(name, text)]).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}
