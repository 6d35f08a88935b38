//! A model's procedure, in sentences for the methods section.

use indexmap::IndexMap;

use crate::lang::{Model, ModelKind, OutcomeRule, Study};
use crate::learn::learners;
use crate::schema::{Call, Settings, Value};
use crate::stats::Metric;

/// `is_scored` says that the model was cross-validated, to tune it or to find the best model.
pub fn sentences(study: &Study, model: &Model, is_scored: bool) -> IndexMap<String, String> {
    let procedure = &model.procedure;
    let mut stages = Vec::new();
    if let ModelKind::Learner(learner) = &model.kind {
        let traits = learners::traits(learner);
        stages.push(("impute", imputation(procedure.call("impute"))));
        stages.push(("encode", encoding(traits.drops_first_level)));
        stages.extend(procedure.get("select").map(|steps| ("select", selection(study, steps))));
        stages.extend(is_scored.then(|| ("tuning", tuning(study, &procedure.call("tuning").settings))));
        let is_calibrated = procedure.call("calibrate").name != "none" || !traits.probabilities;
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
        return "A missing number was replaced by the median, and a missing category by the most common level, \
                both taken without weights from the rows that each fit learned from."
            .to_owned();
    }
    format!(
        "Missing predictors were imputed {} times by chained equations ({} rounds; predictive mean matching for numbers and \
         logistic models for categories; the outcome included), within the rows that each fit learned from. A model was fitted to \
         each completed table; regressions were pooled by Rubin's rules, and other models by averaging their predictions. \
         In a row to be predicted, a missing predictor was replaced by its expected value given the row's other predictors, \
         without the outcome.",
        rule.settings.whole("m"),
        rule.settings.whole("rounds"),
    )
}

fn encoding(drops_first_level: bool) -> String {
    let levels = if drops_first_level { "each level of a category but the first" } else { "each level of a category" };
    format!("Numbers and yes-or-no predictors were standardised within each fit, and {levels} became an indicator.")
}

fn selection(study: &Study, steps: &Value) -> String {
    let regression = if matches!(study.outcome.rule, OutcomeRule::TimeToEvent { .. }) { "Cox" } else { "logistic" };
    let step = |step: &Call| match step.name.as_str() {
        "missing_below" => format!("keeping those missing in under {} of rows", percent(step.settings.number("share"))),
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
    format!("Predictors were selected afresh within every fit, by {}.", steps.join(", and then by "))
}

fn tuning(study: &Study, settings: &Settings) -> String {
    let metric = Metric::from_name(settings.text("metric")).map_or("", |metric| metric.label());
    let repeats = match settings.whole("repeats") {
        1 => String::new(),
        repeats => format!(", repeated {repeats} times"),
    };
    let persons = if study.datasets.iter().any(|dataset| dataset.person.is_some()) {
        ", with each person's rows kept together"
    } else {
        ""
    };
    format!(
        "Candidates were scored by their mean {}{metric} in {}-fold cross-validation of the fit rows, stratified by outcome{repeats}{persons}. \
         All models shared the folds, and a tie went to the first candidate.",
        weighted(study),
        settings.whole("folds"),
    )
}

fn weighted(study: &Study) -> &'static str {
    if study.survey.weight.is_some() { "weighted " } else { "" }
}

fn held_out(study: &Study, procedure: &Settings) -> String {
    if study.splits.iter().any(|split| !split.test) {
        return "the calibration partition".to_owned();
    }
    format!(
        "out-of-fold predictions from {}-fold cross-validation of the fit rows",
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
        return format!("A row was flagged when its prediction was at or above {rule}, a threshold fixed in advance.");
    };
    let (weighted, target) = (weighted(study), || percent(rule.settings.number("at_least")));
    let choice = match rule.name.as_str() {
        "sensitivity" => format!("the highest threshold with a {weighted}sensitivity of at least {}", target()),
        "specificity" => format!("the lowest threshold with a {weighted}specificity of at least {}", target()),
        _ => format!("the threshold that maximised the {weighted}Youden index"),
    };
    let rows = match rule.settings.text("on") {
        "fit" => "the model's predictions for its own fit rows (out of bag for a forest)".to_owned(),
        _ => held_out(study, procedure),
    };
    format!("A row was flagged when its probability was at or above {choice} in {rows}.")
}
