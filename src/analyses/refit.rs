//! A model fitted again under the study's variants.

use indexmap::{IndexMap, IndexSet};

use super::shared::words::{self, when};
use super::shared::{
    Assessed, Fields, MODELS, SCENARIO, apart, counted_keys, entries, interval, interval_chart, metric_tables,
};
use super::{Analysis, Collect, Request};
use crate::lang::{Diagnostic, Study};
use crate::results::{self, ByModel, Chart, Estimate, Heading, Results, Row, View};
use crate::schema::{Declaration, Fallback, Kind, Setting, Value};
use crate::stats::Metric;
use crate::tasks::{Entry, Planner, Population};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "refit",
        summary: "performance under variants of the study",
        settings: &[
            MODELS,
            Setting::new("under", Kind::List(&Kind::Variant), Fallback::Required, "the variants"),
            SCENARIO,
        ],
    },
    tasks: &[],
    blind: false,
    check: |settings, study| entries(settings, study, |_| None).map(drop),
    plan,
};

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let study = planner.base.study;
    let entries = entries(settings, study, |_| None)?;
    let variants: IndexSet<&str> = settings.list("under").iter().filter_map(Value::text).collect();
    let populations = [planner.base].into_iter().chain(variants.iter().map(|&variant| planner.variants[variant]));
    let populations: Vec<_> = populations.collect();
    let partitions: Vec<_> = populations.iter().flat_map(|&population| planner.reported(population)).collect();
    let mut planned = Vec::new();
    for assessed in Assessed::within(planner, &entries, &partitions) {
        planned.push((assessed.evaluation(planner)?, assessed));
    }
    let method = method(study, &entries, &variants);
    Ok(Box::new(move |run| {
        let mut rows = Vec::new();
        for (evaluation, assessed) in &planned {
            let variant = assessed.reported.population.variant.unwrap_or("base");
            let row = assessed.counted_row(run, &assessed.reported.partition.rows)?.with("variant", variant);
            let metrics = &run.get(*evaluation)?.metrics;
            rows.extend(metrics.iter().map(|(metric, draws)| row.clone().metric(*metric).estimate(draws.summary())));
        }
        Ok(present(rows, populations.iter().map(cohort).collect(), method.clone()))
    }))
}

/// What the `refit` analyses give for one variant, laid out as the base study's `performance` is.
pub fn performance(results: &Results, variant: &str) -> IndexMap<String, ByModel<IndexMap<String, Estimate>>> {
    let mut performance = IndexMap::<String, ByModel<IndexMap<_, _>>>::new();
    let refits = results.analyses.values().filter(|analysis| analysis.kind == ANALYSIS.declaration.name);
    for row in refits.flat_map(|analysis| &analysis.rows).filter(|row| row["variant"] == variant) {
        let [partition, scenario, model, metric] = ["partition", "scenario", "model", "metric"]
            .map(|field| row[field].as_str().unwrap_or_default().to_owned());
        let [estimate, se, lower, upper] = ["estimate", "se", "lower", "upper"].map(|field| row[field].as_f64());
        let metrics = performance.entry(partition).or_default().entry(scenario).or_default().entry(model).or_default();
        metrics.insert(metric, Estimate { estimate, se, lower, upper, reason: None });
    }
    performance
}

fn label<'a>(study: &'a Study, variant: &'a str) -> &'a str {
    study.variants[variant].label.as_deref().unwrap_or(variant)
}

fn method(study: &Study, entries: &[Entry], variants: &IndexSet<&str>) -> String {
    let is_fitted = !entries.iter().all(Entry::is_given);
    let what = format!(
        "We repeated the analysis of {} under the {} {}.",
        words::entries(study, entries),
        if variants.len() == 1 { "variant" } else { "variants" },
        words::quoted(variants.iter().map(|variant| label(study, variant)))
    );
    words::paragraph([
        what.as_str(),
        when(
            is_fitted,
            "A fitted model kept its tuned settings, and the rest of its procedure was run again on the variant's data.",
        ),
        &words::origin(study, entries),
        when(
            is_fitted && !study.is_tested(),
            "Under a variant, every fold took the model and settings that were chosen on the whole training set of the main \
             analysis, so its estimates can be optimistic.",
        ),
        "Variants may differ in their participants and outcomes, so they were not tested against each other.",
    ])
}

fn cohort(Population { variant, cohort, .. }: &Population) -> Row {
    let row = Row::new().with("variant", variant.unwrap_or("base")).with("n", cohort.rows());
    row.with("events", cohort.outcome.events())
}

fn present(rows: Vec<Row>, cohorts: Vec<Row>, method: String) -> results::Analysis {
    use Metric::*;
    let view = View {
        caption: "Performance under each variant of the study, with 95% confidence intervals".to_owned(),
        table: Some("main".to_owned()),
        section: apart(&rows),
        keys: counted_keys(Heading::new("Variant", "{variant}"), "n"),
        across: Some("{metric}".to_owned()),
        values: vec![interval("", 3)],
        note: None,
    };
    let sizes = View {
        caption: "The whole cohort under each variant of the study".to_owned(),
        table: Some("cohorts".to_owned()),
        keys: view.keys[..1].to_vec(),
        values: view.keys[1..].to_vec(),
        ..View::default()
    };
    let mut tables = metric_tables(&rows, &[Auc, Brier, OeRatio, Slope]);
    tables.insert("cohorts".to_owned(), cohorts);
    let chart = interval_chart("AUC under each variant of the study", "{variant}", "AUC", None);
    results::Analysis {
        title: "Sensitivity analyses".to_owned(),
        method,
        tables,
        views: vec![view, sizes],
        charts: vec![Chart { table: Some("auc".to_owned()), panel: apart(&rows), ..chart }],
        rows,
        ..Default::default()
    }
}
