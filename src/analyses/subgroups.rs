//! A model's performance in each group of a reported partition.

use super::shared::words::{self, when};
use super::shared::{
    Assessed, Fields, MODELS, SCENARIO, apart, counted_keys, domains, entries, interval, interval_chart, metric_tables,
};
use super::{Analysis, Collect, Request};

use crate::kernels::select;
use crate::lang::Diagnostic;
use crate::results::{self, Chart, Heading, Row, View};
use crate::schema::Declaration;
use crate::stats::Metric;
use crate::tasks::Planner;

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "subgroups",
        summary: "performance in subgroups",
        settings: &[MODELS, domains::BY, SCENARIO],
    },
    tasks: &[],
    blind: false,
    check: |settings, study| entries(settings, study, |_| None).map(drop),
    plan,
};

fn plan<'a>(
    Request { settings, labels, .. }: Request<'a>,
    planner: &mut Planner<'a>,
) -> Result<Collect<'a>, Diagnostic> {
    let study = planner.base.study;
    let entries = entries(settings, study, |_| None)?;
    let columns = domains::columns(settings);
    let mut planned = Vec::new();
    for assessed in Assessed::all(planner, &entries) {
        let by_column = columns.iter().map(|&by| Ok((by, domains::plan(planner, &assessed, by)?)));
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
        keys: counted_keys(Heading::new("Subgroup", "{level}"), "n"),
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
