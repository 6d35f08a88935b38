//! A finished model's intercept and slope, updated to the rows on which it is tested.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::shared::folds::foldable;
use super::shared::words::{self, when};
use super::shared::{Assessed, Fields, MODELS, SCENARIO, apart, entries, interval, risk_entries, without_risk};
use super::{Analysis, Collect, Request};
use crate::engine::{self, Failure, Inputs, Note, Ref, Task};
use crate::kernels::Seed;
use crate::lang::{Diagnostic, ModelKind, Study};
use crate::learn::folds;
use crate::results::{self, Axis, Chart, Heading, Mark, Row, View};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings};
use crate::stats::calibration::equal_bins;
use crate::stats::{self, Bin, Draws, Metric, Predictions, Undefined, Update};
use crate::tasks::{Entry, Observed, Planner, Reported};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "recalibration",
        summary: "a model's intercept and slope updated to new rows, with cross-validated performance",
        settings: &[
            MODELS,
            Setting::new(
                "folds",
                Kind::Whole(2, 100),
                Fallback::Number(10.0),
                "the number of folds that validate the update",
            ),
            SCENARIO,
        ],
    },
    tasks: &[engine::Kind::of::<Recalibrate>()],
    blind: false,
    check: |settings, study| suited(settings, study).map(drop),
    plan,
};

const METRICS: [Metric; 5] = [Metric::Auc, Metric::Brier, Metric::Citl, Metric::Slope, Metric::OeRatio];

/// Each update's name, and whether it frees the slope.
const UPDATES: [(&str, Option<bool>); 3] =
    [("none", None), ("intercept", Some(false)), ("intercept and slope", Some(true))];

/// It learns from a partition that may be a test, so it gives figures and no predictor.
#[derive(Serialize, Deserialize)]
struct Recalibrate {
    predictions: Ref<Predictions>,
    observed: Ref<Observed>,
    fold_of: Ref<Vec<u32>>,
    /// `None` leaves the risks as they are.
    free_slope: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct Recalibrated {
    /// The intercept and slope from all the rows.
    line: Result<[f64; 2], Undefined>,
    metrics: Vec<(Metric, Draws)>,
    bins: Vec<Bin>,
}

impl Task for Recalibrate {
    const KIND: &'static str = "recalibrate";
    type Output = Recalibrated;

    fn run(&self, inputs: &Inputs) -> Result<Recalibrated, Failure> {
        let (given, observed) = (inputs.get(self.predictions)?, inputs.get(self.observed)?);
        let Observed { outcome, weight, resampling } = &*observed;
        let (line, risks) = match self.free_slope {
            None => (Ok([0.0, 1.0]), Ok(Predictions::clone(&given))),
            Some(free_slope) => {
                let fit = |weight: &[f64]| Update::fit(outcome, &given, weight, free_slope);
                let line = fit(weight).map(|update| [update.intercept, update.slope]);
                (line, out_of_fold(&given, weight, &inputs.get(self.fold_of)?, fit))
            }
        };
        let mut metrics = stats::metrics_for(outcome, &given);
        metrics.retain(|metric| METRICS.contains(metric));
        let (draws, bins) = match risks {
            Ok(risks) => (
                stats::draws(&metrics, outcome, &risks, weight, resampling),
                equal_bins(outcome, &risks.values, weight, resampling),
            ),
            Err(reason) => (vec![Draws::from(reason); metrics.len()], Vec::new()),
        };
        Ok(Recalibrated { line, metrics: metrics.into_iter().zip(draws).collect(), bins })
    }
}

/// Each row's risk under the update that the other folds give.
fn out_of_fold(
    given: &Predictions,
    weight: &[f64],
    fold_of: &[u32],
    fit: impl Fn(&[f64]) -> Result<Update, Undefined>,
) -> Result<Predictions, Undefined> {
    let without = |fold| {
        fit(&weight.iter().zip(fold_of).map(|(weight, &own)| weight * f64::from(own != fold)).collect::<Vec<_>>())
    };
    let updates = (0..=fold_of.iter().copied().max().unwrap_or(0)).map(without).collect::<Result<Vec<_>, _>>()?;
    let values = given.values.iter().zip(fold_of).map(|(&risk, &fold)| updates[fold as usize].apply(risk)).collect();
    Ok(Predictions { values, probabilities: true, flagged: None })
}

/// A model that is fitted here has new rows only in a test partition.
fn suited(settings: &Settings, study: &Study) -> Result<Vec<Entry>, Diagnostic> {
    const FITTED: &str = "is fitted to these very rows, and its calibration belongs in `procedure`";
    if study.is_tested() {
        return risk_entries(settings, study);
    }
    let entries = entries(settings, study, |kind| match kind {
        ModelKind::Learner(_) => Some(FITTED),
        given => without_risk(given),
    })?;
    if words::has_best(&entries) {
        return Err(Diagnostic::error(None, format!("the best model {FITTED}")).hint("leave it out of this analysis"));
    }
    Ok(entries)
}

fn plan_folds(planner: &mut Planner, reported: Reported, count: usize) -> Result<Ref<Vec<u32>>, Diagnostic> {
    let subjects = foldable(reported.population.cohort, reported.partition, reported.name, count)?;
    let fold_of = folds::folds(&subjects, count, Seed(reported.population.study.seed).derive("recalibration", 0));
    Ok(planner.graph.constant(format!("the {count} recalibration folds of {}", reported.name), fold_of))
}

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let (study, count) = (planner.base.study, settings.whole("folds"));
    let entries = suited(settings, study)?;
    let mut planned = Vec::new();
    for assessed in Assessed::all(planner, &entries) {
        let (reported, size) = (assessed.reported, assessed.reported.partition.rows.len());
        let (predictions, observed) = (planner.predictions(&assessed.entry, reported), planner.observed(reported)?);
        let fold_of = plan_folds(planner, reported, count)?;
        let seconds = (size * (count * 200 + study.intervals.replicates)) as f64 * 5e-9;
        let updates = UPDATES.map(|(name, free_slope)| {
            let note = Note::new(format!("recalibration ({name}) of {assessed}")).cost(seconds, size as u64 * 200);
            planner.graph.add(Recalibrate { predictions, observed, fold_of, free_slope }, note)
        });
        planned.push((assessed, updates));
    }
    let method = method(study, &entries, count);
    Ok(Box::new(move |run| {
        let [mut rows, mut lines, mut bins] = [const { Vec::new() }; 3];
        for (assessed, updates) in &planned {
            let before = run.get(updates[0])?;
            for ((name, free_slope), &update) in UPDATES.iter().zip(updates) {
                let (row, after) = (assessed.row(run)?.with("update", *name), run.get(update)?);
                for ((metric, draws), (_, before)) in after.metrics.iter().zip(&before.metrics) {
                    let change = free_slope.map(|_| draws.minus(before).summary()).unwrap_or_default();
                    let row = row.clone().metric(*metric).estimate(draws.summary()).with("change", change.estimate);
                    rows.push(row.with("change_lower", change.lower).with("change_upper", change.upper));
                }
                bins.extend(after.bins.iter().map(|bin| row.clone().bin(bin)));
                let line = after.line.ok();
                let row = row.with("intercept", line.map(|line| line[0])).with("slope", line.map(|line| line[1]));
                lines.push(row.with("reason", after.line.err().map(|reason| reason.to_string())));
            }
        }
        Ok(present(rows, lines, bins, study, method.clone()))
    }))
}

fn scale(study: &Study) -> &'static str {
    if study.has_time() { "complementary log-log" } else { "logit" }
}

fn method(study: &Study, entries: &[Entry], folds: usize) -> String {
    let what = format!(
        "We recalibrated {} to the data on which it was evaluated, by a straight line in the {} of risk: first its \
         intercept alone, and then its intercept and slope.",
        words::entries(study, entries),
        scale(study)
    );
    let validation = format!(
        "The coefficients come from all those data. Performance after an update comes from {folds}-fold \
         cross-validation, so that no participant's outcome took part in their own update. Intervals came from {}, and take the \
         updates as fixed.",
        words::replicates(study)
    );
    words::paragraph([
        what.as_str(),
        when(
            study.has_time(),
            "The slope was the calibration slope, and the intercept made the mean risk equal the observed cumulative \
             incidence at the horizon.",
        ),
        &validation,
        "The folds come from one population, so they show what an update gains there, and are no external validation of it.",
    ])
}

fn present(rows: Vec<Row>, lines: Vec<Row>, bins: Vec<Row>, study: &Study, method: String) -> results::Analysis {
    let view = View { section: apart(&rows), keys: vec![Heading::new("Update", "{update}")], ..View::default() };
    let views = vec![
        View {
            caption: "Performance before and, by cross-validation, after recalibration, with 95% confidence intervals"
                .to_owned(),
            across: Some("{metric}".to_owned()),
            values: vec![interval("", 3)],
            ..view.clone()
        },
        View {
            caption: "The recalibration lines".to_owned(),
            table: Some("lines".to_owned()),
            values: vec![Heading::new("Intercept", "{intercept:4}"), Heading::new("Slope", "{slope:4}")],
            note: Some(format!(
                "The {} of the new risk is the intercept plus the slope times that of the old.",
                scale(study)
            )),
            ..view
        },
    ];
    let (x, y) = (Axis::new("predicted", "Predicted risk"), Axis::new("estimate", "Observed risk"));
    let charts = vec![Chart {
        caption: "Calibration before and after each update, in groups of risk, with 95% confidence intervals"
            .to_owned(),
        table: Some("groups".to_owned()),
        panel: Some(apart(&rows).map_or("Update: {update}".to_owned(), |model| format!("{model}: {{update}}"))),
        mark: Mark::Points { series: "{model}".to_owned(), x, y, diagonal: true },
    }];
    let tables = IndexMap::from([("lines".to_owned(), lines), ("groups".to_owned(), bins)]);
    results::Analysis { title: "Recalibration".to_owned(), method, rows, tables, views, charts, ..Default::default() }
}
