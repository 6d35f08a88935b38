//! What an analysis cannot do is refused, with the cause.

use crate::project::Project;

#[test]
fn an_analysis_that_cannot_be_done_says_why() {
    let models = "model plain = logistic()\nmodel rank = score(x1)\n";
    for (call, words) in [
        ("compare()", "either `against` or `pairs`"),
        ("compare(against = plain, pairs = [plain, rank])", "either `against` or `pairs`"),
        ("compare(pairs = [plain, plain])", "not a pair of different models"),
        ("compare(against = all)", "nothing to compare"),
        ("subgroups(by = x1)", "bands(x1"),
        ("subgroups(rank, by = site, scenario = all)", "no model of the scenario"),
        ("characteristics(by = x1)", "bands(x1"),
        ("calibration(rank)", "gives no probabilities"),
        ("decision_curve(from = 0.6)", "must rise"),
        ("ablation(plain, drop = { a: [site] })", "`site` is no predictor of the scenario `all`"),
        ("ablation(plain, drop = { a: all })", "no predictor left"),
        ("shap(rank)", "no predictors to vary"),
        ("odds_ratios(all, on = wave > 9)", "true in no row"),
        ("cross_validation(rank)", "not fitted in this study"),
        ("cross_validation(folds = 500)", "too few participants"),
        ("ensemble_size(plain)", "no `easy_ensemble`"),
    ] {
        Project::simulated(200, &format!("{models}analysis wrong = {call}")).refuse("run", words);
    }
}

#[test]
fn delong_is_refused_for_a_time_to_event() {
    let project =
        Project::simulated(200, "model a = score(x1)\nmodel b = score(x3)\nanalysis gain = compare(a, test = delong)");
    project.edit("a.study", "positive = y == 1", "time = weight, event = y == 1, horizon = 3");
    project.refuse("check --no-data", "would ignore censoring");
}
