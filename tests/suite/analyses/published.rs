//! The two diabetes studies as they are written, against their papers and their peers.

use std::fs;

use serde_json::{Value, json};

use super::{all_rows, row, rows};
use crate::project::{Project, at, number, shared};

fn results(study: &str) -> Value {
    Project::new(&fs::read_to_string(shared(&format!("design/{study}.study"))).unwrap()).results()
}

/// A run is long, so every miss is reported at once.
#[derive(Default)]
struct Misses(Vec<String>);

impl Misses {
    fn holds(&mut self, what: impl std::fmt::Display, holds: bool) {
        self.0.extend((!holds).then(|| what.to_string()));
    }

    fn near(&mut self, what: &str, found: f64, expected: f64, tolerance: f64) {
        self.holds(
            format!("{what}: {found} is not within {tolerance} of {expected}"),
            (found - expected).abs() <= tolerance,
        );
    }

    fn at_least(&mut self, what: &str, found: f64, least: f64) {
        self.holds(format!("{what}: {found} is below {least}"), found >= least);
    }

    /// The rows and cases of these groups together.
    fn counts(&mut self, what: &str, groups: &[&Value], expected: [u32; 2]) {
        for (field, expected) in ["n", "events"].into_iter().zip(expected) {
            self.near(
                &format!("{field} of {what}"),
                groups.iter().map(|group| number(group, field)).sum(),
                expected.into(),
                0.0,
            );
        }
    }

    fn finish(self) {
        assert!(self.0.is_empty(), "{}", self.0.join("\n"));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_temporal_study_matches_its_paper() {
    let (results, mut misses) = (results("diabetes_temporal"), Misses::default());
    temporal_counts(&results, &mut misses);
    let auc = |scenario: &str, model: &str| {
        number(&results, &format!("performance.temporal.{scenario}.{model}.auc.estimate"))
    };
    for (model, non_lab, lab, tolerance) in [
        ("logistic", 0.8036, 0.8223, 0.002),
        ("forest", 0.8042, 0.8335, 0.006),
        ("boosting", 0.8080, 0.8354, 0.004),
        ("symmetric", 0.8090, 0.8362, 0.004),
        ("mlp", 0.8083, 0.8350, 0.006),
    ] {
        misses.near(&format!("non_lab {model}"), auc("non_lab", model), non_lab, tolerance);
        misses.near(&format!("lab {model}"), auc("lab", model), lab, tolerance);
    }
    for (scenario, least) in [("non_lab", 0.69), ("lab", 0.75)] {
        misses.at_least(&format!("{scenario} svm"), auc(scenario, "svm"), least);
        let best = &results["best"][scenario];
        misses.holds(format!("the winner in {scenario} is {best}"), best == "symmetric" || best == "boosting");
    }
    temporal_winner(&results, &mut misses);
    misses.finish();
}

fn temporal_counts(results: &Value, misses: &mut Misses) {
    for (path, expected) in [
        ("flow.source", 59_842),
        ("flow.steps.0.remaining", 34_770),
        ("flow.steps.1.removed", 372),
        ("flow.steps.1.remaining", 34_398),
        ("partitions.temporal.design.strata", 30),
        ("partitions.temporal.design.clusters", 60),
        ("partitions.temporal.design.degrees_of_freedom", 30),
    ] {
        misses.near(path, number(results, path), expected.into(), 0.0);
    }
    let by_cycle: Vec<f64> =
        rows(results, "by_cycle.rows", json!({"label": "Participants"})).iter().map(|row| number(row, "n")).collect();
    misses.holds(format!("the cycles hold {by_cycle:?}"), by_cycle == [5389.0, 5743.0, 5031.0, 5369.0, 5202.0, 5038.0]);
    let partitions = &results["partitions"];
    misses.counts("the cohort", &[&results["cohort"]], [31_772, 5843]);
    misses.counts("development", &[&partitions["fit"], &partitions["calibration"]], [21_532, 3705]);
    // Each of the eight strata of the split may round either way.
    misses.near("the calibration rows", number(partitions, "calibration.n"), 4307.0, 8.0);
    misses.counts("the test", &[&partitions["temporal"]], [10_240, 2138]);
    misses.near("the prevalence", number(partitions, "temporal.prevalence"), 0.1477, 5e-5);
    misses.counts(
        "no BMI",
        &[row(results, "groups", json!({"by": "bmi_group", "level": "missing", "metric": "auc"}))],
        [215, 126],
    );
    let income = row(results, "missing_by_cycle", json!({"variable": "income_ratio", "level": "2017"}));
    misses.near("missing income", number(income, "share"), 0.132, 5e-4);
    misses.counts(
        "fasting",
        &[row(results, "robustness", json!({"variant": "fasting", "metric": "auc"}))],
        [4828, 1136],
    );
    misses.counts(
        "examined",
        &[row(results, "robustness", json!({"variant": "examined", "metric": "auc"}))],
        [10_160, 2058],
    );
}

/// The paper's CITL, slope and threshold vary with the split, and have no tolerance.
fn temporal_winner(results: &Value, misses: &mut Misses) {
    let best = |scenario: &str| results["best"][scenario].as_str().unwrap();
    let winner = &results["performance"]["temporal"]["lab"][best("lab")];
    for (path, expected, tolerance) in [
        ("auc.lower", 0.8206, 0.005),
        ("auc.upper", 0.8517, 0.005),
        ("average_precision.estimate", 0.4646, 0.015),
        ("brier.estimate", 0.0994, 0.0015),
        // Three times their SD over splits.
        ("sensitivity.estimate", 0.779, 0.06),
        ("specificity.estimate", 0.744, 0.06),
    ] {
        misses.near(path, number(winner, path), expected, tolerance);
    }
    let gain =
        |scenario: &str| row(results, "against_logistic", json!({"scenario": scenario, "model": best(scenario)}));
    for (scenario, field, expected) in [
        ("lab", "estimate", 0.0139),
        ("lab", "lower", 0.0081),
        ("lab", "upper", 0.0197),
        ("non_lab", "estimate", 0.0054),
    ] {
        misses.near(&format!("the gain's {field} in {scenario}"), number(gain(scenario), field), expected, 0.004);
    }
    misses.near("the gain's Holm p", number(gain("lab"), "p_adjusted"), 0.00012, 0.004);

    let group = |by: &str, metric: &str| -> Vec<f64> {
        rows(results, "groups.rows", json!({"by": by, "metric": metric}))
            .iter()
            .map(|row| number(row, "estimate"))
            .collect()
    };
    for (by, level, expected, tolerance) in [
        ("sex", 0, 0.8316, 0.008),
        ("sex", 1, 0.8396, 0.008),
        ("cycle", 0, 0.8340, 0.008),
        ("cycle", 1, 0.8383, 0.008),
        ("age_group", 0, 0.8040, 0.015),
        ("bmi_group", 0, 0.8697, 0.015),
        ("bmi_group", 2, 0.7820, 0.015),
    ] {
        misses.near(&format!("group {level} by {by}"), group(by, "auc")[level], expected, tolerance);
    }
    misses.holds("sensitivity does not rise with age", group("age_group", "sensitivity").is_sorted());
    for (dropped, expected) in [("lipids", -0.0271), ("body", -0.0208), ("lifestyle", -0.0002)] {
        misses.near(
            dropped,
            number(row(results, "ablation", json!({"dropped": dropped})), "estimate"),
            expected,
            0.005,
        );
    }
    for (variant, expected) in [("fasting", 0.8395), ("recent", 0.8328)] {
        misses.near(
            variant,
            number(row(results, "robustness", json!({"variant": variant, "metric": "auc"})), "estimate"),
            expected,
            0.010,
        );
    }
    let ranked: Vec<&str> =
        all_rows(results, "attribution").iter().map(|row| row["variable"].as_str().unwrap()).collect();
    let are_early = ["race", "total_cholesterol", "waist", "bmi", "hdl"].iter().all(|name| ranked[..8].contains(name));
    misses.holds(format!("SHAP ranks {ranked:?}"), ranked[0] == "age" && are_early);
}

#[test]
#[ignore = "needs ../shared"]
fn the_screening_study_matches_its_peer() {
    let (results, mut misses) = (results("diabetes_screening"), Misses::default());
    let partition = |name: &str| at(&results["partitions"], name);
    misses.counts("the cohort", &[&results["cohort"]], [10_098, 1699]);
    misses.counts("2011–2014", &[partition("fit"), partition("internal")], [6722, 1071]);
    misses.counts("2015–2016", &[partition("validation")], [3376, 628]);
    for (model, peer, tolerance) in [
        ("lda", 0.841, 0.01),
        ("easy_lda", 0.842, 0.01),
        ("forest", 0.822, 0.01),
        ("easy_forest", 0.832, 0.01),
        ("svm", 0.782, 0.03),
        ("easy_svm", 0.842, 0.01),
    ] {
        misses.at_least(
            model,
            number(&results, &format!("performance.validation.published.{model}.auc.estimate")),
            peer - tolerance,
        );
    }
    let ratios = [1.0518, 0.5951, 0.9971, 1.1195, 0.8503, 1.0233, 1.1000, 1.3302, 1.0130, 0.3329, 1.5045, 0.6217];
    let adjusted = rows(&results, "associations.rows", json!({"adjustment": "adjusted", "n": 6722, "events": 1071}));
    assert_eq!(adjusted.len(), ratios.len());
    for (row, expected) in adjusted.into_iter().zip(ratios) {
        misses.near(row["term"].as_str().unwrap(), number(row, "estimate"), expected, 5e-5);
    }
    misses.finish();
}
