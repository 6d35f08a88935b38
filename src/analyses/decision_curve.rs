//! Net benefit over a range of thresholds.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::shared::words::{self, when};
use super::shared::{Assessed, Fields, MODELS, SCENARIO, risk_entries, varying};
use super::{Analysis, Collect, Request};
use crate::engine::{self, Failure, Inputs, Note, Ref, Task};
use crate::lang::Diagnostic;
use crate::results::{self, Axis, Chart, Heading, Mark, Row, View};
use crate::schema::Fallback::Number;
use crate::schema::{Declaration, Kind, Setting, Settings};
use crate::stats::{self, NetBenefit, Predictions};
use crate::tasks::{Observed, Planner};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "decision_curve",
        summary: "net benefit over a range of thresholds",
        settings: &[
            MODELS,
            Setting::new("from", Kind::Between(0.0, 1.0), Number(0.01), "the lowest threshold"),
            Setting::new("to", Kind::Between(0.0, 1.0), Number(0.5), "the highest threshold"),
            SCENARIO,
        ],
    },
    tasks: &[engine::Kind::of::<Benefit>()],
    blind: false,
    check: |settings, study| risk_entries(settings, study).and_then(|_| Grid::new(settings)).map(drop),
    plan,
};

#[derive(Serialize, Deserialize)]
struct Benefit {
    predictions: Ref<Predictions>,
    observed: Ref<Observed>,
    thresholds: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct Point {
    benefit: NetBenefit,
    /// The cases and the other rows that the model flags, and how many of the latter were censored.
    flagged: [usize; 3],
}

impl Task for Benefit {
    const KIND: &'static str = "net benefit";
    type Output = Vec<Point>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        let (predictions, observed) = (inputs.get(self.predictions)?, inputs.get(self.observed)?);
        let point = |benefit: NetBenefit| {
            let mut flagged = [0; 3];
            for (row, &risk) in predictions.values.iter().enumerate() {
                let is_flagged = risk >= benefit.threshold;
                flagged[usize::from(!observed.outcome.is_event(row))] += usize::from(is_flagged);
                flagged[2] += usize::from(is_flagged && observed.outcome.is_censored(row));
            }
            Point { benefit, flagged }
        };
        let curve = stats::net_benefit(&observed.outcome, &predictions.values, &observed.weight, &self.thresholds);
        Ok(curve.into_iter().map(point).collect())
    }
}

/// Hundredths, or a finer power of ten for a narrow range.
#[derive(Clone, Copy)]
struct Grid {
    from: f64,
    to: f64,
    scale: f64,
}

impl Grid {
    fn new(settings: &Settings) -> Result<Self, Diagnostic> {
        let (from, to, mut scale) = (settings.number("from"), settings.number("to"), 100.0);
        if from >= to {
            let message = format!("the thresholds must rise, and `from` is {from} while `to` is {to}");
            return Err(Diagnostic::error(None, message).hint("write, for example, `from = 0.05, to = 0.4`"));
        }
        while (to - from) * scale < 9.5 && scale < 1e9 {
            scale *= 10.0;
        }
        Ok(Self { from, to, scale })
    }

    /// Both ends, and each `stride`th step between them. Dividing gives the very number that a study would type.
    fn thresholds(self, stride: u32) -> Vec<f64> {
        let steps = ((self.from * self.scale) as u32..=(self.to * self.scale) as u32).filter(|step| step % stride == 0);
        let inner =
            steps.map(|step| f64::from(step) / self.scale).filter(|&inner| self.from < inner && inner < self.to);
        [self.from].into_iter().chain(inner).chain([self.to]).collect()
    }
}

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let study = planner.base.study;
    let (entries, grid) = (risk_entries(settings, study)?, Grid::new(settings)?);
    let mut planned = Vec::new();
    for assessed in Assessed::all(planner, &entries) {
        let (predictions, observed) =
            (planner.predictions(&assessed.entry, assessed.reported), planner.observed(assessed.reported)?);
        let (thresholds, rows) = (grid.thresholds(1), assessed.reported.partition.rows.len());
        let note = Note::new(format!("net benefit of {assessed}"))
            .cost((rows * thresholds.len()) as f64 * 5e-9, rows as u64 * 64);
        planned.push((planner.graph.add(Benefit { predictions, observed, thresholds }, note), assessed));
    }
    let method = words::paragraph([
        format!(
            "We computed the net benefit of {} at risk thresholds from {} to {}, beside that of treating everyone and no one.",
            words::entries(study, &entries),
            grid.from,
            grid.to
        )
        .as_str(),
        "Net benefit is the share of true positives, less the share of false positives times the odds of the threshold.",
        when(study.is_weighted(), "The shares were weighted."),
        when(study.has_time(), "The risk among those flagged was their cumulative incidence at the horizon."),
        &words::origin(study, &entries),
    ]);
    Ok(Box::new(move |run| {
        let mut rows = Vec::new();
        let mut add = |row: Row, strategy: &str, curve: &[Point], of: fn(&Point) -> (_, [usize; 3])| {
            for point in curve {
                let (benefit, [cases, others, censored]) = of(point);
                let row = row.clone().with("strategy", strategy).with("threshold", point.benefit.threshold);
                let row = row.point(benefit).with("_flagged_cases", cases).with("_flagged_others", others);
                rows.push(row.with("_censored", censored));
            }
        };
        for partition in planned.chunks(entries.len()) {
            for (curve, assessed) in partition {
                let mut strategy = words::model(study, assessed.model.get(run)?);
                if !assessed.entry.is_given() && study.scenarios.len() > 1 {
                    strategy += &format!(" · {}", words::scenario(study, &assessed.entry.scenario));
                }
                add(assessed.row(run)?, &strategy, &run.get(*curve)?, |point| (point.benefit.model, point.flagged));
            }
            let (curve, assessed) = &partition[0];
            let row = assessed.row(run)?.with("scenario", ()).with("model", ());
            // Like treating no one, this is an end of the curve, and tells only the partition's own counts.
            add(row.clone(), "Treat all", &run.get(*curve)?, |point| (point.benefit.treat_all, [0; 3]));
            add(row, "Treat none", &run.get(*curve)?, |_| (Ok(0.0), [0; 3]));
        }
        Ok(present(rows, grid, method.clone()))
    }))
}

fn present(rows: Vec<Row>, grid: Grid, method: String) -> results::Analysis {
    let printed = grid.thresholds(5);
    let is_printed = |row: &&Row| printed.iter().any(|&threshold| row["threshold"] == threshold);
    let decimals = printed.iter().map(|threshold| threshold.to_string().len() - 2).fold(2, usize::max).min(9);
    let view = View {
        caption: "Net benefit at selected thresholds".to_owned(),
        table: Some("main".to_owned()),
        section: varying(&rows, &["partition"]),
        keys: vec![Heading::new("Threshold", &format!("{{threshold:{decimals}}}"))],
        across: Some("{strategy}".to_owned()),
        values: vec![Heading::new("", "{estimate:4}")],
        note: None,
    };
    // Treating everyone falls without limit, and would flatten the curves that matter.
    let highest = rows.iter().filter_map(|row| row["estimate"].as_f64()).fold(0.0, f64::max);
    let mark = Mark::Lines {
        series: "{strategy}".to_owned(),
        x: Axis::new("threshold", "Risk threshold"),
        y: Axis::new("estimate", "Net benefit"),
        diagonal: false,
        floor: (highest > 0.0).then_some(-highest / 4.0),
    };
    let caption = "Net benefit of acting on the predicted risk, of treating all and of treating none".to_owned();
    results::Analysis {
        title: "Decision curves".to_owned(),
        method,
        tables: IndexMap::from([("main".to_owned(), rows.iter().filter(is_printed).cloned().collect())]),
        charts: vec![Chart { caption, table: None, panel: view.section.clone(), mark }],
        views: vec![view],
        rows,
        ..Default::default()
    }
}
