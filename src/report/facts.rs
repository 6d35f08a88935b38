//! What the templates need that the results do not hold in a handy shape.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::labels::{label, named};
use super::text::series;
use crate::report::escape::file_name;
use crate::results::{Description, Estimate, Results};

/// The order of the analyses' sections. Any other kind comes last.
#[rustfmt::skip]
const ORDER: &[&str] = &[
    "characteristics", "missingness", "sample_size", "odds_ratios", "cross_validation", "ensemble_size", "calibration",
    "compare", "optimism", "instability", "leave_one_out", "subgroups", "fairness", "decision_curve", "recalibration",
    "ablation", "refit", "shap",
];

#[derive(Serialize)]
pub struct Section<'a> {
    /// Its key in `sets`.
    name: String,
    /// Its key in `analyses`.
    key: &'a str,
    kind: &'a str,
    title: &'a str,
    method: &'a str,
}

pub fn sections(results: &Results) -> Vec<Section<'_>> {
    let sections = results.analyses.iter().map(|(name, analysis)| Section {
        name: file_name(name),
        key: name,
        kind: &analysis.kind,
        title: &analysis.title,
        method: &analysis.method,
    });
    let mut sections: Vec<Section> = sections.collect();
    sections.sort_by_key(|section| ORDER.iter().position(|kind| *kind == section.kind).unwrap_or(ORDER.len()));
    sections
}

/// The types of the fitted models, in a word or two.
pub fn learners(study: &Description) -> IndexSet<String> {
    let words = |learner: &str| match learner {
        "logistic" => "logistic regression".to_owned(),
        "cox" => "Cox regression".to_owned(),
        "lda" => "linear discriminant analysis".to_owned(),
        "svm" => "support vector machine".to_owned(),
        "forest" => "random forest".to_owned(),
        "boosting" => "gradient boosting".to_owned(),
        "symmetric_boosting" => "boosting of symmetric trees".to_owned(),
        "mlp" => "neural network".to_owned(),
        "knn" => "nearest neighbours".to_owned(),
        "naive_bayes" => "naive Bayes".to_owned(),
        "tree" => "decision tree".to_owned(),
        other => other.replace('_', " "),
    };
    study.models.values().filter(|model| model.fitted).map(|model| words(&model.learner)).collect()
}

/// By scenario, its predictors as a phrase. One that extends an earlier scenario says only what it adds.
pub fn predictors(study: &Description) -> IndexMap<&str, String> {
    let phrase = |index: usize, own: &[String]| {
        let mut earlier = study.scenarios.iter().take(index).rev();
        let base = earlier.find(|(_, base)| {
            (3..own.len()).contains(&base.predictors.len()) && base.predictors.iter().all(|name| own.contains(name))
        });
        let added = own.iter().filter(|name| base.is_none_or(|(_, base)| !base.predictors.contains(name)));
        let added = series(&added.map(|name| label(study, "variable", name)).collect::<Vec<_>>());
        base.map_or(added.clone(), |(name, _)| format!("those in “{}”, plus {added}", label(study, "scenario", name)))
    };
    study
        .scenarios
        .iter()
        .enumerate()
        .map(|(index, (name, own))| (name.as_str(), phrase(index, &own.predictors)))
        .collect()
}

#[derive(Serialize)]
pub struct Practice<'a> {
    text: &'a str,
    /// Empty where it holds for every model.
    models: Vec<String>,
}

/// For each step of the procedure, its distinct descriptions.
pub fn practices(results: &Results) -> IndexMap<&str, Vec<Practice<'_>>> {
    let study = &results.study;
    let step = |step: &'static str| {
        let mut users: IndexMap<&str, Vec<&str>> = IndexMap::new();
        for (name, model) in &study.models {
            if let Some(text) = model.procedure.get(step) {
                users.entry(text).or_default().push(name);
            }
        }
        let practice = |(text, names): (_, Vec<&str>)| {
            let fitted = study.models.iter().filter(|(_, model)| model.fitted).map(|(name, _)| name);
            let everyone = names.len() == study.models.len() || step != "threshold" && fitted.eq(&names);
            Practice { text, models: names.iter().filter(|_| !everyone).map(|name| named(study, name)).collect() }
        };
        (step, users.into_iter().map(practice).collect())
    };
    ["impute", "encode", "select", "tuning", "calibrate", "threshold"].into_iter().map(step).collect()
}

#[derive(Serialize, Clone, Copy)]
pub struct Measured<'a> {
    name: &'a str,
    metrics: &'a IndexMap<String, Estimate>,
    threshold: Option<f64>,
}

/// One scenario in one partition.
#[derive(Serialize)]
pub struct Summary<'a> {
    partition: &'a str,
    scenario: &'a str,
    models: Vec<Measured<'a>>,
    /// The only model, or the one chosen by tuning. Test results never choose it.
    leader: Option<Measured<'a>>,
    /// The models with the least and the greatest AUC, where they differ.
    range: Option<[Measured<'a>; 2]>,
}

pub fn summaries(results: &Results) -> Vec<Summary<'_>> {
    let mut summaries = Vec::new();
    for (partition, scenarios) in &results.performance {
        for (scenario, by_model) in scenarios {
            let threshold = |name: &str| results.threshold(partition, scenario, name);
            let models: Vec<Measured> =
                by_model.iter().map(|(name, metrics)| Measured { name, metrics, threshold: threshold(name) }).collect();
            // The folds of `cv` had a part in the final choice, so only a choice made inside each fold may lead there.
            let best = if partition == "cv" { Some("best") } else { results.best.get(scenario).map(String::as_str) };
            let leader = models.iter().copied().find(|model| models.len() == 1 || Some(model.name) == best);
            let mut ranked: Vec<_> =
                models.iter().filter_map(|model| Some((model.metrics.get("auc")?.estimate?, *model))).collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            let range = if let [(_, least), .., (_, greatest)] = ranked[..] { Some([least, greatest]) } else { None };
            summaries.push(Summary { partition, scenario, models, leader, range });
        }
    }
    summaries
}
