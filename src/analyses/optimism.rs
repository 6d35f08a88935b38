//! Performance on the model's own rows, less the optimism that the bootstrap finds in it.

use serde::{Deserialize, Serialize};

use super::shared::{
    Fields, MODELS, SCENARIO, Spread, apart, bootstrap, entry_row, fitted_entries, model_names, words,
};
use super::{Analysis, Collect, Request};
use crate::engine::{self, Failure, Inputs, Note, Ref, Task};
use crate::kernels::{every_row, select};
use crate::lang::{Diagnostic, Study};
use crate::learn::{folds, learners};
use crate::results::{self, Heading, Row, View};
use crate::schema::{Call, Declaration, Settings};
use crate::stats::{self, Metric, Predictions, Undefined};
use crate::tasks::{Measure, Planner, Rows};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "optimism",
        summary: "performance corrected for optimism by the bootstrap",
        settings: &[MODELS, bootstrap::REPLICATES, SCENARIO],
    },
    tasks: &[engine::Kind::of::<Overstatement>()],
    blind: true,
    check,
    plan,
};

/// The samples in which a metric is undefined tend to be the most overfitted, so only this share may be left out.
const MOST_UNDEFINED: f64 = 0.1;

/// Each metric of one sample's model on that sample, less the same on the original rows.
#[derive(Serialize, Deserialize)]
struct Overstatement {
    /// For the original rows, among which are all of the sample's.
    predictions: Ref<Predictions>,
    sample: Rows,
    original: Rows,
}

impl Task for Overstatement {
    const KIND: &'static str = "overstatement";
    type Output = Vec<(Metric, Result<f64, Undefined>)>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        let predictions = inputs.get(self.predictions)?;
        let ((drawn, sample), (_, original)) = (self.sample.resolve(inputs)?, self.original.resolve(inputs)?);
        // Copies of a row count as its weight would, except where they make ties in time.
        let (places, weight) = match sample.outcome.time() {
            None => folds::merge_copies(&drawn, &sample.weight),
            Some(_) => (every_row(drawn.len()), sample.weight),
        };
        let (outcome, drawn) = (sample.outcome.select(&places), select(&drawn, &places));
        let metrics = stats::metrics_for(&original.outcome, &predictions);
        let own = stats::points(&metrics, &outcome, &predictions.select(&drawn), &weight);
        let tested = stats::points(&metrics, &original.outcome, &predictions, &original.weight);
        Ok(metrics.into_iter().zip(own.into_iter().zip(tested).map(|(own, tested)| Ok(own? - tested?))).collect())
    }
}

fn check(settings: &Settings, study: &Study) -> Result<(), Diagnostic> {
    let memorises = |call: &Call| call.candidates().iter().any(|candidate| learners::traits(candidate).memorises);
    let entries = fitted_entries(settings, study)?;
    let Some((name, _)) = entries.iter().flat_map(|entry| entry.learners(study)).find(|(_, call)| memorises(call))
    else {
        return Ok(());
    };
    let message = format!(
        "`{name}` can memorise its rows, and a bootstrap sample holds most of the original rows, so its corrected \
         performance would still be too good"
    );
    let hint =
        format!("validate it by cross-validation, with `cross_validation({name})`, and name only other models here");
    Err(Diagnostic::error(None, message).hint(hint))
}

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let base = planner.base;
    let entries = fitted_entries(settings, base.study)?;
    let mut planned = Vec::new();
    for (entry, fits) in entries.iter().zip(bootstrap::plan(planner, &entries, settings)?) {
        let (original, size) = (planner.rows(base, &fits.whole), fits.whole.size);
        let note = |label: String| Note::new(label).cost(size as f64 * 3e-7, size as u64 * 100);
        let apparent = Measure { predictions: fits.original, rows: original.clone() };
        let apparent = planner.graph.add(apparent, note(format!("apparent performance of {entry}")));
        let mut replicates = Vec::new();
        for (sample, predictions) in fits.replicates {
            let task = Overstatement { predictions, sample: planner.rows(base, &sample), original: original.clone() };
            replicates.push(planner.graph.add(task, note(format!("optimism of {entry}{}", sample.label))));
        }
        planned.push((apparent, replicates));
    }
    let names = model_names(planner, &entries);
    let method = words::paragraph([
        format!("We corrected the apparent performance of {} for optimism.", words::entries(base.study, &entries))
            .as_str(),
        &bootstrap::words(planner, &entries, settings),
        "The optimism is the mean, over the samples, of each sample's model's performance on that sample less its \
         performance on the original data. The corrected performance is the apparent performance less the optimism.",
    ]);
    Ok(Box::new(move |run| {
        let mut rows = Vec::new();
        for ((entry, name), (apparent, replicates)) in entries.iter().zip(&names).zip(&planned) {
            let replicates = replicates.iter().map(|&replicate| run.get(replicate)).collect::<Result<Vec<_>, _>>()?;
            for &(metric, apparent) in run.get(*apparent)?.iter() {
                let own = replicates.iter().flat_map(|values| values.iter()).filter(|(own, _)| *own == metric);
                let values: Vec<_> = own.map(|&(_, value)| value).collect();
                rows.push(corrected(entry_row("fit", entry, name, run)?, metric, apparent, &values));
            }
        }
        Ok(present(rows, method.clone()))
    }))
}

fn corrected(row: Row, metric: Metric, apparent: Result<f64, Undefined>, values: &[Result<f64, Undefined>]) -> Row {
    let Spread { count, mean, sd, reason } = Spread::new(values, "replicates");
    let optimism = mean.filter(|_| (values.len() - count) as f64 <= MOST_UNDEFINED * values.len() as f64);
    let [low, high] = metric.range();
    row.metric(metric)
        .with("apparent", apparent.ok())
        .with("optimism", optimism)
        .with(
            "estimate",
            apparent.ok().zip(optimism).map(|(apparent, optimism)| (apparent - optimism).clamp(low, high)),
        )
        .with("simulation_se", optimism.and(sd).map(|sd| sd / (count as f64).sqrt()))
        .with("replicates", count)
        .with("reason", apparent.err().map(|reason| reason.to_string()).or(reason))
}

fn present(rows: Vec<Row>, method: String) -> results::Analysis {
    let view = View {
        caption: "Performance corrected for optimism".to_owned(),
        section: apart(&rows),
        keys: vec![Heading::new("Metric", "{metric}")],
        values: vec![
            Heading::new("Apparent", "{apparent:3}"),
            Heading::new("Optimism", "{optimism:4}"),
            Heading::new("Corrected", "{estimate:3}"),
            Heading::new("Simulation error", "{simulation_se:4}"),
        ],
        note: Some(
            "The simulation error is the standard error that comes from drawing only so many samples. It is not the \
             uncertainty of the corrected value."
                .to_owned(),
        ),
        ..View::default()
    };
    results::Analysis { title: "Optimism".to_owned(), method, rows, views: vec![view], ..Default::default() }
}
