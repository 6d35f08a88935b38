//! How far a person's predicted risk moves when the model is developed on another sample.

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::shared::words::{self, when};
use super::shared::{Fields, MODELS, SCENARIO, apart, bootstrap, entry_row, fitted_entries, model_names, varying};
use super::{Analysis, Collect, Request};
use crate::engine::{self, Failure, Inputs, Note, Ref, Task};
use crate::lang::Diagnostic;
use crate::results::{self, Axis, Chart, Heading, Mark, Row, View};
use crate::schema::Declaration;
use crate::stats::Predictions;
use crate::stats::instability::{self, Movement};
use crate::tasks::{Planner, Rows};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "instability",
        summary: "the instability of predicted risks over bootstrap samples",
        settings: &[MODELS, bootstrap::REPLICATES, SCENARIO],
    },
    tasks: &[engine::Kind::of::<Instability>()],
    blind: true,
    check: |settings, study| fitted_entries(settings, study).map(drop),
    plan,
};

#[derive(Serialize, Deserialize)]
struct Instability {
    original: Ref<Predictions>,
    replicates: Vec<Ref<Predictions>>,
    rows: Rows,
}

impl Task for Instability {
    const KIND: &'static str = "instability";
    type Output = instability::Summary;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        let (original, (_, subjects)) = (inputs.get(self.original)?, self.rows.resolve(inputs)?);
        let replicates = self.replicates.iter().map(|&replicate| inputs.get(replicate));
        let replicates = replicates.collect::<Result<Vec<_>, _>>()?;
        let replicates: Vec<&Predictions> = replicates.iter().map(|replicate| &**replicate).collect();
        let movement = |row| Movement::of(row, &original, &replicates);
        let movements: Vec<Movement> = (0..subjects.rows()).into_par_iter().map(movement).collect();
        Ok(instability::summarise(&movements, &subjects.weight))
    }
}

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let base = planner.base;
    let entries = fitted_entries(settings, base.study)?;
    let mut planned = Vec::new();
    for (entry, fits) in entries.iter().zip(bootstrap::plan(planner, &entries, settings)?) {
        let cells = fits.whole.size * fits.replicates.len();
        let replicates = fits.replicates.into_iter().map(|(_, predictions)| predictions).collect();
        let task = Instability { original: fits.original, replicates, rows: planner.rows(base, &fits.whole) };
        let note = Note::new(format!("instability of {entry}")).cost(cells as f64 * 3e-8, cells as u64 * 9);
        planned.push(planner.graph.add(task, note));
    }
    let names = model_names(planner, &entries);
    let method = words::paragraph([
        format!("We examined the stability of the risks predicted by {}.", words::entries(base.study, &entries))
            .as_str(),
        &bootstrap::words(planner, &entries, settings),
        "Each sample's model predicted the risk of every participant. A participant's mean absolute prediction error \
         (MAPE) is the mean distance between those risks and the one from the original model, and the instability \
         interval runs from their 2.5th to their 97.5th percentile. We give means over all participants, \
         and over groups of similar risk.",
        when(base.study.is_weighted(), "These means are weighted."),
    ]);
    Ok(Box::new(move |run| {
        let (mut rows, mut groups) = (Vec::new(), Vec::new());
        for ((entry, name), &summary) in entries.iter().zip(&names).zip(&planned) {
            let (row, summary) = (entry_row("fit", entry, name, run)?, run.get(summary)?);
            let Movement { error, lower, upper, reclassified, .. } = summary.mean;
            rows.push(
                (row.clone().with("estimate", error).with("percentile_95", summary.high_error))
                    .with("width", upper - lower)
                    .with("reclassified", reclassified),
            );
            groups.extend(summary.groups.iter().map(|(rows, mean)| {
                (row.clone().with("n", *rows).with("predicted", mean.original).with("estimate", mean.median))
                    .with("lower", mean.lower)
                    .with("upper", mean.upper)
                    .with("mape", mean.error)
                    .with("reclassified", mean.reclassified)
            }));
        }
        Ok(present(rows, groups, method.clone()))
    }))
}

fn present(rows: Vec<Row>, groups: Vec<Row>, method: String) -> results::Analysis {
    let mut values = vec![
        Heading::new("Mean MAPE", "{estimate:4}"),
        Heading::new("95th percentile of MAPE", "{percentile_95:4}"),
        Heading::new("Mean width of the 95% interval", "{width:4}"),
    ];
    let has_threshold = rows.iter().any(|row| !row["reclassified"].is_null());
    values.extend(has_threshold.then(|| Heading::new("Classified otherwise", "{reclassified:%1}")));
    let view = View {
        caption: "Instability of the predicted risks".to_owned(),
        section: varying(&rows, &["scenario"]),
        keys: vec![Heading::new("Model", "{model}")],
        values,
        note: Some("MAPE is a participant's mean absolute prediction error over the bootstrap models.".to_owned()),
        ..View::default()
    };
    let chart = Chart {
        caption: "Prediction instability: the median and the central 95% of the risks that the bootstrap models give \
                  to one participant, averaged in groups of risk"
            .to_owned(),
        table: Some("groups".to_owned()),
        panel: apart(&rows),
        mark: Mark::Lines {
            series: "{model}".to_owned(),
            x: Axis::new("predicted", "Risk from the original model"),
            y: Axis::new("estimate", "Risk from the bootstrap models"),
            diagonal: true,
            floor: None,
        },
    };
    let (title, tables) = ("Instability".to_owned(), IndexMap::from([("groups".to_owned(), groups)]));
    results::Analysis { title, method, rows, tables, views: vec![view], charts: vec![chart], ..Default::default() }
}
