//! The tables of the fitted models and of their performance.

use serde_json::{Value, json};

use super::pattern::settings;
use super::{Exhibits, each, row, setting};
use crate::report::labels::{CALIBRATION, CLASSIFICATION, DISCRIMINATION};
use crate::results::{Axis, Chart, Heading, Mark, Results, Row, View};

/// The fields that have a value.
fn known(mut row: Row) -> Row {
    row.retain(|_, value| !value.is_null());
    row
}

impl Exhibits<'_> {
    pub(super) fn models(&mut self) {
        self.specification();
        self.performance();
    }

    fn specification(&mut self) {
        let Results { study, models, best, .. } = self.results;
        let section = (models.len() > 1).then(|| "{scenario}".to_owned());
        let view = |caption: &str, values, note: Option<&str>| View {
            caption: caption.to_owned(),
            section: section.clone(),
            keys: vec![Heading::new("Model", "{model}")],
            values,
            note: note.map(str::to_owned),
            ..View::default()
        };

        let fitted = each(models).filter(|(_, name, _)| study.models.get(*name).is_some_and(|model| model.fitted));
        let rows = fitted.map(|(scenario, name, model)| {
            let chosen = best.get(scenario) == Some(name) && models[scenario].len() > 1;
            known(row([json!({
                "scenario": scenario,
                "model": name,
                "settings": if model.settings.is_empty() { "none".to_owned() } else { settings(&model.settings) },
                "tuning_score": model.tuning_score,
                "best": chosen.then_some("best"),
                "calibration_intercept": model.calibration.as_ref().map(|calibration| calibration.intercept),
                "calibration_slope": model.calibration.as_ref().map(|calibration| calibration.slope),
                "threshold": model.threshold,
            })]))
        });
        let values = vec![
            Heading::new("Settings", "{settings}"),
            Heading::new("Tuning score", "{best}: {tuning_score:4}").or("{tuning_score:4}"),
            Heading::new("Sigmoid intercept", "{calibration_intercept:3}"),
            Heading::new("Sigmoid slope", "{calibration_slope:3}"),
            Heading::new("Threshold", "{threshold:s3}"),
        ];
        let note = each(models).any(|(.., model)| model.calibration.is_some()).then_some(
            "The calibrated probability is 1 / (1 + exp(−intercept − slope × s)), where s is the logit of the learner’s \
             probability, or its score if it gives no probability.",
        );
        self.table("model-settings", view("The final models and their settings", values, note), rows.collect());

        let rows = each(models).flat_map(|(scenario, name, model)| {
            model.tuning.iter().map(move |candidate| {
                let chosen = candidate.settings.iter().all(|(key, value)| model.settings.get(key).map_or(model.tuning_score == Some(candidate.score), |own| own == value));
                row([json!({"scenario": scenario, "model": name, "settings": settings(&candidate.settings), "score": candidate.score, "chosen": chosen.then_some("chosen")})])
            })
        });
        let score = Heading::new("Tuning score", "{chosen}: {score:4}").or("{score:4}");
        let mut tuning = view("Tuning score of every candidate", vec![score], None);
        tuning.keys.push(Heading::new("Candidate", "{settings}"));
        tuning.across = tuning.section.take();
        self.table("model-tuning", tuning, rows.collect());

        let terms = each(models).flat_map(|(scenario, name, model)| {
            model.coefficients.iter().flatten().map(move |(term, coefficient)| {
                let error = model.standard_errors.as_ref().map(|errors| json!({"se": errors.get(term)}));
                let reason = coefficient.is_none().then(|| json!({"reason": "the coefficient has no finite estimate"}));
                row([
                    json!({"scenario": scenario, "model": name, "term": term, "coefficient": coefficient}),
                    json!(error),
                    json!(reason),
                ])
            })
        });
        let rows: Vec<Row> = terms.collect();
        let with_errors: Vec<Row> = rows.iter().filter(|row| row.contains_key("se")).cloned().collect();
        let coefficients = View {
            section: Some(if models.len() > 1 { "{model} · {scenario}" } else { "{model}" }.to_owned()),
            keys: vec![Heading::new("Term", "{term:code}")],
            ..view(
                "Coefficients and their standard errors",
                vec![Heading::new("Coefficient", "{coefficient:s4}"), Heading::new("Standard error", "{se:s3}")],
                None,
            )
        };
        self.print("model-coefficients", &coefficients, &with_errors);
        if !rows.is_empty() {
            self.data.insert("model-coefficients".to_owned(), rows);
        }
    }

    fn performance(&mut self) {
        let results = self.results;
        let rows = |metrics: &[(&str, &str)]| {
            let mut rows = Vec::new();
            for (partition, by_model) in &results.performance {
                for (scenario, model, estimates) in each(by_model) {
                    for (metric, estimate) in metrics.iter().filter_map(|(metric, _)| estimates.get_key_value(*metric))
                    {
                        rows.push(row([
                            json!({"partition": partition, "scenario": scenario, "model": model, "metric": metric}),
                            json!(estimate),
                        ]));
                    }
                }
            }
            rows
        };
        let weighted = if results.study.survey.contains_key("weight") { " Estimates are weighted." } else { "" };
        let view = |caption: &str, note: &str| View {
            caption: caption.to_owned(),
            section: Some(setting(results)),
            keys: vec![Heading::new("Model", "{model}")],
            across: Some("{metric}".to_owned()),
            values: vec![Heading::new("Estimate (95% CI)", "{estimate:3} ({lower:3} to {upper:3})")],
            note: Some(format!("{note}{weighted}")),
            ..View::default()
        };
        let note = "A higher AUC and average precision, and a lower Brier score, are better.";
        self.table("model-performance", view("Discrimination and overall performance", note), rows(DISCRIMINATION));
        let note = match results.study.outcome.horizon {
            None => "Under perfect calibration, CITL is 0, and the slope and the O:E ratio are 1.",
            Some(_) => "Under perfect calibration, the slope and the O:E ratio are 1.",
        };
        self.table("model-calibration", view("Calibration", note), rows(CALIBRATION));

        let mut classified = rows(CLASSIFICATION);
        for row in &mut classified {
            let name = |field: &str| row[field].as_str().unwrap_or_default();
            let model = results.models.get(name("scenario")).and_then(|models| models.get(name("model")));
            // In cross-validation each fold has a threshold of its own.
            let threshold = model.and_then(|model| model.threshold).filter(|_| name("partition") != "cv");
            row.shift_insert(3, "threshold".to_owned(), threshold.map_or(Value::Null, Value::from));
        }
        let note = "A participant is classed as positive when the prediction is at or above the threshold.";
        let mut classification = view("Classification at each model’s threshold", note);
        classification.keys.push(Heading::new("Threshold", "{threshold:s3}"));
        self.table("model-classification", classification, classified);

        let chart = Chart {
            caption: "AUC of each model".to_owned(),
            table: None,
            panel: Some(setting(results)),
            mark: Mark::Intervals {
                label: "{model}".to_owned(),
                x: Axis::new("estimate", "AUC"),
                reference: None,
                logarithmic: false,
            },
        };
        if let aucs @ [_, _, ..] = &rows(&DISCRIMINATION[..1])[..] {
            self.chart("auc-intervals", &chart, aucs);
        }
    }
}
