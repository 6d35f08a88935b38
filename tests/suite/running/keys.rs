//! No setting is missing from a key. Two tasks that differed only in such a setting would be one, with one result.

use std::collections::HashSet;

use super::probabilities;
use crate::project::Project;

const SPLIT: &str =
    "study { data = public }\nsplit { test later = wave == 4 }\nintervals = bootstrap(replicates = 20)\n";

/// A call, and each of its settings with two values. `*` is where the settings go.
type Settings = (&'static str, &'static [(&'static str, &'static str, &'static str)]);

const TREES: (&str, &str, &str) = ("trees", "5", "6");
const DEPTH: (&str, &str, &str) = ("depth", "4", "2");
const RATE: (&str, &str, &str) = ("rate", "0.1", "0.2");
const L2: (&str, &str, &str) = ("l2", "1", "2");
const MIN_LEAF: (&str, &str, &str) = ("min_leaf", "1", "30");

const MODELS: &[Settings] = &[
    ("logistic(*)", &[("c", "1", "0.1"), ("l1", "0.1", "0.9")]),
    ("svm(*)", &[("c", "1", "0.1"), ("gamma", "0.1", "0.2")]),
    ("forest(*)", &[TREES, DEPTH, MIN_LEAF, ("features", "1", "3")]),
    ("boosting(*)", &[TREES, DEPTH, RATE, L2, ("min_weight", "1", "5"), ("rows", "1", "0.5"), ("columns", "1", "0.5")]),
    ("symmetric_boosting(*)", &[TREES, DEPTH, RATE, L2]),
    ("mlp(*)", &[("layers", "[3]", "[4]"), L2, RATE, ("epochs", "2", "3"), ("batch", "20", "30")]),
    ("knn(*)", &[("neighbours", "5", "6")]),
    ("naive_bayes(*)", &[("smoothing", "0.1", "0.2")]),
    ("tree(*)", &[DEPTH, MIN_LEAF]),
    ("easy_ensemble(*) { calibrate = sigmoid }", &[("model", "lda()", "logistic()"), ("members", "2", "3")]),
    ("lda() { impute = multiple(*) }", &[("m", "2", "3"), ("rounds", "1", "2")]),
    ("lda() { select = univariable(*) }", &[("p", "0.999", "0.001")]),
    ("logistic() { select = missing_below(*) }", &[("share", "0.5", "0.001")]),
    ("logistic(c = 2) { select = forward(*) }", &[("p", "0.999", "0.001")]),
    ("logistic(c = 3) { calibrate = sigmoid, tuning = cv(*) }", &[("folds", "2", "3")]),
];

/// The call with every first value, and then with each second value in turn.
fn calls((call, settings): &Settings) -> impl Iterator<Item = String> {
    (0..=settings.len()).map(move |changed| {
        let written = (1..).zip(*settings).map(|(place, (name, first, second))| {
            format!("{name} = {}", if place == changed { second } else { first })
        });
        call.replace('*', &written.collect::<Vec<_>>().join(", "))
    })
}

#[test]
fn each_setting_of_a_model_changes_its_predictions() {
    assert_each_changes_predictions(MODELS, "positive = y == 1");
}

fn assert_each_changes_predictions(models: &[Settings], outcome: &str) {
    let declare = |(group, settings)| {
        calls(settings).enumerate().map(move |(place, call)| format!("model m{group}_{place} = {call}\n"))
    };
    let project =
        Project::simulated(300, &format!("{SPLIT}{}", models.iter().enumerate().flat_map(declare).collect::<String>()));
    project.edit("a.study", "positive = y == 1", outcome);
    project.run("");
    for (group, (call, settings)) in models.iter().enumerate() {
        let first = probabilities(&project, &format!("m{group}_0"));
        for (place, (name, ..)) in (1..).zip(*settings) {
            assert!(probabilities(&project, &format!("m{group}_{place}")) != first, "`{name}` of {call}");
        }
    }
}

const COX: Settings = ("cox(*)", &[("c", "1", "0.1")]);

#[test]
fn each_setting_of_a_model_of_time_changes_its_predictions() {
    assert_each_changes_predictions(&[COX], "time = weight, event = y == 1, horizon = 4");
}

const ANALYSES: &[Settings] = &[
    ("shap(plain, *)", &[("background", "5", "6"), ("explain", "5", "6"), ("permutations", "1", "2")]),
    ("calibration(*)", &[("width", "0.1", "0.2"), ("min_rows", "1", "15"), ("raw", "false", "true")]),
    ("decision_curve([plain], *)", &[("from", "0.1", "0.2"), ("to", "0.4", "0.5")]),
    ("cross_validation(*)", &[("folds", "2", "3"), ("repeats", "1", "2")]),
    ("compare(*)", &[("against", "plain", "other"), ("test", "bootstrap", "delong"), ("adjust", "holm", "none")]),
    ("compare(*)", &[("pairs", "[[plain, other]]", "[[other, plain]]")]),
    ("characteristics(*)", &[("by", "colour", "site"), ("variables", "[x1]", "[x2]")]),
    ("missingness(*)", &[("by", "colour", "site"), ("variables", "[x1]", "[x2]")]),
    ("refit(plain, *)", &[("under", "[most]", "[fewer]")]),
    ("ablation(plain, *)", &[("drop", "{ one: [x1] }", "{ one: [x2] }")]),
    ("ensemble_size([easy], *)", &[("up_to", "2", "3"), ("folds", "2", "3"), ("repeats", "1", "2")]),
    (
        "sample_size(*)",
        &[("expected_auc", "0.7", "0.8"), ("expected_r_squared", "0.1", "0.2"), ("prevalence", "0.3", "0.4")],
    ),
    (
        "fairness(plain, *)",
        &[("by", "[colour]", "[colour, site]"), ("reference", "{ colour: \"red\" }", "{ colour: \"blue\" }")],
    ),
    ("recalibration(plain, *)", &[("folds", "2", "3")]),
    ("optimism(other, *)", &[("replicates", "20", "21")]),
    ("instability(other, *)", &[("replicates", "20", "21")]),
    ("leave_one_out(other, *)", &[("by", "id < 100", "id < 120")]),
    ("subgroups(plain, *)", &[("by", "[colour]", "[site]")]),
    ("odds_ratios(all, *)", &[("on", "wave < 3", "wave < 4")]),
];

#[test]
fn each_setting_of_an_analysis_changes_its_rows() {
    let declare = |(group, settings)| {
        calls(settings).enumerate().map(move |(place, call)| format!("analysis a{group}_{place} = {call}\n"))
    };
    let models = "model plain = logistic() { calibrate = sigmoid }\nmodel other = lda()\n\
        model easy = easy_ensemble(lda(), members = 2) { calibrate = sigmoid }\n\
        variant most { cohort { include when id > 9 } }\nvariant fewer { cohort { include when id > 19 } }\n";
    let analyses: String = ANALYSES.iter().enumerate().flat_map(declare).collect();
    let results = Project::simulated(300, &format!("{SPLIT}{models}{analyses}")).results();
    for (group, (call, settings)) in ANALYSES.iter().enumerate() {
        // A row may repeat a setting as text, so only its figures show that the setting was used.
        let rows = |place| -> Vec<_> {
            let rows = results["analyses"][format!("a{group}_{place}")]["rows"].as_array().unwrap();
            rows.iter().flat_map(|row| row.as_object().unwrap().values()).filter(|value| value.is_number()).collect()
        };
        for (place, (name, ..)) in (1..).zip(*settings) {
            assert!(rows(place) != rows(0), "`{name}` of {call}");
        }
    }
}

/// `models` and `scenario` choose among tasks, and are the setting of none.
#[test]
fn the_lists_have_every_setting_of_the_learners_and_the_analyses() {
    let listed = [MODELS, &[COX], ANALYSES]
        .concat()
        .into_iter()
        .flat_map(|(call, settings)| settings.iter().map(move |setting| (call.split('(').next().unwrap(), setting.0)));
    let (listed, registry): (HashSet<_>, _) = (listed.collect(), prespec::plan::registry());
    for declared in registry.learners.iter().chain(&registry.analyses) {
        for setting in declared.settings.iter().filter(|setting| !["models", "scenario"].contains(&setting.name)) {
            assert!(listed.contains(&(declared.name, setting.name)), "add `{}` of {}", setting.name, declared.name);
        }
    }
}
