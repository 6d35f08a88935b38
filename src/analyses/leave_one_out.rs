//! Internal–external validation: each centre in turn tests the model that the others develop.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::shared::words::{self, when};
use super::shared::{
    Fields, Group, MODELS, SCENARIO, fitted_entries, folds, groups, interval, interval_chart, model_names, varying,
};
use super::subgroups::Metrics;
use super::{Analysis, Collect, Request};
use crate::data::Role;
use crate::engine::{self, Failure, Inputs, Note, Ref, Task};
use crate::lang::Diagnostic;
use crate::learn::folds::units;
use crate::results::{self, Chart, Heading, Row, View};
use crate::schema::{Declaration, Fallback, Kind, Setting};
use crate::stats::{self, Estimate, Metric, Predictions, Resampling, select};
use crate::tasks::{self, Entry, Learning, Observed, Planner, Population, Selection, Setup};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "leave_one_out",
        summary: "validation in each centre of the model that the other centres develop",
        settings: &[
            MODELS,
            Setting::new("by", Kind::Column, Fallback::Required, "the variable whose levels are the centres"),
            SCENARIO,
        ],
    },
    tasks: &[engine::Kind::of::<Assess>()],
    blind: true,
    check: |settings, study| fitted_entries(settings, study).map(drop),
    plan,
};

/// Those that are pooled. A small centre often has a sensitivity of one, and leaving it out would bias a pooled value.
const METRICS: [Metric; 7] =
    [Metric::Auc, Metric::CIndex, Metric::UnoC, Metric::Brier, Metric::Citl, Metric::Slope, Metric::OeRatio];

/// Every metric that applies, with its replicates.
#[derive(Serialize, Deserialize)]
struct Assess {
    predictions: Ref<Predictions>,
    observed: Ref<Observed>,
}

impl Task for Assess {
    const KIND: &'static str = "assess";
    type Output = Metrics;

    fn run(&self, inputs: &Inputs) -> Result<Metrics, Failure> {
        let (predictions, observed) = (inputs.get(self.predictions)?, inputs.get(self.observed)?);
        let metrics = stats::metrics_for(&observed.outcome, &predictions);
        let draws = stats::draws(&metrics, &observed.outcome, &predictions, &observed.weight, &observed.resampling);
        Ok(metrics.into_iter().zip(draws).collect())
    }
}

struct Centre {
    level: String,
    /// Of the cohort.
    rows: Vec<u32>,
    learning: Learning,
    held_out: Selection,
    observed: Ref<Observed>,
}

fn centres(planner: &mut Planner, by: &str) -> Result<Vec<Centre>, Diagnostic> {
    let (base, whole) = (planner.base, Learning::whole(planner.base));
    let [fit, calibration] =
        [Role::Fit, Role::Calibration].map(|role| base.partition(role).map_or(&[][..], |partition| &partition.rows));
    let mut found = groups(base, by, &[fit, calibration].concat())?;
    let mut group_of = vec![0; fit.len() + calibration.len()];
    (0..).zip(&found).for_each(|(group, found)| found.members.iter().for_each(|&row| group_of[row as usize] = group));
    found.iter_mut().for_each(|group| group.members.retain(|&row| (row as usize) < fit.len()));
    if found.iter().filter(|group| !group.members.is_empty()).count() < 2 {
        let message = format!("`{by}` makes only one group of the fit partition, so none would be left to learn from");
        return Err(Diagnostic::error(None, message).hint("name the centre, region or period of each row in `by`"));
    }
    let mut constant =
        |name: &str, part: &[u32]| planner.graph.constant(format!("the groups of {name} by {by}"), part.to_vec());
    let of_fit = constant("fit", &group_of[..fit.len()]);
    let of_calibration = whole.calibration.as_ref().map(|rows| (rows, constant("calibration", &group_of[fit.len()..])));
    let centre = |(group, Group { level, members }): (u32, Group)| {
        let rows = select(fit, &members);
        let rest = fit.iter().zip(&group_of).filter(|(_, own)| **own != group).map(|(&row, _)| row);
        let rest = tasks::subjects(base.cohort, &rest.collect::<Vec<_>>());
        if rest.outcome.short_follow_up(&rest.weight).is_some() {
            let message = format!(
                "only the group \"{level}\" of `{by}` is followed to the horizon, so the others cannot learn the risk there"
            );
            return Err(Diagnostic::error(None, message).hint("shorten `horizon`, or remove the analysis"));
        }
        let (others, held_out) = whole.fit.apart(of_fit, group);
        let calibration = of_calibration.map(|(rows, groups)| rows.apart(groups, group).0);
        let label = format!("the outcomes and intervals of group {} by {by}", group + 1);
        let observed = planner.graph.constant(label, observed(base, &rows)?);
        Ok(Centre { level, rows, learning: Learning { fit: others, calibration }, held_out, observed })
    };
    (0..).zip(found).filter(|(_, group)| !group.members.is_empty()).map(centre).collect()
}

/// A centre that is one cluster of the design has no variance in it, so its own participants are resampled.
fn observed(Population { study, cohort, .. }: Population, rows: &[u32]) -> Result<Observed, Diagnostic> {
    let (subjects, mut resampling) = (tasks::subjects(cohort, rows), tasks::design_resampling(study, cohort, rows)?);
    if resampling.cluster.iter().all(|&cluster| cluster == resampling.cluster[0]) {
        let (cluster, count) = units(&subjects);
        resampling = Resampling { cluster, strata: vec![count as u32], rao_wu: false, ..resampling };
    }
    Ok(Observed { outcome: subjects.outcome, weight: subjects.weight, resampling })
}

fn plan<'a>(
    Request { settings, labels, .. }: Request<'a>,
    planner: &mut Planner<'a>,
) -> Result<Collect<'a>, Diagnostic> {
    let (base, by) = (planner.base, settings.text("by"));
    let (entries, centres) = (fitted_entries(settings, base.study)?, centres(planner, by)?);
    planner.allow(&entries, centres.len())?;
    let mut planned = Vec::new();
    for entry in &entries {
        let setup = Setup::new(base, &entry.scenario, &[]);
        if setup.predictors.iter().any(|name| name == by) && base.cohort.columns[by].levels().is_some() {
            let message = format!("`{by}` is a predictor, so a model knows nothing of the level that is left out");
            return Err(
                Diagnostic::error(None, message).hint(format!("remove it from the scenario `{}`", entry.scenario))
            );
        }
        let assess = |Centre { rows, learning, held_out, observed, .. }: &Centre| {
            let predictions = planner.resample(&setup, learning, entry, std::slice::from_ref(held_out))[0];
            let seconds = (rows.len() * base.study.intervals.replicates) as f64 * 5e-9;
            let note = Note::new(format!("performance of {entry}{} by {by}", held_out.label));
            planner.graph.add(Assess { predictions, observed: *observed }, note.cost(seconds, rows.len() as u64 * 200))
        };
        planned.push(centres.iter().map(assess).collect::<Vec<_>>());
    }
    let (names, method) = (model_names(planner, &entries), method(base, &entries, &labels[by], centres.len()));
    Ok(Box::new(move |run| {
        let (mut rows, mut pooled) = (Vec::new(), Vec::new());
        for ((entry, name), assessed) in entries.iter().zip(&names).zip(&planned) {
            let start = folds::row(entry, name, run)?.with("by", by);
            let mut by_metric: IndexMap<Metric, Vec<Estimate>> = IndexMap::new();
            for (Centre { level, rows: members, .. }, &metrics) in centres.iter().zip(assessed) {
                let row = start.clone().with("level", level.as_str()).with("n", members.len());
                let row = row.with("events", base.cohort.outcome.events(members));
                for (metric, draws) in run.get(metrics)?.iter() {
                    by_metric.entry(*metric).or_default().push(draws.summary());
                    rows.push(row.clone().metric(*metric).estimate(draws.summary()));
                }
            }
            by_metric.retain(|metric, _| METRICS.contains(metric));
            pooled.extend(by_metric.iter().map(|(&metric, estimates)| pool(start.clone(), metric, estimates)));
        }
        Ok(present(rows, pooled, &labels[by], method.clone()))
    }))
}

fn pool(row: Row, metric: Metric, estimates: &[Estimate]) -> Row {
    let (used, pooled) = stats::pool_metric(metric, estimates);
    let gaps = (used < estimates.len()).then(|| {
        format!("{} of {} groups have no interval, and are left out", estimates.len() - used, estimates.len())
    });
    let mean = pooled.as_ref().map_or_else(|&reason| reason.into(), |pooled| pooled.mean.clone());
    let pooled = pooled.ok();
    (row.metric(metric).estimate(Estimate { reason: gaps.or(mean.reason.clone()), ..mean }).with("groups", used))
        .with("prediction_lower", pooled.as_ref().map(|pooled| pooled.prediction[0]))
        .with("prediction_upper", pooled.as_ref().map(|pooled| pooled.prediction[1]))
        .with("tau_squared", pooled.as_ref().map(|pooled| pooled.tau_squared))
        .with("i_squared", pooled.as_ref().map(|pooled| pooled.i_squared))
}

fn method(base: Population, entries: &[Entry], label: &str, centres: usize) -> String {
    let what = format!(
        "We validated {} by leaving out in turn each of the {centres} groups of the training set by “{label}”, \
         developing the model on the others and testing it on that group.",
        words::entries(base.study, entries)
    );
    words::paragraph([
        what.as_str(),
        &words::repeated(base, "turn"),
        when(base.partition(Role::Calibration).is_some(), "The group's part of the calibration set was left out too."),
        when(base.cohort.person.is_some(), "A participant with any record in the group gave none to its model."),
        when(words::has_best(entries), "The best model was chosen afresh in each turn."),
        &format!("Each group's standard errors came from {}.", words::replicates(base.study)),
        when(base.study.intervals.rao_wu, "In a group that is a single cluster, participants were resampled."),
        "We pooled the groups by random-effects meta-analysis, with restricted maximum likelihood and Hartung–Knapp \
         intervals. Measures between 0 and 1 were pooled as logits, and the O:E ratio as its logarithm. The 95% \
         prediction interval is for the true performance in a new group.",
    ])
}

/// One metric's groups, each model's followed by its pooled value and its prediction interval.
fn forest(rows: &[Row], pooled: &[Row], metric: Metric) -> Vec<Row> {
    let mut lines = Vec::new();
    for summary in pooled.iter().filter(|row| row["metric"] == metric.name()) {
        let is_own = |row: &&Row| ["scenario", "model", "metric"].iter().all(|&field| row[field] == summary[field]);
        lines.extend(rows.iter().filter(is_own).cloned());
        lines.push(summary.clone().with("level", "Pooled").with("summary", true));
        let [lower, upper] = ["prediction_lower", "prediction_upper"].map(|field| summary[field].clone());
        lines.push(summary.clone().with("level", "Prediction interval").with("lower", lower).with("upper", upper));
    }
    lines
}

fn present(rows: Vec<Row>, pooled: Vec<Row>, label: &str, method: String) -> results::Analysis {
    let section = varying(&rows, &["scenario", "model"]);
    let shown = [(Metric::Auc, None), (Metric::Slope, Some(1.0)), (Metric::OeRatio, Some(1.0))];
    let names: IndexSet<&str> = shown.iter().map(|(metric, _)| metric.name()).collect();
    let main = rows.iter().filter(|row| row["metric"].as_str().is_some_and(|name| names.contains(name)));
    let mut tables = IndexMap::from([("main".to_owned(), main.cloned().collect())]);
    let chart = |(metric, reference): (Metric, _)| {
        tables.insert(metric.name().to_owned(), forest(&rows, &pooled, metric));
        let caption = format!(
            "{} in each group by “{label}” when it was left out, with 95% confidence intervals",
            metric.label()
        );
        let chart = interval_chart(&caption, "{level}", metric.label(), reference);
        Chart { table: Some(metric.name().to_owned()), panel: section.clone(), ..chart }
    };
    let charts = shown.map(chart).to_vec();
    tables.insert("pooled".to_owned(), pooled);
    let views = vec![
        View {
            caption: format!("Performance pooled over the groups by “{label}”"),
            table: Some("pooled".to_owned()),
            section: section.clone(),
            keys: vec![Heading::new("Metric", "{metric}")],
            values: vec![
                interval("Pooled (95% CI)", 3),
                Heading::new("95% prediction interval", "{prediction_lower:3} to {prediction_upper:3}").or("–"),
                Heading::new("I²", "{i_squared:%0}"),
                Heading::new("Groups", "{groups}"),
            ],
            ..View::default()
        },
        View {
            caption: "Performance in each group when it was left out, with 95% confidence intervals".to_owned(),
            table: Some("main".to_owned()),
            section,
            keys: vec![
                Heading::new(label, "{level}"),
                Heading::new("Participants", "{n:count}"),
                Heading::new("Events", "{events:count}"),
            ],
            across: Some("{metric}".to_owned()),
            values: vec![interval("", 3)],
            note: None,
        },
    ];
    let title = "Internal–external validation".to_owned();
    results::Analysis { title, method, rows, tables, views, charts, ..Default::default() }
}
