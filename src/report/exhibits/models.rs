//! The tables of the fitted models.

use serde_json::json;

use super::pattern::settings;
use super::{Exhibits, row};
use crate::results::{Heading, Results, Row, View, each};

/// The fields that have a value.
fn known(mut row: Row) -> Row {
    row.retain(|_, value| !value.is_null());
    row
}

impl Exhibits<'_> {
    pub(super) fn models(&mut self) {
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
}
