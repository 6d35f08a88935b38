//! The whole procedure, repeated in folds of the fit partition.

use indexmap::IndexMap;

use super::shared::words::{self, when};
use super::shared::{Fields, MODELS, SCENARIO, entry_row, fitted_entries, folds, metric_tables, model_names, varying};
use super::{Analysis, Collect, Request};
use crate::engine::Note;
use crate::lang::Diagnostic;
use crate::results::{self, Heading, Row, View};
use crate::schema::Declaration;
use crate::stats::Metric;
use crate::tasks::{Learning, Measure, Planner, Selection, Setup};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "cross_validation",
        summary: "repeated cross-validation of the whole procedure",
        settings: &[MODELS, folds::FOLDS, folds::REPEATS, SCENARIO],
    },
    tasks: &[],
    blind: true,
    check: |settings, study| fitted_entries(settings, study).map(drop),
    plan,
};

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let base = planner.base;
    let entries = fitted_entries(settings, base.study)?;
    let (folds, whole) = (folds::plan(planner, &entries, settings)?, Learning::whole(base));
    let mut planned = Vec::new();
    for entry in &entries {
        let setup = Setup::new(base, &entry.scenario, &[]);
        let measure = |(training, held_out): &(Selection, Selection)| {
            let predictions =
                planner.resample(&setup, &whole.on(training.clone()), entry, std::slice::from_ref(held_out))[0];
            let rows = planner.rows(base, held_out);
            let note = Note::new(format!("performance of {entry}{}", held_out.label));
            planner
                .graph
                .add(Measure { predictions, rows }, note.cost(held_out.size as f64 * 1e-6, whole.fit.size as u64 * 40))
        };
        planned.push(folds.iter().map(measure).collect::<Vec<_>>());
    }
    let names = model_names(planner, &entries);
    let method = words::paragraph([
        format!("We validated {} by {}.", words::entries(base.study, &entries), folds::words(settings)).as_str(),
        &words::repeated(base, "fold"),
        when(words::has_best(&entries), words::BEST_IN_FOLDS),
        "We give the mean and standard deviation of each metric over the folds. The folds share their training data, so that \
         deviation is not a standard error.",
    ]);
    Ok(Box::new(move |run| {
        let mut rows = Vec::new();
        for ((entry, name), measures) in entries.iter().zip(&names).zip(&planned) {
            let mut by_metric: IndexMap<Metric, Vec<_>> = IndexMap::new();
            for &measure in measures {
                run.get(measure)?.iter().for_each(|&(metric, value)| by_metric.entry(metric).or_default().push(value));
            }
            let row = entry_row("cv", entry, name, run)?;
            rows.extend(
                by_metric.iter().map(|(&metric, values)| folds::summarised(row.clone().metric(metric), values)),
            );
        }
        Ok(present(rows, method.clone()))
    }))
}

fn present(rows: Vec<Row>, method: String) -> results::Analysis {
    use Metric::*;
    let mut tables = metric_tables(&rows, &[Auc, Brier, Sensitivity, Specificity, Ppv, Accuracy]);
    tables.shift_remove("auc");
    let view = View {
        caption: "Performance, as the mean (SD) over the folds".to_owned(),
        table: Some("main".to_owned()),
        section: varying(&rows, &["scenario"]),
        keys: vec![Heading::new("Model", "{model}")],
        across: Some("{metric}".to_owned()),
        values: vec![folds::heading()],
        note: None,
    };
    results::Analysis {
        title: "Cross-validation".to_owned(),
        method,
        rows,
        tables,
        views: vec![view],
        ..Default::default()
    }
}
