//! A model's performance in each group of a reported partition.

use serde::{Deserialize, Serialize};

use super::shared::words::{self, when};
use super::shared::{
    Assessed, Fields, Group, MODELS, SCENARIO, apart, entries, groups, interval, interval_chart, metric_tables,
};
use super::{Analysis, Collect, Request};
use crate::engine::{self, Failure, Inputs, Note, Ref, Task};
use crate::lang::Diagnostic;
use crate::results::{self, Chart, Heading, Row, View};
use crate::schema::{Declaration, Fallback, Kind, Setting, Value};
use crate::stats::{self, Draws, Metric, Predictions, select};
use crate::tasks::{Observed, Planner};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "subgroups",
        summary: "performance in subgroups",
        settings: &[MODELS, BY, SCENARIO],
    },
    tasks: &[engine::Kind::of::<Domain>()],
    blind: false,
    check: |settings, study| entries(settings, study, |_| None).map(drop),
    plan,
};

pub const BY: Setting =
    Setting::new("by", Kind::List(&Kind::Column), Fallback::Required, "the variables whose levels make the groups");

/// Every metric that applies, on some rows as a domain of their partition's design.
#[derive(Serialize, Deserialize)]
struct Domain {
    predictions: Ref<Predictions>,
    observed: Ref<Observed>,
    members: Ref<Vec<u32>>,
}

pub type Metrics = Vec<(Metric, Draws)>;

impl Task for Domain {
    const KIND: &'static str = "domain";
    type Output = Metrics;

    fn run(&self, inputs: &Inputs) -> Result<Metrics, Failure> {
        let (observed, members) = (inputs.get(self.observed)?, inputs.get(self.members)?);
        let (outcome, predictions) =
            (observed.outcome.select(&members), inputs.get(self.predictions)?.select(&members));
        let (weight, resampling) = (select(&observed.weight, &members), observed.resampling.select(&members));
        let metrics = stats::metrics_for(&outcome, &predictions);
        let draws = stats::draws(&metrics, &outcome, &predictions, &weight, &resampling);
        Ok(metrics.into_iter().zip(draws).collect())
    }
}

/// Each group by this column, with the model's metrics in it. All groups share their replicates.
pub fn domains<'a>(
    planner: &mut Planner<'a>,
    assessed: &Assessed<'a>,
    by: &str,
) -> Result<Vec<(Group, Ref<Metrics>)>, Diagnostic> {
    let Assessed { entry, reported, .. } = assessed;
    let (predictions, observed) = (planner.predictions(entry, *reported), planner.observed(*reported)?);
    let (rows, replicates) = (&reported.partition.rows, reported.population.study.intervals.replicates);
    let domain = |(position, group): (usize, Group)| {
        let (name, size) = (format!("group {} by {by}", position + 1), group.members.len());
        let members = planner.graph.constant(format!("the rows of {name} in {}", reported.name), group.members.clone());
        // Every cluster of the partition is drawn, however small the group.
        let seconds = ((4 * size + rows.len()) * replicates) as f64 * 1e-9;
        let note = Note::new(format!("performance of {assessed}, {name}"))
            .cost(seconds, (size * 200 + rows.len() * 32) as u64);
        (group, planner.graph.add(Domain { predictions, observed, members }, note))
    };
    Ok(groups(reported.population, by, rows)?.into_iter().enumerate().map(domain).collect())
}

fn plan<'a>(
    Request { settings, labels, .. }: Request<'a>,
    planner: &mut Planner<'a>,
) -> Result<Collect<'a>, Diagnostic> {
    let study = planner.base.study;
    let entries = entries(settings, study, |_| None)?;
    let columns: indexmap::IndexSet<&str> = settings.list("by").iter().filter_map(Value::text).collect();
    let mut planned = Vec::new();
    for assessed in Assessed::all(planner, &entries) {
        let by_column = columns.iter().map(|&by| Ok((by, domains(planner, &assessed, by)?)));
        let by_column = by_column.collect::<Result<Vec<_>, Diagnostic>>()?;
        planned.push((assessed, by_column));
    }
    let method = words::paragraph([
        format!(
            "We evaluated {} in the subgroups defined by {}, with missing values as a group of their own.",
            words::entries(study, &entries),
            words::quoted(columns.iter().map(|&by| &labels[by]))
        )
        .as_str(),
        "Nothing was refitted, and any threshold was the model's own.",
        &words::origin(study, &entries),
        &format!("Intervals came from the {} that were drawn for the whole sample.", words::replicates(study)),
        when(
            study.intervals.rao_wu,
            "Each subgroup was a domain of the design, so clusters with no member still counted.",
        ),
    ]);
    Ok(Box::new(move |run| {
        let mut rows = Vec::new();
        for (assessed, by_column) in &planned {
            for (by, domains) in by_column {
                for (group, metrics) in domains {
                    let row = assessed.counted_row(run, &select(&assessed.reported.partition.rows, &group.members))?;
                    let row =
                        row.with("by", *by).with("label", labels[*by].as_str()).with("level", group.level.as_str());
                    rows.extend(
                        run.get(*metrics)?
                            .iter()
                            .map(|(metric, draws)| row.clone().metric(*metric).estimate(draws.summary())),
                    );
                }
            }
        }
        Ok(present(rows, method.clone()))
    }))
}

fn present(rows: Vec<Row>, method: String) -> results::Analysis {
    use Metric::*;
    let view = View {
        caption: "Performance in subgroups, with 95% confidence intervals".to_owned(),
        table: Some("main".to_owned()),
        section: Some(apart(&rows).map_or("{label}".to_owned(), |model| format!("{model} · {{label}}"))),
        keys: vec![
            Heading::new("Subgroup", "{level}"),
            Heading::new("n", "{n:count}"),
            Heading::new("Events", "{events:count}"),
        ],
        across: Some("{metric}".to_owned()),
        values: vec![interval("", 3)],
        note: None,
    };
    let chart = interval_chart("AUC in subgroups", "{level}", "AUC", None);
    let panel = view.section.clone();
    results::Analysis {
        title: "Performance in subgroups".to_owned(),
        method,
        tables: metric_tables(&rows, &[Auc, OeRatio, Slope, Sensitivity, Specificity]),
        views: vec![view],
        charts: vec![Chart { table: Some("auc".to_owned()), panel, ..chart }],
        rows,
        ..Default::default()
    }
}
