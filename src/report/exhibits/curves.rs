//! ROC, precision-recall and calibration curves, and confusion matrices.

use indexmap::IndexMap;
use serde_json::json;

use super::pattern::{UNDEFINED, fill};
use super::{Exhibits, Set, context, each, row, setting};
use crate::report::draw::panels::{Datum, Plot, Series};
use crate::report::draw::{Figure, Look, cells};
use crate::report::labels::{label, place};
use crate::report::number::{Format, percent};
use crate::report::text::file_name;
use crate::results::{Curves, Results};

struct Kind {
    name: &'static str,
    points: fn(&Curves) -> &[[f64; 2]],
    fields: [&'static str; 2],
    titles: [&'static str; 2],
    metric: &'static str,
    caption: &'static str,
}

const KINDS: [Kind; 2] = [
    Kind {
        name: "roc-curves",
        points: |curves| &curves.roc,
        fields: ["false_positive_rate", "sensitivity"],
        titles: ["1 − specificity", "Sensitivity"],
        metric: "auc",
        caption: "Receiver operating characteristic curves. The legend gives each model’s AUC, and the diagonal is chance.",
    },
    Kind {
        name: "precision-recall-curves",
        points: |curves| &curves.precision_recall,
        fields: ["recall", "precision"],
        titles: ["Recall (sensitivity)", "Precision (PPV)"],
        metric: "average_precision",
        caption: "Precision–recall curves. The legend gives each model’s average precision.",
    },
];

fn look(results: &Results, model: &str) -> Look {
    results.study.models.get_index_of(model).map_or(Look::neutral(0), |index| Look::of(index, 0))
}

/// For a legend.
fn estimate(results: &Results, [partition, scenario, model, metric]: [&str; 4]) -> String {
    let value = || results.performance.get(partition)?.get(scenario)?.get(model)?.get(metric)?.estimate;
    value().map_or_else(|| UNDEFINED.to_owned(), |value| Format::Fixed(3).apply(value))
}

impl Exhibits<'_> {
    pub(super) fn curves(&mut self) {
        KINDS.iter().for_each(|kind| self.ranking(kind));
        let (mut calibration, mut confusion) = (Set::default(), Set::default());
        let results = self.results;
        for (partition, scenarios) in &results.curves {
            for (scenario, models) in scenarios {
                let study = &self.results.study;
                let mut context = format!("in {}", place(study, partition));
                if scenarios.len() > 1 {
                    context += &format!(", with the predictor set “{}”", label(study, "scenario", scenario));
                }
                let slope = |model: &str| estimate(results, [partition, scenario, model, "slope"]);
                let suffix = format!("{}-{}", file_name(partition), file_name(scenario));
                calibration.figures.extend(self.calibration(&format!("calibration-{suffix}"), &context, models, slope));
                confusion.figures.extend(self.confusion(&format!("confusion-{suffix}"), &context, models));
                for (model, curves) in models {
                    let names = || json!({"partition": partition, "scenario": scenario, "model": model});
                    for bin in &curves.calibration {
                        let counts = json!({"n": bin.n, "events": bin.events, "predicted": bin.predicted});
                        self.data.entry("calibration-plots".to_owned()).or_default().push(row([
                            names(),
                            counts,
                            json!(bin.observed),
                        ]));
                    }
                    if let Some(shares) = &curves.confusion {
                        self.data
                            .entry("confusion-matrices".to_owned())
                            .or_default()
                            .push(row([names(), json!(shares)]));
                    }
                }
            }
        }
        self.sets.extend([("calibration-plots".to_owned(), calibration), ("confusion-matrices".to_owned(), confusion)]);
    }

    fn ranking(&mut self, kind: &Kind) {
        let results = self.results;
        let [x_title, y_title] = kind.titles.map(str::to_owned);
        let mut plot =
            Plot { x_title, y_title, joined: true, unit: true, diagonal: kind.metric == "auc", ..Plot::default() };
        let mut rows = Vec::new();
        for (partition, by_model) in &results.curves {
            for (scenario, model, curves) in each(by_model).filter(|(.., curves)| !(kind.points)(curves).is_empty()) {
                let names = json!({"partition": partition, "scenario": scenario, "model": model});
                let points = (kind.points)(curves);
                plot.panels.entry(fill(&setting(results), &row([names.clone()]), &results.study)).or_default().push(
                    Series {
                        label: label(&results.study, "model", model),
                        note: estimate(results, [partition, scenario, model, kind.metric]),
                        look: look(results, model),
                        points: points.iter().map(|&[x, y]| Datum { x, y: Some(y), interval: None }).collect(),
                    },
                );
                rows.extend(
                    points.iter().map(|[x, y]| row([names.clone(), json!({kind.fields[0]: x, kind.fields[1]: y})])),
                );
            }
        }
        if !rows.is_empty() {
            self.add(plot.figure(kind.name, &context::caption(kind.caption, &rows, &results.study)));
            self.data.insert(kind.name.to_owned(), rows);
        }
    }

    fn calibration(
        &mut self,
        name: &str,
        context: &str,
        models: &IndexMap<String, Curves>,
        slope: impl Fn(&str) -> String,
    ) -> Option<String> {
        let (x_title, y_title) = ("Predicted risk".to_owned(), "Observed risk".to_owned());
        let mut plot = Plot { x_title, y_title, joined: true, marked: true, diagonal: true, ..Plot::default() };
        for (model, curves) in models.iter().filter(|(_, curves)| !curves.calibration.is_empty()) {
            let points = curves.calibration.iter().map(|bin| Datum {
                x: bin.predicted,
                y: bin.observed.estimate,
                interval: bin.observed.lower.zip(bin.observed.upper),
            });
            let series = Series {
                label: "Slope".to_owned(),
                note: slope(model),
                look: look(self.results, model),
                points: points.collect(),
            };
            plot.panels.insert(label(&self.results.study, "model", model), vec![series]);
        }
        let caption = format!(
            "Calibration {context}. Each point is a group of participants with similar predicted risks, with a 95% \
             confidence interval for its observed risk. The diagonal is perfect calibration."
        );
        (!plot.panels.is_empty()).then(|| self.add(plot.figure(name, &caption)))
    }

    fn confusion(&mut self, name: &str, context: &str, models: &IndexMap<String, Curves>) -> Option<String> {
        let study = &self.results.study;
        let matrices = models
            .iter()
            .filter_map(|(model, curves)| Some((label(study, "model", model), curves.confusion.as_ref()?)));
        let matrices: Vec<_> = matrices.collect();
        let weighted = if study.survey.contains_key("weight") { "weighted " } else { "" };
        let caption = format!(
            "Classification at each model’s threshold {context}. Each cell is a {weighted}percentage of all participants."
        );
        let stated = matrices.iter().map(|(model, shares)| {
            let [a, b, c, d] =
                [shares.true_positive, shares.false_negative, shares.false_positive, shares.true_negative]
                    .map(|share| percent(share, 1));
            format!(" {model}: true positive {a}, false negative {b}, false positive {c}, true negative {d}.")
        });
        let description = caption.clone() + &stated.collect::<String>();
        (!matrices.is_empty())
            .then(|| self.add(Figure::new(name, caption, description, |width| cells::confusion(&matrices, width))))
    }
}
