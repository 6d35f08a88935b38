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
    let declare = |(group, settings)| {
        calls(settings).enumerate().map(move |(place, call)| format!("model m{group}_{place} = {call}\n"))
    };
    let project =
        Project::simulated(300, &format!("{SPLIT}{}", MODELS.iter().enumerate().flat_map(declare).collect::<String>()));
    project.run("");
    for (group, (call, settings)) in MODELS.iter().enumerate() {
        let first = probabilities(&project, &format!("m{group}_0"));
        for (place, (name, ..)) in (1..).zip(*settings) {
            assert!(probabilities(&project, &format!("m{group}_{place}")) != first, "`{name}` of {call}");
        }
    }
}

#[test]
fn the_list_has_every_setting_of_the_learners_for_a_binary_outcome() {
    let listed = MODELS
        .iter()
        .flat_map(|(call, settings)| settings.iter().map(move |setting| (call.split('(').next().unwrap(), setting.0)));
    let listed: HashSet<_> = listed.collect();
    for learner in prespec::plan::registry().learners.iter().filter(|learner| learner.name != "cox") {
        for setting in learner.settings {
            assert!(listed.contains(&(learner.name, setting.name)), "add `{}` of {}", setting.name, learner.name);
        }
    }
}

const ANALYSES: &[Settings] = &[
    ("shap(plain, *)", &[("background", "5", "6"), ("explain", "5", "6"), ("permutations", "1", "2")]),
    ("calibration(*)", &[("width", "0.1", "0.2"), ("min_rows", "1", "15"), ("raw", "false", "true")]),
    ("decision_curve([plain], *)", &[("from", "0.1", "0.2"), ("to", "0.4", "0.5")]),
    ("cross_validation(*)", &[("folds", "2", "3"), ("repeats", "1", "2")]),
    ("compare(*)", &[("against", "plain", "other"), ("test", "bootstrap", "delong")]),
    ("subgroups(plain, *)", &[("by", "[colour]", "[site]")]),
    ("odds_ratios(all, *)", &[("on", "wave < 3", "wave < 4")]),
];

#[test]
fn each_setting_of_an_analysis_changes_its_rows() {
    let declare = |(group, settings)| {
        calls(settings).enumerate().map(move |(place, call)| format!("analysis a{group}_{place} = {call}\n"))
    };
    let models = "model plain = logistic() { calibrate = sigmoid }\nmodel other = lda()\n";
    let analyses: String = ANALYSES.iter().enumerate().flat_map(declare).collect();
    let results = Project::simulated(300, &format!("{SPLIT}{models}{analyses}")).results();
    for (group, (call, settings)) in ANALYSES.iter().enumerate() {
        let rows = |place| &results["analyses"][format!("a{group}_{place}")]["rows"];
        for (place, (name, ..)) in (1..).zip(*settings) {
            assert!(rows(place) != rows(0), "`{name}` of {call}");
        }
    }
}
