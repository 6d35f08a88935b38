//! Analyses that fit models again, and what they leave in the cache.

use std::fmt::Write;

use prespec::kernels::Seed;
use rand::RngExt;
use serde_json::{Value, json};

use super::{OPEN, all_rows, row, rows};
use crate::project::{Project, assert_near, at, number};

const TUNED: &str = "
split { test later = wave == 4, calibration = random(0.25) }
procedure { calibrate = sigmoid, threshold = youden() }
scenario few = [x1, x3]
model ridge = logistic(c = tune(0.01, 1))
model woods = forest(trees = 10, depth = tune(2, 3))
";

fn auc(results: &Value, path: &str) -> f64 {
    number(results, &format!("performance.{path}.auc.estimate"))
}

#[test]
fn adding_or_editing_an_analysis_reruns_no_tuning() {
    let project = Project::simulated(
        400,
        &format!("{OPEN}{TUNED}variant early {{ cohort {{ include when wave != 3 }} }}\n# here"),
    );
    assert!(number(&project.run(""), "fits") >= 40.0);
    let added = "analysis a = compare(against = best(all))\nanalysis b = compare(against = few, test = delong)\n\
        analysis c = subgroups(best(all), by = [site])\nanalysis d = calibration(raw = true)\nanalysis e = decision_curve()\n\
        analysis f = shap(best(all), background = 5, explain = 5)\nanalysis g = odds_ratios(all)\n\
        analysis h = missingness(by = site)\nanalysis i = characteristics(by = site)\n# here";
    project.edit("a.study", "# here", added);
    assert_eq!(project.run("")["fits"], 0);
    project.edit("a.study", "[site]", "[colour]");
    project.edit("a.study", "raw = true", "width = 0.2");
    assert_eq!(project.run("")["fits"], 0);
    project.edit("a.study", "analysis g", "analysis renamed \"New words\"");
    assert_eq!(project.run("")["computed"], 0);
    project.edit(
        "a.study",
        "# here",
        "analysis j = ablation(best(all), drop = { one: [x1] })\nanalysis k = refit(best(all), under = early)",
    );
    assert_eq!(project.run("")["fits"], 2);
}

#[test]
fn rows_name_the_winner_and_families_are_adjusted_apart() {
    let lines = "analysis gain = compare(against = few)\nanalysis lead = compare(against = best(all))\n\
        analysis learner = compare(against = ridge)\nanalysis both = calibration(best(all), raw = true)";
    let results = Project::simulated(400, &format!("{OPEN}{TUNED}{lines}")).results();
    let gain = row(&results, "gain", json!({"model": "woods", "scenario": "all", "against": "few"}));
    assert_near(number(gain, "estimate"), auc(&results, "later.all.woods") - auc(&results, "later.few.woods"), 1e-12);
    let least = |field| all_rows(&results, "gain").iter().map(|row| number(row, field)).fold(1.0, f64::min);
    assert_near(least("p_adjusted"), (2.0 * least("p")).min(1.0), 1e-12);
    assert!(all_rows(&results, "learner").iter().all(|row| row["p"] == row["p_adjusted"]));
    let best = at(&results, "best.all");
    assert_eq!(rows(&results, "lead.rows", json!({"against": best})).len(), 3);

    // A sigmoid divides the slope by its own.
    let slope = |stage| {
        number(
            rows(&results, "both.tables.summary", json!({"model": best, "stage": stage, "metric": "slope"}))[0],
            "estimate",
        )
    };
    assert_near(
        slope("raw") / slope("calibrated"),
        number(&results["models"]["all"][best.as_str().unwrap()], "calibration.slope"),
        1e-6,
    );
}

#[test]
fn ablation_and_refit_equal_the_studies_that_they_stand_for() {
    let study =
        format!("{OPEN}split {{ test later = wave == 4 }}\nscenario few = [x1, x3]\nmodel plain = logistic()\n");
    let cohort = "cohort { include when site != 0 }";
    let lines = format!(
        "variant some {{ {cohort} }}\nanalysis again = refit(plain, under = some, scenario = all)\n\
         analysis loss = ablation(plain, scenario = all, drop = {{ two: [x2, colour] }})"
    );
    let results = Project::simulated(400, &format!("{study}{lines}")).results();
    let loss = number(row(&results, "loss", json!({"dropped": "two"})), "estimate");
    assert_near(loss, auc(&results, "later.few.plain") - auc(&results, "later.all.plain"), 1e-12);

    let alone = Project::simulated(400, &format!("{study}{cohort}")).results();
    let again = row(&results, "again", json!({"variant": "some", "metric": "auc", "n": 80}));
    assert_eq!(again["events"], *at(&alone, "partitions.later.events"));
    assert_near(number(again, "estimate"), auc(&alone, "later.all.plain"), 1e-12);
}

#[test]
fn a_second_repeat_computes_only_itself() {
    let lines = "let repeats = 1\nsplit { test later = wave == 4 }\nmodel plain = logistic()\n\
        analysis folds = cross_validation(folds = 4, repeats = repeats)";
    let project = Project::simulated(200, lines);
    assert_eq!(project.run("")["fits"], 5);
    assert_eq!(project.run("--set repeats=2")["fits"], 4);
    let results = project.json("out/results.json");
    assert!(number(row(&results, "folds", json!({"metric": "auc", "folds": 8})), "sd") > 0.0);
}

/// Selecting on all the rows first would give about 0.85. Under no signal this mean has an SD near 0.05.
#[test]
fn selection_among_noise_is_no_better_than_chance() {
    let mut random = Seed(1).random();
    let mut table = (0..500).fold("y".to_owned(), |header, column| format!("{header},x{column}"));
    for row in 0..200 {
        write!(table, "\n{}", row % 2).unwrap();
        (0..500).for_each(|_| write!(table, ",{:.3}", random.random::<f64>()).unwrap());
    }
    let study = "dataset noise { read \"data.csv\" }\noutcome coin { positive = y == 1 }\nscenario all = columns(except = [y])\n\
        procedure { select = [univariable(p = 0.05)], outer_folds = 5 }\nmodel ridge = logistic(c = 1)\n\
        analysis folds = cross_validation(folds = 5)";
    let results = Project::new(&format!("{OPEN}{study}")).file("data.csv", table).results();
    assert!(at(&results, "models.all.ridge.selected").as_array().unwrap().len() > 10);
    assert_near(number(row(&results, "folds", json!({"metric": "auc"})), "estimate"), 0.5, 0.1);
    assert_near(auc(&results, "cv.all.ridge"), 0.5, 0.1);
}

#[test]
fn each_size_of_an_ensemble_equals_an_ensemble_of_that_size() {
    let lines = "split { test later = wave == 4 }\nmodel three = easy_ensemble(logistic(), members = 3)\n\
        analysis folds = cross_validation(folds = 3)\nanalysis growth = ensemble_size(three, up_to = 6, folds = 3)";
    let project = Project::simulated(
        300,
        &format!("{OPEN}{lines}\nwaive uncalibrated_resampling because \"Only ranks matter.\""),
    );
    assert_eq!(project.run("")["fits"], 7);
    let results = project.results();
    assert_eq!(all_rows(&results, "growth").len(), 6);
    for field in ["estimate", "sd"] {
        let whole = number(row(&results, "folds", json!({"metric": "auc"})), field);
        assert_near(number(row(&results, "growth", json!({"members": 3})), field), whole, 1e-12);
    }
}

#[test]
fn a_cross_validated_best_is_said_to_be_chosen_in_each_fold() {
    let lines = "procedure { outer_folds = 3, tuning = cv(folds = 2) }\nmodel plain = logistic()\nmodel ridge = logistic(c = 0.01)\n\
        analysis groups = subgroups(best(all), by = colour)\nanalysis loss = ablation(best(all), drop = { one: x1 })";
    let results = Project::simulated(200, &format!("{OPEN}{lines}")).results();
    for analysis in ["groups", "loss"] {
        assert!(results["analyses"][analysis]["method"].as_str().unwrap().contains("afresh in each fold"));
        assert!(
            all_rows(&results, analysis)
                .iter()
                .all(|row| row["partition"] == "cv" && row["model"] == results["best"]["all"])
        );
    }
    assert!(number(row(&results, "loss", json!({})), "upper") < 0.0);
}

#[test]
fn a_blind_run_describes_no_test_outcome() {
    let lines = "split { test later = wave == 4 }\nmodel plain = logistic()\nanalysis table = characteristics(by = y)";
    let project = Project::simulated(200, &format!("{OPEN}{lines}"));
    project.run("--blind");
    let results = project.json("out/results.json");
    let has_events = |partition: &str| {
        results["characteristics"]["rows"]
            .as_array()
            .unwrap()
            .iter()
            .any(|row| row["level"] == partition && row.get("events").is_some())
    };
    assert!(has_events("fit") && !has_events("later"));
    assert_eq!(
        rows(&results, "table.rows", json!({"label": "Participants"})).iter().map(|row| number(row, "n")).sum::<f64>(),
        150.0
    );
}

#[test]
fn a_model_is_never_held_against_its_own_name() {
    let models = "procedure { tuning = cv(folds = 2) }\nmodel plain = logistic()\nmodel ridge = logistic(c = 0.01)\n\
        analysis each = compare(against = best(all))\nanalysis listed = compare(pairs = [[best(all), plain], [best(all), ridge]])\n";
    let names = |results: &serde_json::Value, analysis: &str| -> Vec<String> {
        all_rows(results, analysis)
            .iter()
            .map(|row| format!("{} - {}", row["model"], row["against"]).replace('"', ""))
            .collect()
    };
    let folded = Project::simulated(200, &format!("{OPEN}{models}")).results();
    assert_eq!(names(&folded, "each"), ["plain - best(all)", "ridge - best(all)"]);
    let tested = Project::simulated(200, &format!("{OPEN}{models}split {{ test later = wave == 4 }}")).results();
    let expected = if tested["best"]["all"] == "plain" { "ridge - plain" } else { "plain - ridge" };
    assert_eq!(names(&tested, "each"), [expected]);
    for results in [folded, tested] {
        assert_eq!(names(&results, "listed"), ["best(all) - plain", "best(all) - ridge"]);
    }
    let across = "scenario few = [x1]\nanalysis across = compare(pairs = [[best(all), best(few)]])";
    let across = Project::simulated(200, &format!("{OPEN}{models}{across}")).results();
    assert_eq!(names(&across, "across"), ["best(all) - best(few)"]);
    let alone = "model plain = logistic()\nanalysis each = compare(against = best(all))";
    Project::simulated(200, alone).refuse("check", "nothing to compare");
}
