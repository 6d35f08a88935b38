//! Freezing a plan, running blind, and reporting what changed.

use serde_json::{Value, json};

use super::{assert_says, unrun};
use crate::project::{Project, at, simulated};

#[test]
fn a_report_lists_the_deviations_from_its_frozen_plan() {
    let project = unrun();
    assert_eq!(project.results()["frozen"], Value::Null);
    project.refuse("diff", "has no frozen plan");
    let digest = project.succeed("freeze").stdout.trim().to_owned();
    let results = project.results();
    assert_eq!(
        (at(&results, "study.digest"), &results["frozen"]),
        (&json!(digest), &json!({ "digest": digest, "deviations": [] }))
    );
    assert_eq!(project.succeed("diff --check").stdout, "No change of meaning.\n");

    project.edit("a.study", "[x1, x2, x3, colour]", "[x1, x2, colour]");
    let deviation = "the scenario all lost x3; 1 model is affected";
    assert_eq!(project.succeed("diff a.frozen a.study").stdout.trim(), deviation);
    project.refuse("diff --check", deviation);
    assert_eq!(project.results()["frozen"], json!({ "digest": digest, "deviations": [deviation] }));
    assert!(project.read("out/report.html").contains(&deviation[1..]));

    let again = project.succeed("freeze");
    assert!(
        again.stdout.trim() != digest && again.stderr.contains("is kept") && project.read("a.frozen").contains(&digest)
    );
    project.succeed("freeze --replace");
    project.succeed("diff --check");
}

#[test]
fn the_results_say_what_each_variant_changes() {
    let lines =
        "model plain = logistic()\nsplit { test late = wave == 4 }\nanalysis robust = refit(plain, under = [narrow])
        variant narrow { cohort { include when x1 > 1 } }";
    let results = Project::simulated(300, lines).results();
    assert_eq!(at(&results, "study.variants.narrow.changes"), &json!(["the cohort gained “include when x1 > 1”"]));
}

/// The digest ignores the order of declarations, so the numbers must too.
#[test]
fn the_order_of_declarations_changes_no_result() {
    let mut lines = vec![
        "dataset north { read \"north.csv\" }",
        "dataset south { read \"south.csv\" }",
        "outcome ill { positive = y == 1 }",
        "scenario all = [x1, x2, colour]",
        "split { test held = random(0.3) }",
        "intervals = bootstrap(replicates = 20)",
        "model twin = logistic(c = tune(0.1, 1))",
        "model other = logistic(c = tune(0.1, 1))",
        "model trees = forest(trees = 5, depth = tune(1, 2))",
        "analysis groups = subgroups(best(all), by = [dataset])",
    ];
    let results = |lines: &[&str]| {
        Project::new(&lines.join("\n")).file("north.csv", simulated(200)).file("south.csv", simulated(260)).results()
    };
    let forwards = results(&lines);
    lines.reverse();
    let backwards = results(&lines);
    assert_eq!(at(&forwards, "best.all"), "other");
    for path in ["study.digest", "best", "partitions", "models", "performance", "analyses.groups.rows"] {
        assert_eq!(at(&forwards, path), at(&backwards, path), "{path}");
    }
}

#[test]
fn a_blind_run_is_the_same_whatever_the_test_outcomes() {
    let lines = "model plain = logistic(c = tune(0.1, 1)) { calibrate = sigmoid, threshold = youden() }
        model old = score(x1)
        split { test late = wave == 4 }
        variant narrow { cohort { include when x1 > 1 } }
        analysis by_outcome = characteristics(by = y)
        analysis by_site = characteristics(by = site)
        analysis of_outcome = characteristics(variables = [x1, y])
        analysis gaps = missingness(by = y)
        analysis odds = odds_ratios(all)
        analysis folds = cross_validation(folds = 3)
        analysis gain = compare(against = plain)
        analysis groups = subgroups(plain, by = [site])
        analysis utility = decision_curve([plain])
        analysis robust = refit(plain, under = [narrow])";
    let first = Project::simulated(400, lines);
    let (second, rows) = (Project::new(&first.read("a.study")), simulated(400));
    let case = |row: &str| {
        if row.split(',').nth(1) == Some("4") { format!("{}1\n", &row[..row.len() - 1]) } else { format!("{row}\n") }
    };
    second.write("data.csv", String::from_iter(rows.lines().map(case)));
    let seen = |project: &Project| {
        let told = project.succeed(&format!("run --blind --out out --cache {}", first.path("cache").display()));
        let hash = prespec::data::read::sha256(project.read("data.csv").as_bytes());
        let files = walkdir::WalkDir::new(project.path("out")).sort_by_file_name().into_iter().flatten();
        let is_text = |path: &std::path::Path| {
            path.extension().is_some_and(|ending| ["json", "html", "md", "csv", "svg"].iter().any(|own| ending == *own))
        };
        let files = files.filter(|file| is_text(file.path()) && !file.file_name().to_string_lossy().starts_with('.'));
        let texts =
            files.map(|file| std::fs::read_to_string(file.path()).unwrap().replace(&hash, "").replace(&hash[..12], ""));
        (told.stderr, Vec::from_iter(texts))
    };
    let [(before, files_before), (after, files_after)] = [seen(&first), seen(&second)];
    assert!(files_before.len() > 5 && files_before == files_after);
    assert!(after.contains("computed 0 tasks"), "{after}");
    let findings = |told: &str| told.lines().filter(|line| !line.contains(" tasks")).collect::<String>();
    assert_eq!(findings(&before), findings(&after));

    let results = first.json("out/results.json");
    assert_eq!((&results["performance"], at(&results, "partitions.late.events")), (&json!({}), &Value::Null));
    assert_says(&results["analyses"], "cross_validation");
}
