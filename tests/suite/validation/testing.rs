//! `recalibration`, `fairness` and `sample_size`, and every analysis on a time to event.

use serde_json::json;

use super::{BINARY, COMPETING, from_r, predicted, row, visits};
use crate::project::{assert_near, at, number};

const GIVEN: &str = "model old = risk(given)\n";

#[test]
fn recalibration_equals_glm_and_is_judged_on_other_persons() {
    let lines = "cohort { include \"the first\" when id <= 200 }\nanalysis r = recalibration(folds = 100)";
    let results = visits(&format!("{BINARY}{GIVEN}{lines}")).results();
    let before = number(&results, "performance.cv.given.old.brier.estimate");
    for (update, name) in [("intercept", "intercept"), ("intercept and slope", "both")] {
        let expected = from_r(&format!("recalibration.{name}"));
        let line = row(&results, "r.tables.lines", json!({"update": update}));
        assert_near(number(line, "intercept"), number(&expected, "line.0"), 1e-6);
        assert_near(number(line, "slope"), number(&expected, "line.1"), 1e-6);
        let brier = row(&results, "r.rows", json!({"update": update, "metric": "brier"}));
        assert_near(number(brier, "estimate"), number(&expected, "brier"), 1e-7);
        assert_near(number(brier, "change"), number(&expected, "brier") - before, 1e-7);
    }
}

#[test]
fn recalibration_with_a_competing_event_follows_fine_and_gray() {
    let results = visits(&format!("{COMPETING}{GIVEN}analysis r = recalibration()")).results();
    let (line, expected) =
        (row(&results, "r.tables.lines", json!({"update": "intercept and slope"})), from_r("recalibration"));
    assert_near(number(line, "intercept"), number(&expected, "competing.0"), 1e-5);
    assert_near(number(line, "slope"), number(&expected, "competing.1"), 1e-5);
}

#[test]
fn a_saved_model_is_recalibrated_and_a_fitted_one_only_on_new_rows() {
    let project = visits(&format!("{BINARY}model m = logistic()\n"));
    project.run("");
    std::fs::copy(project.path("out/models/all.m.model"), project.path("m.model")).unwrap();
    project.edit("a.study", "logistic()", "logistic()\nanalysis r = recalibration(m)");
    project.refuse("check", "is fitted to these very rows");
    project.edit("a.study", "logistic()", "saved(\"m.model\")");
    // On the rows that it was fitted to, maximum likelihood leaves nothing to update.
    let results = project.results();
    let line = row(&results, "r.tables.lines", json!({"update": "intercept and slope"}));
    assert_near(number(line, "intercept"), 0.0, 1e-6);
    assert_near(number(line, "slope"), 1.0, 1e-6);
}

#[test]
fn differences_between_groups_equal_r() {
    let project = visits(&format!("{BINARY}{GIVEN}procedure {{ threshold = 0.5 }}\nanalysis f = fairness(by = [sex])"));
    project.edit("a.study", ", person = person", "");
    let results = project.results();
    for (metric, expected) in from_r("fairness").as_object().unwrap() {
        let found = row(&results, "f.rows", json!({"metric": metric, "level": "female", "reference": "male"}));
        assert_near(number(found, "estimate"), number(expected, "estimate"), 1e-6);
        expected["se"].as_f64().into_iter().for_each(|se| assert_near(number(found, "se") / se, 1.0, 0.15));
    }
    project.edit("a.study", "[sex]", "[sex], reference = { sex: \"female\" }");
    let results = project.results();
    let reversed = row(&results, "f.rows", json!({"metric": "citl", "level": "male"}));
    assert_near(number(reversed, "estimate"), -number(&from_r("fairness"), "citl.estimate"), 1e-6);
    project.edit("a.study", "\"female\"", "\"woman\"");
    project.refuse("run", "has no group \"woman\"");
}

#[test]
fn a_group_whose_cases_are_all_flagged_gives_a_difference_no_interval() {
    let lines = "procedure { threshold = 0.5 }\nanalysis f = fairness(by = [given > 0.9])";
    let results = visits(&format!("{BINARY}{GIVEN}{lines}")).results();
    let found = row(&results, "f.rows", json!({"metric": "sensitivity", "value": 1.0}));
    assert!(number(found, "estimate") > 0.0 && found["lower"].is_null() && found["p"].is_null(), "{found}");
}

#[test]
fn sample_sizes_follow_from_the_parameters_and_the_assumptions() {
    let lines = "split { test last = person > 250 }\nmodel m = logistic()\n\
        analysis s = sample_size(expected_r_squared = 0.2, expected_auc = 0.8, prevalence = 0.3)";
    let project = visits(&format!("{BINARY}{lines}"));
    // Three for the spline, and one each for the interaction and for the two main effects that it brings.
    project.edit("a.study", "[a, b, noise]", "[spline(a, knots = 4), interaction(b, sex)]");
    let results = project.results();
    let development = row(&results, "s.rows", json!({"purpose": "development", "criterion": "All criteria"}));
    assert_eq!((number(development, "parameters"), &development["met"]), (6.0, &json!("yes")));
    assert_eq!(number(&results, "analyses.s.rows.0.needed"), (6.0 / (-0.1 * (1.0 - 0.2 / 0.9_f64).ln())).ceil());
    assert_eq!(number(development, "needed"), (1.96 * 1.96 * 0.3 * 0.7 / 0.0025_f64).ceil());
    let validation = at(&results, "analyses.s.tables.validation.0");
    assert_near(number(validation, "needed"), 0.7 / (0.3 * 0.051 * 0.051), 3.0);
    assert_eq!((number(validation, "n"), &validation["met"]), (100.0, &json!("no")));

    visits(&format!("{BINARY}{GIVEN}analysis s = sample_size()")).refuse("check", "expected_auc");
    visits(&format!("{COMPETING}{GIVEN}analysis s = sample_size(expected_auc = 0.7)")).refuse("check", "no formula");
}

const WEIGHTED: &str = "survey { weight = weight }\nsplit { test last = centre == 5 }\nmodel m = cox()\n";

#[test]
fn a_weighted_cox_model_with_a_competing_event_equals_survival() {
    let project = visits(&format!("{COMPETING}{WEIGHTED}"));
    project.edit("a.study", ", person = person", "");
    let (results, expected) = (project.results(), from_r("weighted"));
    for (position, name) in ["a", "b", "noise"].iter().enumerate() {
        let found = number(&results, &format!("models.all.m.coefficients.{name}"));
        assert_near(found, number(&expected, &format!("coefficients.{position}")), 1e-5);
    }
    let (risks, expected_risks) = (predicted(&project, "probability"), expected["risk"].as_array().unwrap());
    assert_eq!(risks.len(), expected_risks.len());
    for (risk, expected) in risks.iter().zip(expected_risks) {
        assert_near(risk.parse().unwrap(), expected.as_f64().unwrap(), 1e-5);
    }
    assert_near(number(&results, "performance.last.all.m.oe_ratio.estimate"), number(&expected, "oe_ratio"), 1e-5);
}

#[test]
fn every_analysis_takes_a_competing_event_or_says_why_not() {
    let calls = [
        "characteristics(by = sex)",
        "missingness()",
        "sample_size(expected_auc = 0.75)",
        "odds_ratios(all)",
        "compare(against = old)",
        "calibration()",
        "decision_curve()",
        "subgroups(by = [sex])",
        "fairness(by = [sex])",
        "recalibration()",
        "refit(under = [later])",
        "ablation(m, drop = { first: [a] })",
        "shap(m, background = 10, explain = 10)",
        "cross_validation()",
        "optimism(replicates = 20)",
        "instability(replicates = 20)",
        "leave_one_out(by = centre)",
    ];
    assert_eq!(calls.len() + 1, prespec::analyses::ANALYSES.len());
    let lines: String = calls.iter().enumerate().map(|(place, call)| format!("analysis a{place} = {call}\n")).collect();
    let rest = "procedure { threshold = youden }\nvariant later { cohort { include when id > 50 } }\n";
    let project = visits(&format!("{COMPETING}{WEIGHTED}{GIVEN}{rest}{lines}"));
    project.edit("a.study", ", person = person", "");
    for (name, analysis) in project.results()["analyses"].as_object().unwrap() {
        let rows = analysis["rows"].as_array().unwrap();
        let undefined = rows.iter().find(|row| row.get("estimate").is_some_and(|estimate| estimate.is_null()));
        assert!(!rows.is_empty() && undefined.is_none(), "{name}: {undefined:?}");
    }
    visits(&format!("{COMPETING}model m = cox()\nanalysis e = ensemble_size(m)")).refuse("check", "ensemble");
}

#[test]
fn a_risk_is_not_learned_beyond_the_follow_up() {
    // Outside centre 5, everyone is censored at two years.
    let start = "outcome ill { time = if centre == 5 then time else min(time, 2), \
        event = status == 1 and (centre == 5 or time <= 2), horizon = 5 }\nmodel m = cox()\n";
    visits(&format!("{start}cohort {{ include when centre < 5 }}")).refuse("run", "the longest follow-up is 2");
    visits(&format!("{start}analysis c = leave_one_out(by = centre)")).refuse("run", "only the group \"5\"");
}

#[test]
fn a_baseline_hazard_has_no_standard_error() {
    let project = visits(&format!("{COMPETING}model m = cox()"));
    project.edit("a.study", ", person = person", "");
    let results = project.results();
    let errors = at(&results, "models.all.m.standard_errors");
    assert!(errors["intercept"].is_null() && errors["a"].is_f64());
}
