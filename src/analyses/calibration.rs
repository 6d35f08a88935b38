//! Observed against predicted risk, before and after calibration.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::shared::words::{self, when};
use super::shared::{Assessed, Fields, MODELS, SCENARIO, apart, interval, risk_entries, varying};
use super::{Analysis, Collect, Request};
use crate::engine::{self, Failure, Inputs, Note, Ref, Run, Task};
use crate::lang::{Diagnostic, Study};
use crate::results::{self, Axis, Chart, Heading, Mark, Row, View};
use crate::schema::Fallback::{Logical, Number};
use crate::schema::{Declaration, Kind, Setting, Settings};
use crate::stats::calibration::{Smooth, equal_bins, fixed_bins, smooth};
use crate::stats::{Bin, Estimate, Metric, Predictions, Undefined};
use crate::tasks::{Chosen, Entry, Evaluation, Observed, Planner};
use crate::words::counted;

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "calibration",
        summary: "calibration in groups of risk and as a smooth curve",
        settings: &[
            MODELS,
            Setting::optional(
                "width",
                Kind::Within(0.001, 1.0),
                "the width of each group of risk, or else groups of equal size",
            ),
            Setting::new(
                "min_rows",
                Kind::Whole(1, 1_000_000),
                Number(10.0),
                "the fewest rows in a group that is shown",
            ),
            Setting::new(
                "raw",
                Kind::Logical,
                Logical(false),
                "whether to show a calibrated model's raw predictions too",
            ),
            SCENARIO,
        ],
    },
    tasks: &[engine::Kind::of::<Reliability>()],
    blind: false,
    check: |settings, study| risk_entries(settings, study).map(drop),
    plan,
};

#[derive(Serialize, Deserialize)]
struct Reliability {
    predictions: Ref<Predictions>,
    observed: Ref<Observed>,
    width: Option<f64>,
    min_rows: usize,
}

#[derive(Serialize, Deserialize)]
struct Curves {
    /// With their edges, where they have a fixed width.
    bins: Vec<(Option<[f64; 2]>, Bin)>,
    smooth: Result<Smooth, Undefined>,
}

impl Task for Reliability {
    const KIND: &'static str = "reliability";
    type Output = Curves;

    fn run(&self, inputs: &Inputs) -> Result<Curves, Failure> {
        let (predictions, observed) = (inputs.get(self.predictions)?, inputs.get(self.observed)?);
        let (Observed { outcome, weight, resampling }, risks) = (&*observed, &predictions.values);
        if !predictions.probabilities {
            return Ok(Curves { bins: Vec::new(), smooth: Err(Undefined::NotProbabilities) });
        }
        let bins = match self.width {
            Some(width) => (fixed_bins(outcome, risks, weight, resampling, width, self.min_rows).into_iter())
                .map(|(edges, bin)| (Some(edges), bin))
                .collect(),
            None => (equal_bins(outcome, risks, weight, resampling).into_iter())
                .filter(|bin| bin.n >= self.min_rows)
                .map(|bin| (None, bin))
                .collect(),
        };
        Ok(Curves { bins, smooth: smooth(outcome, risks, weight, resampling) })
    }
}

/// One model's predictions, as they are finally or before calibration.
struct Stage {
    evaluation: Ref<Evaluation>,
    curves: Ref<Curves>,
}

impl Stage {
    fn new<'a>(
        planner: &mut Planner<'a>,
        assessed: &Assessed<'a>,
        settings: &Settings,
        raw: bool,
    ) -> Result<Self, Diagnostic> {
        let Assessed { entry, reported, .. } = assessed;
        let predictions =
            if raw { planner.raw_predictions(entry, *reported) } else { planner.predictions(entry, *reported) };
        let (label, rows) = (format!("{}{entry}", when(raw, "raw ")), reported.partition.rows.len());
        let (observed, width) = (planner.observed(*reported)?, settings.optional_number("width"));
        let seconds = (rows * (reported.population.study.intervals.replicates + 1000)) as f64 * 1e-9;
        let note =
            Note::new(format!("calibration curves of {label} in {}", reported.name)).cost(seconds, rows as u64 * 200);
        let curves =
            planner.graph.add(Reliability { predictions, observed, width, min_rows: settings.whole("min_rows") }, note);
        Ok(Self { evaluation: planner.evaluation(&label, predictions, *reported)?, curves })
    }

    fn add_to(&self, tables: &mut Tables, row: &Row, run: &Run) -> Result<(), Failure> {
        let (evaluation, curves) = (run.get(self.evaluation)?, run.get(self.curves)?);
        for (edges, bin) in &curves.bins {
            let row = row.clone().with("from", edges.map(|edges| edges[0])).with("to", edges.map(|edges| edges[1]));
            tables.bins.push(row.bin(bin));
        }
        let has_time = evaluation.draws(Metric::CIndex).is_some();
        for metric in [if has_time { Metric::OeRatio } else { Metric::Citl }, Metric::Slope, Metric::Brier] {
            let estimate =
                evaluation.draws(metric).map_or(Estimate::from(Undefined::NotProbabilities), |draws| draws.summary());
            tables.summary.push(row.clone().metric(metric).estimate(estimate));
        }
        let error = curves.smooth.as_ref().map(|smooth| smooth.mean_error).map_err(|reason| *reason);
        tables.summary.push(row.clone().with("metric", "mean_error").point(error));
        let points = curves.smooth.iter().flat_map(|smooth| &smooth.points);
        tables
            .smooth
            .extend(points.map(|(risk, observed)| row.clone().with("predicted", *risk).estimate(observed.clone())));
        Ok(())
    }
}

#[derive(Default)]
struct Tables {
    bins: Vec<Row>,
    summary: Vec<Row>,
    smooth: Vec<Row>,
}

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let study = planner.base.study;
    let entries = risk_entries(settings, study)?;
    let mut planned = Vec::new();
    for assessed in Assessed::all(planner, &entries) {
        let is_calibrated = match planner.predictor(&assessed.entry) {
            Some((_, predictor)) => predictor.map(|predictor| predictor.finishing.sigmoid.is_some()),
            None => Chosen::only(false),
        };
        let has_raw = settings.logical("raw") && is_calibrated.options.contains(&true);
        let raw = has_raw.then(|| Stage::new(planner, &assessed, settings, true)).transpose()?;
        planned.push((raw, Stage::new(planner, &assessed, settings, false)?, is_calibrated, assessed));
    }
    let method = method(settings, study, &entries);
    Ok(Box::new(move |run| {
        let mut tables = Tables::default();
        for (raw, last, is_calibrated, assessed) in &planned {
            let (row, is_calibrated) = (assessed.row(run)?, *is_calibrated.get(run)?);
            if let Some(raw) = raw.as_ref().filter(|_| is_calibrated) {
                raw.add_to(&mut tables, &row.clone().with("stage", "raw"), run)?;
            }
            last.add_to(&mut tables, &row.with("stage", if is_calibrated { "calibrated" } else { "raw" }), run)?;
        }
        Ok(present(tables, method.clone()))
    }))
}

fn method(settings: &Settings, study: &Study, entries: &[Entry]) -> String {
    let groups = match settings.optional_number("width") {
        Some(width) => format!("groups of predicted risk {width} wide"),
        None => "up to ten groups of equal size".to_owned(),
    };
    let what = format!(
        "For {}, we compared observed with predicted risk in {groups}, leaving out any group with fewer than {}. \
         Intervals came from {}.",
        words::entries(study, entries),
        counted(settings.whole("min_rows"), "participant"),
        words::replicates(study),
    );
    words::paragraph([
        what.as_str(),
        &words::origin(study, entries),
        "The smooth curve is a logistic regression of the outcome on a restricted cubic spline of the logit of risk, with \
         a pointwise 95% band. The mean error is the mean distance between a participant's predicted risk and that curve.",
        when(study.has_time(), "Observed risk was taken at the horizon, allowing for censoring."),
        when(
            settings.logical("raw"),
            "A model that was calibrated is shown both before (raw) and after its calibration.",
        ),
    ])
}

fn present(Tables { bins, summary, smooth }: Tables, method: String) -> results::Analysis {
    let view = View {
        caption: "Measures of calibration, with 95% confidence intervals".to_owned(),
        table: Some("summary".to_owned()),
        section: varying(&summary, &["partition", "scenario"]),
        keys: vec![Heading::new("Model", "{model}"), Heading::new("Predictions", "{stage}")],
        across: Some("{metric}".to_owned()),
        values: vec![interval("", 3)],
        note: None,
    };
    let panel = apart(&summary);
    let (series, x, y) =
        ("{stage}".to_owned(), Axis::new("predicted", "Predicted risk"), Axis::new("estimate", "Observed risk"));
    let points = Mark::Points { series: series.clone(), x: x.clone(), y: y.clone(), diagonal: true };
    let lines = Mark::Lines { series, x, y, diagonal: true, floor: None };
    let charts = vec![
        Chart {
            caption: "Calibration in groups of predicted risk, with 95% confidence intervals".to_owned(),
            table: None,
            panel: panel.clone(),
            mark: points,
        },
        Chart {
            caption: "Smooth calibration curves, with pointwise 95% confidence bands".to_owned(),
            table: Some("smooth".to_owned()),
            panel,
            mark: lines,
        },
    ];
    let tables = IndexMap::from([("summary".to_owned(), summary), ("smooth".to_owned(), smooth)]);
    results::Analysis {
        title: "Calibration in detail".to_owned(),
        method,
        rows: bins,
        tables,
        views: vec![view],
        charts,
        ..Default::default()
    }
}
