//! The models' metrics, as tables and a forest plot.

use serde_json::{Value, json};

use super::{Exhibits, row, setting};
use crate::results::{Axis, Chart, Heading, Mark, View, each};
use crate::words::{CALIBRATION, CLASSIFICATION, DISCRIMINATION};

impl Exhibits<'_> {
    pub(super) fn performance(&mut self) {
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
        let weighted = if results.study.is_weighted() { " Estimates are weighted." } else { "" };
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
            let threshold = results.threshold(name("partition"), name("scenario"), name("model"));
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
