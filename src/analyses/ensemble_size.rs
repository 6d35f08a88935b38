//! How an ensemble's AUC grows with its members.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::shared::words::{self, when};
use super::shared::{Fields, SCENARIO, SOME_MODELS, entry_row, fitted_entries, folds, model_names, varying};
use super::{Analysis, Collect, Request};
use crate::engine::{self, Failure, Inputs, Ref, Task};
use crate::kernels::add_scaled;
use crate::lang::{Diagnostic, Study};
use crate::learn::Fitted;
use crate::results::{self, Axis, Chart, Heading, Mark, Row, View};
use crate::schema::{Call, Declaration, Fallback, Kind, Setting, Settings, Value};
use crate::stats::{self, Metric, Predictions, Undefined};
use crate::tasks::{Entry, Planner, Prepared, Recipe, Sample, Selection, Setup};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "ensemble_size",
        summary: "cross-validated AUC against the number of an ensemble's members",
        settings: &[
            SOME_MODELS,
            Setting::new("up_to", Kind::Whole(2, 1000), Fallback::Number(50.0), "the largest number of members"),
            folds::FOLDS,
            folds::REPEATS,
            SCENARIO,
        ],
    },
    tasks: &[engine::Kind::of::<Growth>()],
    blind: true,
    check: |settings, study| ensembles(settings, study).map(drop),
    plan,
};

/// One fit, and the held-out AUC of its first member, its first two, and so on.
#[derive(Serialize, Deserialize)]
struct Growth {
    rows: Prepared,
    learner: Ref<Call>,
    members: usize,
    held_out: Sample,
}

fn resized(ensemble: &Call, members: usize) -> Call {
    ensemble.with("members", Value::Number(members as f64))
}

impl Task for Growth {
    const KIND: &'static str = "ensemble growth";
    type Output = Vec<Result<f64, Undefined>>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        let learner = resized(&*inputs.get(self.learner)?, self.members);
        let (fit, held_out) =
            (self.rows.with(inputs, |lesson| Ok(lesson.fit(&learner)?))?, self.held_out.resolve(inputs)?);
        let x = fit.encoder.encode(held_out.view());
        let by_imputation: Option<Vec<_>> = fit.models.iter().map(|model| model.member_scores(&x)).collect();
        let by_imputation = by_imputation.ok_or_else(|| Failure::new("the model has no members"))?;
        // Totals rank the rows as means do.
        let mut totals = Predictions { values: vec![0.0; x.rows()], probabilities: false, flagged: None };
        let auc = |member: usize| {
            by_imputation.iter().for_each(|scores| add_scaled(&mut totals.values, 1.0, &scores[member]));
            stats::point(Metric::Auc, &held_out.subjects.outcome, &totals, &held_out.subjects.weight)
        };
        Ok((0..self.members).map(auc).collect())
    }
}

fn ensembles(settings: &Settings, study: &Study) -> Result<Vec<Entry>, Diagnostic> {
    let entries = fitted_entries(settings, study)?;
    let other = entries.iter().flat_map(|entry| entry.learners(study)).find(|(_, call)| call.name != "easy_ensemble");
    match other {
        Some((name, _)) => {
            Err(Diagnostic::error(None, format!("`{name}` is no `easy_ensemble`, so it has no members to count"))
                .hint("name only models that are declared as `easy_ensemble(…)`"))
        }
        None => Ok(entries),
    }
}

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let (base, members) = (planner.base, settings.whole("up_to"));
    let entries = ensembles(settings, base.study)?;
    let folds = folds::plan(planner, &entries, settings)?;
    let mut planned = Vec::new();
    for entry in &entries {
        let setup = Setup::new(base, &entry.scenario, &[]);
        let fold = |(training, held_out): &(Selection, Selection)| {
            planner.choose(&setup, training, entry).recipe.map(|recipe| {
                let (rows, held_out) = (planner.prepare(&setup, recipe, training), planner.sample(&setup, held_out));
                let candidates = recipe.candidates.iter().map(|candidate| resized(candidate, members)).collect();
                let grown = Recipe { label: format!("a growing {}", recipe.label), candidates, ..recipe.clone() };
                planner
                    .graph
                    .add(Growth { rows, learner: recipe.learner, members, held_out }, setup.fit_note(&grown, training))
            })
        };
        planned.push(folds.iter().map(fold).collect::<Vec<_>>());
    }
    let names = model_names(planner, &entries);
    let method = words::paragraph([
        format!("We studied the size of {} by {}.", words::entries(base.study, &entries), folds::words(settings))
            .as_str(),
        &format!(
            "In each fold one ensemble of {members} members was fitted, and the held-out participants were scored by its first \
             member, its first two, and so on. We give the mean and standard deviation of the AUC over the folds."
        ),
        when(words::has_best(&entries), words::BEST_IN_FOLDS),
    ]);
    Ok(Box::new(move |run| {
        let mut rows = Vec::new();
        for ((entry, name), by_fold) in entries.iter().zip(&names).zip(&planned) {
            let by_fold = by_fold.iter().map(|growth| run.get(*growth.get(run)?)).collect::<Result<Vec<_>, _>>()?;
            let row = entry_row("cv", entry, name, run)?;
            for member in 0..members {
                let aucs: Vec<_> = by_fold.iter().map(|aucs| aucs[member]).collect();
                rows.push(folds::summarised(row.clone().with("members", member + 1), &aucs));
            }
        }
        Ok(present(rows, members, method.clone()))
    }))
}

fn present(rows: Vec<Row>, members: usize, method: String) -> results::Analysis {
    let is_printed =
        |row: &&Row| [1, 2, 5, 10, 20, 50, 100, 200, 500, members].iter().any(|&size| row["members"] == size);
    let view = View {
        caption: "AUC by the number of members, as the mean (SD) over the folds".to_owned(),
        table: Some("main".to_owned()),
        section: varying(&rows, &["scenario"]),
        keys: vec![Heading::new("Members", "{members:count}")],
        across: Some("{model}".to_owned()),
        values: vec![folds::heading()],
        note: None,
    };
    let (x, y) = (Axis::new("members", "Members"), Axis::new("estimate", "Mean cross-validated AUC"));
    let mark = Mark::Lines { series: "{model}".to_owned(), x, y, diagonal: false, floor: None };
    let chart = Chart {
        caption: "AUC against the size of the ensemble".to_owned(),
        table: None,
        panel: view.section.clone(),
        mark,
    };
    results::Analysis {
        title: "Ensemble size".to_owned(),
        method,
        tables: IndexMap::from([("main".to_owned(), rows.iter().filter(is_printed).cloned().collect())]),
        views: vec![view],
        charts: vec![chart],
        rows,
        ..Default::default()
    }
}
