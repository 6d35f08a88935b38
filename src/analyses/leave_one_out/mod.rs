//! Internal–external validation: each centre in turn tests the model that the others develop.

mod centres;
mod pooling;
mod present;

use indexmap::IndexMap;

use super::shared::domains::Domain;
use super::shared::words::{self, when};
use super::shared::{Fields, MODELS, SCENARIO, entry_row, fitted_entries, model_names};
use super::{Analysis, Collect, Request};
use crate::data::Role;
use crate::engine::Note;
use crate::kernels::every_row;
use crate::lang::Diagnostic;
use crate::schema::{Declaration, Fallback, Kind, Setting};
use crate::stats::Metric;
use crate::tasks::{Entry, Planner, Population, Setup};
use centres::{Centre, centres};
use pooling::{METRICS, Size, pool};
use present::present;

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
    tasks: &[],
    blind: true,
    check: |settings, study| fitted_entries(settings, study).map(drop),
    plan,
};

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
            return Err(Diagnostic::error(None, message)
                .hint(format!("remove it from the scenario `{}`, as by `- [{by}]` at its end", entry.scenario)));
        }
        let assess = |Centre { rows, learning, held_out, observed, .. }: &Centre| {
            let predictions = planner.resample(&setup, learning, entry, std::slice::from_ref(held_out))[0];
            let seconds = (rows.len() * base.study.intervals.replicates) as f64 * 5e-9;
            let note = Note::new(format!("performance of {entry}{} by {by}", held_out.label));
            let members = planner.graph.constant(format!("the rows{} by {by}", held_out.label), every_row(rows.len()));
            let task = Domain { predictions, observed: *observed, members };
            planner.graph.add(task, note.cost(seconds, rows.len() as u64 * 200))
        };
        planned.push(centres.iter().map(assess).collect::<Vec<_>>());
    }
    let (names, method) = (model_names(planner, &entries), method(base, &entries, &labels[by], centres.len()));
    Ok(Box::new(move |run| {
        let (mut rows, mut pooled) = (Vec::new(), Vec::new());
        for ((entry, name), assessed) in entries.iter().zip(&names).zip(&planned) {
            let start = entry_row("fit", entry, name, run)?.with("by", by);
            let mut by_metric: IndexMap<Metric, Vec<_>> = IndexMap::new();
            for (Centre { level, rows: members, .. }, &metrics) in centres.iter().zip(assessed) {
                let row = start.clone().with("level", level.as_str()).counts(base.cohort, members);
                let size = Size { rows: members.len(), events: base.cohort.outcome.events_in(members) };
                for (metric, draws) in run.get(metrics)?.iter() {
                    by_metric.entry(*metric).or_default().push((size, draws.summary()));
                    rows.push(row.clone().metric(*metric).estimate(draws.summary()));
                }
            }
            by_metric.retain(|metric, _| METRICS.contains(metric));
            pooled.extend(by_metric.iter().map(|(&metric, estimates)| pool(start.clone(), metric, estimates)));
        }
        Ok(present(rows, pooled, &labels[by], method.clone()))
    }))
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
        &pooling::words(),
    ])
}
