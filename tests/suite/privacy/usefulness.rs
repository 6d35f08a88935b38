//! No more is withheld than must be.

use serde_json::{Value, json};

use crate::project::{Project, at, number};

const STUDY: &str = r#"
split { test later = wave >= 3 }
intervals = bootstrap(replicates = 20)
procedure { threshold = 0.4 }
model plain = logistic()
"#;

fn results(rows: usize, lines: &str) -> Value {
    Project::simulated(rows, &format!("{STUDY}{lines}")).results()
}

#[test]
fn an_ordinary_study_keeps_its_tables_and_a_shape_for_each_curve() {
    let lines = "analysis groups = subgroups(by = [colour])\nanalysis ratios = odds_ratios(all)\nanalysis utility = decision_curve()\n";
    let (private, public) = (results(3000, lines), results(3000, &format!("{lines}study {{ data = public }}")));
    for path in [
        "flow",
        "cohort",
        "partitions",
        "characteristics",
        "performance",
        "models",
        "analyses.groups",
        "analyses.ratios",
    ] {
        assert!(at(&private, path) == at(&public, path), "{path}");
    }
    for curve in ["curves.later.all.plain.roc", "curves.later.all.plain.precision_recall", "analyses.utility.rows"] {
        let [kept, all] = [&private, &public].map(|results| at(results, curve).as_array().unwrap());
        assert!(kept.len() >= 20 && kept[1..].iter().all(|point| all.contains(point)), "{curve}");
    }
}

#[test]
fn a_small_step_costs_the_flow_one_more_step_and_nothing_else() {
    let results = results(
        1000,
        "cohort {\nexclude when id < 100\nexclude when id < 103\nexclude when id < 150\nexclude when id < 200\n}",
    );
    let steps =
        at(&results, "flow.steps").as_array().unwrap().iter().map(|step| json!([step["removed"], step["remaining"]]));
    assert_eq!(Value::from_iter(steps), json!([[100, 900], [null, null], [null, 850], [50, 800]]));
    assert_eq!([number(&results, "flow.source"), number(&results, "cohort.n")], [1000.0, 800.0]);
    assert!(at(&results, "suppressed.0").as_str().unwrap().starts_with("In the flow of participants, counts"));
}

#[test]
fn the_limit_is_the_studys_own() {
    let removed = |limit: usize| {
        let results = results(400, &format!("study {{ suppress_below = {limit} }}\ncohort {{ exclude when id < 5 }}"));
        [at(&results, "flow.steps.0.removed").clone(), at(&results, "flow.source").clone()]
    };
    assert_eq!(removed(5), [5, 400]);
    assert_eq!(removed(6), [Value::Null, Value::Null]);
}

#[test]
fn the_complement_of_a_small_subgroup_keeps_a_rounded_auc() {
    let lines = "variables { band = bands(id, [700, 996]) }\nanalysis groups = subgroups(by = [band])\n";
    let (private, public) = (results(1000, lines), results(1000, &format!("{lines}study {{ data = public }}")));
    let [private, public] = [&private, &public].map(|results| at(results, "analyses.groups.tables.auc"));
    assert_eq!([&private[0]["n"], &private[1]["n"], &private[2]["n"]], [&Value::Null, &json!(296), &Value::Null]);
    assert_eq!(number(private, "0.estimate"), (number(public, "0.estimate") * 1000.0).round() / 1000.0);
    assert!(private[1]["estimate"].is_number() && private[2]["estimate"].is_null());
}

#[test]
fn a_finding_does_not_state_a_count_that_the_tables_withhold() {
    let results =
        Project::simulated(200, "split { test later = wave >= 3, test last = id < 12 }\nmodel plain = logistic()")
            .results();
    assert!(at(&results, "partitions.last.events").is_null());
    let findings =
        results["findings"].as_array().unwrap().iter().filter(|finding| finding["name"] == "few_test_events");
    let messages: Vec<&str> = findings.map(|finding| finding["message"].as_str().unwrap()).collect();
    assert!(messages.iter().any(|message| message.ends_with("`later` (its figures are withheld)")), "{messages:?}");
}

#[test]
fn the_analyses_of_validation_lose_only_what_a_small_centre_tells() {
    let lines = "variables { centre = bands(id, [5, 400, 900]) }\nanalysis centres = leave_one_out(by = centre)\n\
        analysis corrected = optimism(replicates = 20)\nanalysis size = sample_size(expected_auc = 0.75)\n\
        analysis stability = instability(replicates = 20)\nanalysis update = recalibration()\n";
    let (private, public) = (results(3000, lines), results(3000, &format!("{lines}study {{ data = public }}")));
    for path in ["corrected", "size", "stability", "update.rows"] {
        assert!(at(&private, &format!("analyses.{path}")) == at(&public, &format!("analyses.{path}")), "{path}");
    }
    let forest = at(&private, "analyses.centres.tables.auc").as_array().unwrap();
    let sizes: Vec<_> = forest[..4].iter().map(|row| row["n"].as_u64()).collect();
    assert_eq!(sizes, [None, None, Some(500), Some(600)]);
    assert!(forest[0]["estimate"].is_null() && forest[1..].iter().all(|row| row["estimate"].is_number()));
}

#[test]
fn a_variants_cohort_is_shown_unless_it_differs_by_a_few_in_one_partition() {
    let sizes = |condition: &str| {
        let lines = format!(
            "variant fewer {{ cohort {{ exclude when {condition} }} }}\nanalysis again = refit(under = [fewer])"
        );
        let results = results(1000, &lines);
        ["tables.cohorts.1.n", "tables.auc.1.n"].map(|path| at(&results, &format!("analyses.again.{path}")).as_u64())
    };
    assert_eq!(sizes("id >= 300 and id < 700"), [Some(600), Some(300)]);
    // Both sizes, with those of the base study, would tell that three rows left the training set.
    assert_eq!(sizes("id >= 497 and id < 700"), [Some(797), None]);
}
