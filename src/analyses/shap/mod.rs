//! What each predictor adds to a model's predictions.

mod explain;

use indexmap::IndexMap;

use super::shared::words::{self, when};
use super::shared::{Assessed, Fields, MODELS, SCENARIO, apart, entries};
use super::{Analysis, Collect, Request};
use crate::data::{Cohort, Column, Role};
use crate::engine::{self, Failure, Note, Ref, Run};
use crate::kernels::Seed;
use crate::lang::{Diagnostic, ModelKind, Study};
use crate::results::{self, Axis, Chart, Heading, Mark, Row, View};
use crate::schema::Fallback::Number;
use crate::schema::{Declaration, Kind, Setting, Settings};
use crate::stats::shap::Attribution;
use crate::tasks::{self, Entry, Planner};
use crate::words::counted;
use explain::Explain;

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "shap",
        summary: "permutation SHAP values of the predictors",
        settings: &[
            MODELS,
            Setting::new(
                "background",
                Kind::Whole(1, 10_000),
                Number(50.0),
                "the number of rows that stand in for unknown predictors",
            ),
            Setting::new("explain", Kind::Whole(1, 10_000), Number(100.0), "the most rows to explain"),
            Setting::new(
                "permutations",
                Kind::Whole(1, 200),
                Number(5.0),
                "the number of orders of the predictors for each row",
            ),
            SCENARIO,
        ],
    },
    tasks: &[engine::Kind::of::<Explain>()],
    blind: false,
    check: |settings, study| explained(settings, study).map(drop),
    plan,
};

/// For one model in one partition.
const MOST_PREDICTIONS: usize = 1_000_000_000;

fn explained(settings: &Settings, study: &Study) -> Result<Vec<Entry>, Diagnostic> {
    entries(settings, study, |kind| {
        matches!(kind, ModelKind::Risk(_) | ModelKind::Score(_))
            .then_some("is given as a value for each row, so it has no predictors to vary")
    })
}

struct Explanation<'a> {
    assessed: Assessed<'a>,
    predictors: Vec<String>,
    /// Of the cohort.
    rows: Vec<u32>,
    attributions: Ref<Vec<Attribution>>,
}

impl<'a> Explanation<'a> {
    fn new(planner: &mut Planner<'a>, assessed: Assessed<'a>, settings: &Settings) -> Result<Self, Diagnostic> {
        let (base, partition) = (planner.base, assessed.reported.partition);
        let (setup, predictor) = planner.predictor(&assessed.entry).expect("a fitted or saved model has a predictor");
        let (seed, permutations) = (Seed(base.study.seed).derive("shap", 0), settings.whole("permutations"));
        let source = base.partition(Role::Fit).unwrap_or(partition);
        let background = explain::by_weight(
            &source.rows,
            &base.cohort.weight,
            settings.whole("background"),
            seed.derive("background", 0),
        );
        let rows = explain::uniformly(&partition.rows, settings.whole("explain"), seed.derive("explained", 0));
        let predictions = [background.len(), 2 * permutations, setup.predictors.len()]
            .into_iter()
            .fold(rows.len(), usize::saturating_mul);
        if background.is_empty() {
            let message = format!("no row of `{}` has a positive weight, so there is no background", source.name);
            return Err(Diagnostic::error(None, message).hint("check the `weight` in `survey`"));
        } else if predictions > MOST_PREDICTIONS {
            let message = format!(
                "explaining {} takes {predictions} predictions, and the limit is {MOST_PREDICTIONS}",
                assessed.entry
            );
            return Err(Diagnostic::error(None, message).hint("lower `background`, `explain` or `permutations`"));
        }
        let frame = tasks::frame(base.cohort, &setup.predictors, &[&background[..], &rows].concat());
        let frame =
            planner.graph.constant(format!("the rows that explain {} in {}", setup.label, partition.name), frame);
        let note = Note::new(format!("SHAP values of {assessed}")).cost(setup.cells(predictions) * 1e-7, 64 << 20);
        let attributions =
            planner.graph.add(Explain { predictor, frame, background: background.len(), permutations, seed }, note);
        Ok(Self { assessed, predictors: setup.predictors, rows, attributions })
    }

    /// Adds its mean absolute values, the largest first, and each row's own, which stay private.
    fn add_to(
        &self,
        analysis: &mut results::Analysis,
        labels: &IndexMap<String, String>,
        run: &Run,
    ) -> Result<(), Failure> {
        let (population, attributions) = (self.assessed.reported.population, run.get(self.attributions)?);
        let start = self.assessed.row(run)?.with("partition", self.assessed.reported.partition.name.as_str());
        let size = |feature: usize| {
            attributions.iter().map(|one| one.values[feature].abs()).sum::<f64>() / self.rows.len() as f64
        };
        let mut ranked: Vec<(usize, f64)> =
            (0..self.predictors.len()).map(|feature| (feature, size(feature))).collect();
        ranked.sort_by(|left, right| right.1.total_cmp(&left.1));
        let mut values = Vec::new();
        for (feature, size) in ranked {
            let name = &self.predictors[feature];
            let row = start.clone().with("variable", name.as_str()).with("label", labels[name].as_str());
            values.push(self.values(population.cohort, feature, &row, &attributions));
            analysis.rows.push(row.with("n", self.rows.len()).with("estimate", size));
        }
        let highest = (0..self.rows.len())
            .max_by(|&left, &right| attributions[left].prediction.total_cmp(&attributions[right].prediction));
        if let Some(highest) = highest.filter(|_| analysis.tables.is_empty()) {
            let mut steps: Vec<Row> = values.iter().map(|rows| rows[highest].clone()).collect();
            let size = |row: &Row| row["estimate"].as_f64().unwrap_or(0.0).abs();
            steps.sort_by(|left, right| size(right).total_cmp(&size(left)));
            analysis.tables.insert("waterfall".to_owned(), steps);
        }
        analysis.tables.entry("values".to_owned()).or_default().extend(values.into_iter().flatten());
        Ok(())
    }

    /// One predictor's value and SHAP value in each explained row.
    fn values(&self, cohort: &Cohort, feature: usize, start: &Row, attributions: &[Attribution]) -> Vec<Row> {
        let column = cohort.columns[&self.predictors[feature]].select(&self.rows);
        let (ranks, count) = column.groups();
        let row = |(position, attribution): (usize, &Attribution)| {
            let is_ordered = column.levels().is_none() && !column.is_missing(position) && count > 1;
            let value = match &column {
                Column::Number(values) if values[position].abs() >= 1.0 => {
                    Some(((values[position] * 100.0).round() / 100.0).to_string())
                }
                Column::Number(values) if values[position].abs() >= 0.001 => Some(format!("{:.4}", values[position])),
                _ => column.text(position),
            };
            (start.clone().with("row", cohort.source_rows[self.rows[position] as usize] + 1))
                .with("value", value.unwrap_or_else(|| "missing".to_owned()))
                .with("shade", is_ordered.then(|| f64::from(ranks[position]) / (count - 1) as f64))
                .with("estimate", attribution.values[feature])
                .with("base", attribution.base)
                .with("prediction", attribution.prediction)
        };
        attributions.iter().enumerate().map(row).collect()
    }
}

fn plan<'a>(
    Request { settings, labels, .. }: Request<'a>,
    planner: &mut Planner<'a>,
) -> Result<Collect<'a>, Diagnostic> {
    let entries = explained(settings, planner.base.study)?;
    let planned =
        Assessed::all(planner, &entries).into_iter().map(|assessed| Explanation::new(planner, assessed, settings));
    let planned = planned.collect::<Result<Vec<_>, _>>()?;
    let method = method(settings, planner, &entries);
    Ok(Box::new(move |run| {
        let mut analysis = results::Analysis {
            title: "Contribution of each predictor".to_owned(),
            method: method.clone(),
            ..Default::default()
        };
        planned.iter().try_for_each(|explanation| explanation.add_to(&mut analysis, labels, run))?;
        Ok(present(analysis))
    }))
}

fn method(settings: &Settings, planner: &Planner, entries: &[Entry]) -> String {
    let study = planner.base.study;
    let explained =
        if study.is_tested() { "the test data" } else { "the training set, since the study has no test set" };
    let source = if planner.base.partition(Role::Fit).is_some() { "the training set" } else { "the same data" };
    let what = format!(
        "We explained the final predicted risks of {}, after any imputation and calibration, by permutation SHAP on the \
         original predictors. Up to {} were drawn with equal chance from {explained}. The background was {} drawn from \
         {source}{}. For each participant, {} of the predictors {} traversed forwards and backwards.",
        words::entries(study, entries),
        counted(settings.whole("explain"), "participant"),
        counted(settings.whole("background"), "participant"),
        when(study.is_weighted(), " by weight"),
        counted(settings.whole("permutations"), "random order"),
        if settings.whole("permutations") == 1 { "was" } else { "were" },
    );
    words::paragraph([
        what.as_str(),
        "A participant's values add up to their predicted risk minus the mean risk of the background. They describe the model, \
         and are not causal effects.",
    ])
}

fn present(mut analysis: results::Analysis) -> results::Analysis {
    let (panel, label) = (apart(&analysis.rows), "{label}".to_owned());
    let caption = "Mean absolute SHAP values, on the scale of risk";
    analysis.views.push(View {
        caption: caption.to_owned(),
        section: panel.clone(),
        keys: vec![Heading::new("Predictor", &label)],
        values: vec![Heading::new("Mean absolute SHAP value", "{estimate:4}")],
        ..View::default()
    });
    let mut draw = |caption: &str, table: Option<&str>, panel: &Option<String>, mark| {
        analysis.charts.push(Chart {
            caption: caption.to_owned(),
            table: table.map(str::to_owned),
            panel: panel.clone(),
            mark,
        });
    };
    draw(
        caption,
        None,
        &panel,
        Mark::Bars { label: label.clone(), x: Axis::new("estimate", "Mean absolute SHAP value") },
    );
    if let Some(start) = analysis.tables.get("waterfall").and_then(|steps| steps[0]["base"].as_f64()) {
        let (x, shade) = (
            Axis::new("estimate", "SHAP value (change in predicted risk)"),
            Axis::new("shade", "Rank of the predictor's value"),
        );
        draw(
            "SHAP values, with one point for each explained participant and predictor",
            Some("values"),
            &panel,
            Mark::Beeswarm { label, x, shade },
        );
        let mark = Mark::Waterfall {
            label: "{label} = {value}".to_owned(),
            x: Axis::new("estimate", "Predicted risk"),
            start,
        };
        draw(
            "SHAP values of the explained participant with the highest predicted risk, added up from the background's mean risk",
            Some("waterfall"),
            &panel,
            mark,
        );
    }
    analysis
}
