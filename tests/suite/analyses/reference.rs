//! Against R. `tests/expected/analyses.R` made the data and the values of the ordinary tests.

use std::fs;

use serde_json::{Value, json};

use super::{all_rows, row, rows};
use crate::project::{Project, assert_near, at, expected, number, shared};

const ILL: &str = "outcome ill { positive = y == 1 }\n";
const SURVEY: &str = "survey { weight = weight, strata = stratum, cluster = psu }\n";
const RATIOS: &str = "scenario all = [age, smoker, colour]\nanalysis ratios = odds_ratios(all)\n";

fn project(lines: &str) -> Project {
    let start =
        "study \"Test\" { data = public }\ndataset people { read \"data.csv\", id = id }\nmodel one = risk(first)\n";
    Project::new(&format!("{start}{lines}")).file("data.csv", include_str!("../../expected/analyses.csv"))
}

fn from_r() -> Value {
    serde_json::from_str(include_str!("../../expected/analyses.json")).unwrap()
}

#[track_caller]
fn assert_rows(found: &[&Value], fields: &[&str], expected: &Value) {
    assert_eq!(found.len(), expected.as_array().unwrap().len());
    for (row, expected) in found.iter().zip(expected.as_array().unwrap()) {
        for (position, field) in fields.iter().enumerate() {
            assert_near(number(row, field), expected.get(position).unwrap_or(expected).as_f64().unwrap(), 1e-6);
        }
    }
}

#[test]
fn ratios_equal_those_of_glm_svyglm_and_coxph() {
    let follow_up = "outcome ill { time = time, event = event == 1, horizon = 5 }\n";
    for (kind, lines) in
        [("plain", ILL.to_owned()), ("survey", format!("{ILL}{SURVEY}")), ("cox", follow_up.to_owned())]
    {
        let results = project(&format!("{lines}{RATIOS}")).results();
        for adjustment in ["crude", "adjusted"] {
            let found = rows(&results, "ratios.rows", json!({"adjustment": adjustment, "n": from_r()["complete"]}));
            assert_rows(&found, &["estimate", "lower", "upper", "p"], &from_r()[kind][adjustment]);
        }
        assert_eq!(at(&results, "analyses.ratios.title") == "Hazard ratios", kind == "cox");
    }
}

#[test]
fn ratios_allow_for_persons() {
    let project = project(&format!("{ILL}{RATIOS}"));
    project.edit("a.study", "id = id", "id = id, person = person");
    let results = project.results();
    assert_rows(&rows(&results, "ratios.rows", json!({"adjustment": "adjusted"})), &["log_se"], &from_r()["person_se"]);
}

#[test]
fn a_spline_gives_its_interquartile_ratio_and_an_interaction_its_own() {
    let scenario = "scenario all = [spline(age, knots = 3), smoker, colour, interaction(smoker, colour)]\n";
    let results = project(&format!("{ILL}{scenario}analysis ratios = odds_ratios(all)")).results();
    for (term, name) in [("age", "spline"), ("smoker:colour=red", "interaction")] {
        let found = row(&results, "ratios", json!({"term": term, "adjustment": "adjusted"}));
        assert_near(number(found, "estimate"), number(&from_r(), name), 1e-6);
    }
}

#[test]
fn a_separated_term_has_no_ratio_and_is_a_finding() {
    let lines = "variables { rare = y == 1 and age > 60 }\nwaive outcome_leakage because \"it is to separate\"\n\
        scenario all = [age, rare]\nanalysis ratios = odds_ratios(all)";
    let results = project(&format!("{ILL}{lines}")).results();
    let separated =
        rows(&results, "ratios.rows", json!({"predictor": "rare", "separated": true, "estimate": null, "p": null}));
    assert!(separated.len() == 2 && separated.iter().all(|row| row["reason"].is_string()));
    assert!(row(&results, "ratios", json!({"term": "age", "adjustment": "crude"}))["estimate"].is_number());
    assert!(results["findings"].as_array().unwrap().iter().any(|finding| finding["name"] == "separation"));
}

#[test]
fn given_models_are_compared_and_divided_as_in_proc() {
    let lines = "model two = risk(second)\nmodel three = score(third)\n\
        analysis gain = compare(against = one, test = delong)\nanalysis paired = compare(pairs = [one, two])\n\
        analysis groups = subgroups(one, by = colour)";
    let results = project(&format!("{ILL}{lines}")).results();
    let gain = all_rows(&results, "gain");
    assert_rows(&gain, &["z"], &from_r()["delong"]["z"]);
    assert_rows(&gain, &["p_adjusted"], &from_r()["delong"]["holm"]);
    let paired = row(&results, "paired", json!({"model": "one", "against": "two"}));
    assert_near(number(paired, "estimate"), -number(gain[0], "estimate"), 1e-12);
    assert_near(number(paired, "se") / number(gain[0], "se"), 1.0, 0.1);
    assert_rows(&rows(&results, "groups.rows", json!({"metric": "auc"})), &["estimate"], &from_r()["subgroup_auc"]);
}

#[test]
fn weighted_bins_benefits_and_descriptions_equal_those_of_r() {
    let lines = "scenario all = [age, colour]\nanalysis bins = calibration(width = 0.25, min_rows = 20)\n\
        analysis utility = decision_curve(from = 0.05, to = 0.4)\n\
        analysis table = characteristics(by = smoker)\nanalysis gaps = missingness(by = smoker)";
    let (results, r) = (project(&format!("{ILL}{SURVEY}{lines}")).results(), from_r());
    assert_rows(&all_rows(&results, "bins"), &["n", "predicted", "estimate"], &r["bins"]);
    for point in r["benefit"].as_array().unwrap() {
        for (strategy, position) in [("one", 1), ("Treat all", 2)] {
            let found = row(&results, "utility", json!({"strategy": strategy, "threshold": point[0]}));
            assert_near(number(found, "estimate"), point[position].as_f64().unwrap(), 1e-9);
        }
    }
    let smokers = |statistic: &str| row(&results, "table", json!({"level": "1", "statistic": statistic}));
    let same = ["n", "mean", "sd", "weighted_mean", "weighted_sd"].map(|field| ("mean (SD)", field, field));
    let others = [
        ("median (quartiles)", "median", "median"),
        ("(missing)", "missing", "missing"),
        ("cases", "events", "events"),
        ("red", "count", "red"),
        ("red", "weighted_share", "weighted_red"),
    ];
    for (statistic, field, name) in same.into_iter().chain(others) {
        assert_near(number(smokers(statistic), field), number(&r["smokers"], name), 1e-6);
    }
    let gaps = row(&results, "gaps", json!({"level": "1", "variable": "age"}));
    assert_near(number(gaps, "share"), number(&r, "smokers.missing") / number(&r, "smokers.n"), 1e-12);
}

#[test]
fn an_empty_subgroup_and_one_without_cases_are_null_with_a_reason() {
    let lines = "variables { kind = case { id < 0: \"nobody\", y == 0 and id < 50: \"well\", age > 50: \"old\", else: \"young\" } }\n\
        analysis groups = subgroups(by = kind)";
    let results = project(&format!("{ILL}{SURVEY}{lines}")).results();
    let auc = |level: &str| row(&results, "groups", json!({"level": level, "metric": "auc"}));
    for (level, reason) in [("nobody", "no rows"), ("well", "no cases")] {
        assert!(
            auc(level)["estimate"].is_null() && auc(level)["reason"].as_str().unwrap().contains(reason),
            "{}",
            auc(level)
        );
    }
    assert!(auc("old")["lower"].is_number());
    let sizes = ["nobody", "well", "old", "young", "missing"].map(|level| number(auc(level), "n"));
    assert!(sizes[0] == 0.0 && sizes[4] > 0.0 && sizes.iter().sum::<f64>() == 240.0, "{sizes:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn stored_predictions_give_the_differences_subgroups_and_benefits_of_r() {
    let study = r#"
        study "Stored predictions" { data = public }
        dataset people { read "data.csv.gz", id = SEQN }
        survey { weight = weight, strata = stratum, cluster = psu }
        waive zero_weight because "They are part of the published cohort."
        outcome ill { positive = diabetes == 1 }
        model trees = risk(catboost_lab)
        model linear = risk(logistic_lab)
        model fewer = risk(catboost_non_lab)
        analysis gain = compare(pairs = [[trees, linear], [trees, fewer]])
        analysis unweighted = compare(pairs = [trees, linear], test = delong)
        variables { young = age < 45, old = age >= 65, build = bands(bmi, [25]) }
        analysis groups = subgroups(trees, by = [young, old, build, cycle])
        analysis utility = decision_curve(trees, from = 0.05, to = 0.4)
    "#;
    let results =
        Project::new(study).file("data.csv.gz", fs::read(shared("reference/predictions.csv.gz")).unwrap()).results();
    let r = &expected()["temporal"];
    let matches = |found: &Value, expected: &Value| {
        assert_near(number(found, "estimate"), number(expected, "estimate"), 1e-6);
        assert_near(number(found, "se") / number(expected, "se"), 1.0, 0.1);
    };
    for (against, name) in [("linear", "logistic_lab"), ("fewer", "catboost_non_lab")] {
        matches(
            row(&results, "gain", json!({"against": against})),
            &r["auc_differences"][format!("catboost_lab_minus_{name}")],
        );
    }
    for (by, level, name) in [
        ("young", "true", "under_45"),
        ("old", "true", "from_65"),
        ("build", "missing", "bmi_missing"),
        ("cycle", "2017", "cycle_2017"),
    ] {
        matches(
            row(&results, "groups", json!({"by": by, "level": level, "metric": "auc"})),
            &r["catboost_lab_subgroup_auc"][name],
        );
    }
    let (found, delong) =
        (row(&results, "unweighted", json!({})), &r["unweighted_delong_catboost_lab_minus_logistic_lab"]);
    assert_near(number(found, "z"), number(delong, "z"), 1e-6);
    assert_near(number(found, "p") / number(delong, "p"), 1.0, 1e-6);
    for (threshold, benefit) in r["catboost_lab_net_benefit"].as_object().unwrap() {
        let found = row(&results, "utility", json!({"model": "trees", "threshold": threshold.parse::<f64>().unwrap()}));
        assert_near(number(found, "estimate"), benefit.as_f64().unwrap(), 1e-6);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn tied_scores_give_the_aucs_and_delong_test_of_proc() {
    let study = r#"
        dataset patients { read "data.csv.gz" }
        outcome poor { positive = `outcome` == "Poor" }
        model grade = score(wfns)
        model protein = score(s100b)
        model kinase = score(ndka)
        analysis gain = compare(pairs = [grade, protein], test = delong)
    "#;
    let results =
        Project::new(study).file("data.csv.gz", fs::read(shared("data/clinical/asah.csv.gz")).unwrap()).results();
    let r = &expected()["asah"];
    for (model, column) in [("grade", "wfns"), ("protein", "s100b"), ("kinase", "ndka")] {
        assert_near(
            number(&results, &format!("performance.cv.given.{model}.auc.estimate")),
            number(&r["auc"], column),
            1e-6,
        );
    }
    for field in ["z", "p"] {
        assert_near(
            number(row(&results, "gain", json!({})), field),
            number(&r["delong_wfns_minus_s100b"], field),
            1e-6,
        );
    }
}
