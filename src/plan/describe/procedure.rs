//! A model's procedure, in sentences for the methods section.

use indexmap::IndexMap;

use crate::lang::{Model, ModelKind, Study, Term};
use crate::learn::learners;
use crate::schema::{Call, Settings, Value};
use crate::words::metric_label;

/// `is_scored` says that the model was cross-validated, to tune it or to find the best model.
pub fn sentences(study: &Study, model: &Model, is_scored: bool) -> IndexMap<String, String> {
    let procedure = &model.procedure;
    let mut stages = Vec::new();
    if let ModelKind::Learner(learner) = &model.kind {
        stages.push(("impute", imputation(procedure.call("impute"))));
        stages.push(("encode", ENCODING.to_owned()));
        stages.extend(procedure.get("select").map(|steps| ("select", selection(study, steps))));
        stages.extend(is_scored.then(|| ("tuning", tuning(study, &procedure.call("tuning").settings))));
        let is_calibrated = learners::is_calibrated(&learner.candidates(), procedure);
        stages.push(("calibrate", calibration(study, procedure, is_calibrated)));
    }
    stages.extend(procedure.get("threshold").map(|rule| ("threshold", threshold(study, procedure, rule))));
    stages.into_iter().map(|(stage, sentence)| (stage.to_owned(), sentence)).collect()
}

/// A share as a percentage, free of the noise that multiplying leaves.
fn percent(share: f64) -> String {
    format!("{}%", (share * 1e10).round() / 1e8)
}

fn imputation(rule: &Call) -> String {
    if rule.name == "median_mode" {
        return "Any missing value was replaced by the median of a continuous predictor, or by the most common level of a \
                categorical one. Both were unweighted, and were taken afresh from the training data of each fit."
            .to_owned();
    }
    format!(
        "Missing predictors were imputed {} times by chained equations ({} rounds; predictive mean matching for continuous predictors and \
         logistic models for categorical ones; the outcome included), afresh in the training data of each fit. A model was fitted to \
         each completed dataset; regressions were pooled by Rubin's rules, and other models by averaging their predictions. \
         At prediction, a missing predictor was replaced by its expected value given the participant's other predictors, \
         without the outcome.",
        rule.settings.whole("m"),
        rule.settings.whole("rounds"),
    )
}

const ENCODING: &str = "Continuous and binary predictors were standardised within each fit. Categorical ones were \
    coded with an indicator for each level, of which an unpenalised linear model left out the first.";

fn selection(study: &Study, steps: &Value) -> String {
    let regression = if study.has_time() { "Cox" } else { "logistic" };
    let step = |step: &Call| match step.name.as_str() {
        "missing_below" => {
            format!("keeping those missing in under {} of participants", percent(step.settings.number("share")))
        }
        "univariable" => format!(
            "keeping those with p < {} in a score test of each alone in a {regression} regression",
            step.settings.number("p")
        ),
        _ => format!(
            "forward selection in a {regression} regression, by score tests with p < {} to enter",
            step.settings.number("p")
        ),
    };
    let steps: Vec<String> = steps.items().iter().filter_map(Value::call).map(step).collect();
    let mut terms = study.scenarios.values().flat_map(|scenario| &scenario.terms);
    let hierarchy = if terms.any(|term| matches!(term, Term::Interaction(..))) {
        " An interaction was kept only beside both of its main effects."
    } else {
        ""
    };
    format!("Predictors were selected afresh within every fit, by {}.{hierarchy}", steps.join(", and then by "))
}

fn tuning(study: &Study, settings: &Settings) -> String {
    let metric = metric_label(settings.text("metric")).unwrap_or_default();
    let repeats = match settings.whole("repeats") {
        1 => String::new(),
        repeats => format!(", repeated {repeats} times"),
    };
    let persons = if study.has_persons() { ", with each person's records kept together" } else { "" };
    format!(
        "Candidates were scored by their mean {}{metric} in {}-fold cross-validation of the training set, stratified by outcome{repeats}{persons}. \
         All models shared the folds, and a tie went to the first candidate.",
        weighted(study),
        settings.whole("folds"),
    )
}

fn weighted(study: &Study) -> &'static str {
    if study.is_weighted() { "weighted " } else { "" }
}

fn held_out(study: &Study, procedure: &Settings) -> String {
    if study.splits.iter().any(|split| !split.test) {
        return "the calibration set".to_owned();
    }
    format!(
        "out-of-fold predictions from {}-fold cross-validation of the training set",
        procedure.call("tuning").settings.whole("folds")
    )
}

fn calibration(study: &Study, procedure: &Settings, is_calibrated: bool) -> String {
    if !is_calibrated {
        return "Predicted probabilities were used as the model gave them, with no recalibration.".to_owned();
    }
    let (weighted, rows) = (weighted(study), held_out(study, procedure));
    format!(
        "Predictions were calibrated by a {weighted}logistic regression of the outcome on the model's score (sigmoid calibration), fitted to {rows}."
    )
}

fn threshold(study: &Study, procedure: &Settings, rule: &Value) -> String {
    let Some(rule) = rule.call() else {
        return format!(
            "A participant was classed as positive when their prediction was at or above {rule}, a threshold stated in the study file."
        );
    };
    let (weighted, target) = (weighted(study), || percent(rule.settings.number("at_least")));
    let choice = match rule.name.as_str() {
        "sensitivity" => format!("the highest threshold with a {weighted}sensitivity of at least {}", target()),
        "specificity" => format!("the lowest threshold with a {weighted}specificity of at least {}", target()),
        _ => format!("the threshold that maximised the {weighted}Youden index"),
    };
    let rows = match rule.settings.text("on") {
        "fit" => "the model's predictions for its own training set (out of bag for a forest)".to_owned(),
        _ => held_out(study, procedure),
    };
    format!("A participant was classed as positive when their predicted risk was at or above {choice} in {rows}.")
}
