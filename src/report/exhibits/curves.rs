//! ROC, precision-recall and calibration curves, and confusion matrices.

use indexmap::IndexMap;
use serde_json::json;

use super::pattern::fill;
use super::{Exhibits, Set, context, look, row, setting};
use crate::report::draw::panels::{Datum, Plot, Series};
use crate::report::draw::{Figure, cells};
use crate::report::escape::file_name;
use crate::report::labels::{label, place};
use crate::report::number::{Format, UNDEFINED};
use crate::results::{Curves, Results, each};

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

/// For a legend.
fn estimate(results: &Results, [partition, scenario, model, metric]: [&str; 4]) -> String {
    let value = || results.performance.get(partition)?.get(scenario)?.get(model)?.get(metric)?.estimate;
    value().map_or_else(|| UNDEFINED.to_owned(), |value| Format::Fixed(3).figure(value, &results.study))
}

/// Up to this many models of one partition share a figure. More get one for each scenario.
const MOST_PANELS: usize = 6;

/// One model's part of a calibration figure or of a figure of confusion matrices.
struct Panel<'a> {
    title: String,
    model: &'a str,
    slope: String,
    curves: &'a Curves,
}

/// Each figure's panels, by the end of its name and the words that place it.
fn panels(results: &Results) -> IndexMap<(String, String), Vec<Panel<'_>>> {
    let study = &results.study;
    let mut figures: IndexMap<_, Vec<Panel>> = IndexMap::new();
    for (partition, scenarios) in &results.curves {
        let is_split = scenarios.len() > 1 && each(scenarios).count() > MOST_PANELS;
        for (scenario, model, curves) in each(scenarios) {
            let (mut suffix, mut context) = (file_name(partition), format!("in {}", place(study, partition)));
            let (mut title, set) = (label(study, "model", model), label(study, "scenario", scenario));
            if is_split {
                suffix += &format!("-{}", file_name(scenario));
                context += &format!(", for “{set}”");
            } else if study.scenarios.len() > 1 && study.scenarios.contains_key(scenario) {
                title = if study.models.len() == 1 { set } else { format!("{title} · {set}") };
            }
            let slope = estimate(results, [partition, scenario, model, "slope"]);
            figures.entry((suffix, context)).or_default().push(Panel { title, model, slope, curves });
        }
    }
    figures
}

impl Exhibits<'_> {
    pub(super) fn curves(&mut self) {
        KINDS.iter().for_each(|kind| self.ranking(kind));
        let (mut calibration, mut confusion) = (Set::default(), Set::default());
        for ((suffix, context), panels) in panels(self.results) {
            calibration.figures.extend(self.calibration(&format!("calibration-{suffix}"), &context, &panels));
            confusion.figures.extend(self.confusion(&format!("confusion-{suffix}"), &context, &panels));
        }
        self.sets.extend([("calibration-plots".to_owned(), calibration), ("confusion-matrices".to_owned(), confusion)]);
        for (partition, scenarios) in &self.results.curves {
            for (scenario, model, curves) in each(scenarios) {
                let names = || json!({"partition": partition, "scenario": scenario, "model": model});
                let mut add = |table: &str, row| self.data.entry(table.to_owned()).or_default().push(row);
                for bin in &curves.calibration {
                    let counts = json!({"n": bin.n, "events": bin.events, "predicted": bin.predicted});
                    add("calibration-plots", row([names(), counts, json!(bin.observed)]));
                }
                if let Some(shares) = &curves.confusion {
                    add("confusion-matrices", row([names(), json!(shares)]));
                }
            }
        }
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
                        look: look(&results.study, model),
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

    fn calibration(&mut self, name: &str, context: &str, panels: &[Panel]) -> Option<String> {
        let (x_title, y_title) = ("Predicted risk".to_owned(), "Observed risk".to_owned());
        let mut plot = Plot { x_title, y_title, joined: true, marked: true, diagonal: true, ..Plot::default() };
        for Panel { title, model, slope, curves } in panels.iter().filter(|panel| !panel.curves.calibration.is_empty())
        {
            let points = curves.calibration.iter().map(|bin| Datum {
                x: bin.predicted,
                y: bin.observed.estimate,
                interval: bin.observed.lower.zip(bin.observed.upper),
            });
            let series = Series {
                label: "Slope".to_owned(),
                note: slope.clone(),
                look: look(&self.results.study, model),
                points: points.collect(),
            };
            plot.panels.insert(title.clone(), vec![series]);
        }
        let has_gaps = plot.panels.values().flatten().flat_map(|series| &series.points).any(|point| point.y.is_none());
        let gaps = if has_gaps { context::GAPS } else { "" };
        let caption = format!(
            "Calibration {context}. Each point is a group of participants with similar predicted risks, with a 95% \
             confidence interval for its observed risk. The diagonal is perfect calibration.{gaps}"
        );
        (!plot.panels.is_empty()).then(|| self.add(plot.figure(name, &caption)))
    }

    fn confusion(&mut self, name: &str, context: &str, panels: &[Panel]) -> Option<String> {
        let study = &self.results.study;
        let matrices = panels.iter().filter_map(|panel| Some((panel.title.clone(), panel.curves.confusion.as_ref()?)));
        let matrices: Vec<_> = matrices.collect();
        let weighted = if study.is_weighted() { "weighted " } else { "" };
        let caption = format!(
            "Classification at each model’s threshold {context}. Each cell is a {weighted}percentage of all participants."
        );
        let stated = matrices.iter().map(|(model, shares)| {
            let [found, missed, alarms, cleared] = [shares.true_positive, shares.false_negative, shares.false_positive, shares.true_negative].map(|share| Format::Percent(1).figure(share, study));
format!(" {model}: true positive {found}, false negative {missed}, false positive {alarms}, true negative {cleared}.")
        });
        let description = caption.clone() + &stated.collect::<String>();
        (!matrices.is_empty()).then(|| {
            self.add(Figure::new(name, caption, description, |width| cells::confusion(&matrices, study, width)))
        })
    }
}
