//! The predictors and the outcome in each group of rows.

mod describe;

use indexmap::{IndexMap, IndexSet};

use super::shared::words::{self, when};
use super::shared::{BY, Fields, Grouping, VARIABLES, predictor_sets};
use super::{Analysis, Collect};
use crate::data::{Column, Role};
use crate::engine::{self, Note, Ref};

use crate::kernels::select;
use crate::results::{self, Heading, Row, View};
use crate::schema::{Declaration, Value};
use crate::stats::{self};
use crate::tasks::{self, Learning, Planner, Population, Setup};
use describe::{Describe, Description, Source, Summary};

pub(super) const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "characteristics",
        summary: "a description of the participants in each group",
        settings: &[BY, VARIABLES],
    },
    tasks: &[engine::Kind::of::<Describe>()],
    blind: true,
    check: |_, _| Ok(()),
    plan: |request, planner| {
        Ok(plan(Grouping::new(request, planner)?, request.settings.list("variables"), request.labels, planner))
    },
};

/// What the fields of each of a description's summaries start with.
const PREFIXES: [&str; 2] = ["", "weighted_"];

/// The table that every run gives.
pub fn by_partition<'a>(labels: &'a IndexMap<String, String>, planner: &mut Planner<'a>) -> Collect<'a> {
    plan(Grouping::of_partitions(planner.base), &[], labels, planner)
}

fn plan<'a>(
    grouping: Grouping<'a>,
    listed: &[Value],
    labels: &'a IndexMap<String, String>,
    planner: &mut Planner<'a>,
) -> Collect<'a> {
    let (base, blind) = (planner.base, planner.blind);
    let (mut variables, mut planned) = (IndexSet::new(), Vec::new());
    for setup in predictor_sets(planner, listed) {
        let features: Vec<usize> = (0..setup.predictors.len())
            .filter(|&feature| variables.insert(setup.predictors[feature].clone()))
            .collect();
        if !features.is_empty() {
            let by_group: Vec<_> = (0..grouping.groups.len())
                .map(|group| describe(planner, &grouping, group, &setup, &features))
                .collect();
            planned.push((features.len(), by_group));
        }
    }
    let named = words::quoted(variables.iter().map(|name| &labels[name]));
    let what = if listed.is_empty() { "the predictors" } else { &named };
    let method = words::paragraph([
        format!("We described the outcome and {what} in {}, before any imputation.", grouping.words).as_str(),
        "Continuous variables are given by their mean, standard deviation, median and quartiles, and categories by their \
         count and their percentage of the known values.",
        when(
            base.study.is_weighted(),
            "Each is given both with and without the weights; counts are always unweighted.",
        ),
    ]);
    Box::new(move |run| {
        let starts: Vec<Row> =
            grouping.groups.iter().map(|(level, rows)| grouping.row(level).with("n", rows.len())).collect();
        let (mut rows, mut variables) = (opening_rows(base, &grouping, &starts, blind), variables.iter());
        for (count, by_group) in &planned {
            let by_group = by_group.iter().map(|&descriptions| run.get(descriptions)).collect::<Result<Vec<_>, _>>()?;
            for (feature, name) in (0..*count).zip(&mut variables) {
                let start =
                    |start: &Row| start.clone().with("variable", name.as_str()).with("label", labels[name].as_str());
                let groups: Vec<_> =
                    starts.iter().map(start).zip(by_group.iter().map(|descriptions| &descriptions[feature])).collect();
                rows.extend(variable_rows(&base.cohort.columns[name], &groups));
            }
        }
        let views = PREFIXES[..summaries(base)].iter().rev().map(|prefix| view(&grouping, prefix, base)).collect();
        Ok(results::Analysis {
            title: "Characteristics".to_owned(),
            method: method.clone(),
            rows,
            views,
            ..Default::default()
        })
    })
}

fn summaries(population: Population) -> usize {
    1 + usize::from(population.study.is_weighted())
}

fn describe<'a>(
    planner: &mut Planner<'a>,
    grouping: &Grouping<'a>,
    group: usize,
    setup: &Setup<'a>,
    features: &[usize],
) -> Ref<Vec<Description>> {
    let (base, (level, rows)) = (planner.base, &grouping.groups[group]);
    let place =
        if grouping.partitions.is_some() { level.clone() } else { format!("group {} by {}", group + 1, grouping.by) };
    let frame = match grouping.partitions.as_ref().map(|partitions| partitions[group]) {
        Some(partition) if partition.role == Role::Test => Source::Any(planner.frame(setup, partition)),
        Some(partition) => {
            let Learning { fit, calibration } = Learning::whole(base);
            let whole = calibration.filter(|_| partition.role == Role::Calibration).unwrap_or(fit);
            Source::Development(planner.sample(setup, &whole).frame)
        }
        None => {
            let frame = tasks::frame(base.cohort, &setup.predictors, rows);
            Source::Any(planner.graph.constant(format!("the predictors of {} in {place}", setup.label), frame))
        }
    };
    let weight = base
        .study
        .is_weighted()
        .then(|| planner.graph.constant(format!("the weights of {place}"), select(&base.cohort.weight, rows)));
    let seconds = (rows.len() * features.len() * summaries(base)) as f64 * 6e-8;
    let note =
        Note::new(format!("characteristics of {} in {place}", setup.label)).cost(seconds, rows.len() as u64 * 128);
    planner.graph.add(Describe { frame, features: features.to_vec(), weight }, note)
}

/// Each group's size, and then its outcome.
fn opening_rows(base: Population, grouping: &Grouping, starts: &[Row], blind: bool) -> Vec<Row> {
    let (outcome, groups) = (&base.study.outcome, || grouping.groups.iter().map(|(_, rows)| rows));
    let shares = |mut row: Row, shares: [Option<f64>; 2]| {
        row.extend(
            PREFIXES[..summaries(base)]
                .iter()
                .zip(shares)
                .map(|(prefix, share)| (format!("{prefix}share"), share.into())),
        );
        row
    };
    let unit = if base.cohort.person.is_some() { "Records" } else { "Participants" };
    let (mut sizes, mut outcomes) = (Vec::new(), Vec::new());
    for (group, (rows, start)) in groups().zip(starts).enumerate() {
        let size = start.clone().with("variable", ()).with("label", unit).with("statistic", "n");
        sizes.push(size.with("count", rows.len()));
        if blind && grouping.partitions.as_ref().is_some_and(|partitions| partitions[group].role == Role::Test) {
            continue;
        }
        let subjects = tasks::subjects(base.cohort, rows);
        let row = start
            .clone()
            .with("variable", outcome.name.as_str())
            .with("label", outcome.label.as_deref().unwrap_or(&outcome.name));
        let row = row.with("statistic", if base.study.has_time() { "events (risk at the horizon)" } else { "cases" });
        let risk = |weight: &[f64]| stats::prevalence(&subjects.outcome, weight);
        let risks = [risk(&vec![1.0; rows.len()]), base.study.is_weighted().then(|| risk(&subjects.weight)).flatten()];
        outcomes.push(shares(row.counts(base.cohort, rows), risks));
    }
    sizes.into_iter().chain(outcomes).collect()
}

/// For each of a variable's statistics, a row in each group.
fn variable_rows(column: &Column, groups: &[(Row, &Description)]) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |statistic: &str, fill: &dyn Fn(Row, &Description) -> Row| {
        rows.extend(
            groups.iter().map(|(start, description)| fill(start.clone().with("statistic", statistic), description)),
        );
    };
    let level = |level: &str, row: Row, description: &Description| {
        let position = description.levels.iter().position(|(name, _)| name == level);
        let row =
            row.with("category", level).with("count", position.map_or(0, |position| description.levels[position].1));
        let absent = (!description.levels.is_empty()).then_some(0.0);
        with_each(row, description, "share", |summary| position.map(|position| summary.shares[position]).or(absent))
    };
    match column {
        Column::Logical(_) => add("yes", &|row, description| level("true", row, description)),
        Column::Category(levels) | Column::Text(levels) => {
            let present: IndexSet<&String> =
                groups.iter().flat_map(|(_, description)| &description.levels).map(|(name, _)| name).collect();
            for name in levels.names.iter().filter(|name| present.contains(name)) {
                add(name, &|row, description| level(name, row, description));
            }
        }
        Column::Number(_) | Column::Date(_) => {
            add("mean (SD)", &|row, description| {
                with_each(with_each(row, description, "mean", |summary| summary.mean), description, "sd", |summary| {
                    summary.sd
                })
            });
            add("median (quartiles)", &|row, description| {
                ["lower_quartile", "median", "upper_quartile"].iter().enumerate().fold(row, |row, (position, field)| {
                    with_each(row, description, field, |summary| summary.quartiles.map(|quartiles| quartiles[position]))
                })
            });
        }
    }
    if groups.iter().any(|(_, description)| description.missing > 0) {
        add("(missing)", &|row, description| {
            with_each(row.with("missing", description.missing), description, "share", |summary| summary.missing)
        });
    }
    rows
}

/// Adds a field without weights, and with them where there are any.
fn with_each(row: Row, description: &Description, field: &str, value: impl Fn(&Summary) -> Option<f64>) -> Row {
    let summaries = PREFIXES.iter().zip(&description.summaries);
    summaries.fold(row, |row, (prefix, summary)| row.with(&format!("{prefix}{field}"), value(summary)))
}

fn view(grouping: &Grouping, prefix: &str, base: Population) -> View {
    let counted = ["count", "events", "missing"]
        .map(|count| [format!("{{{count}:count}} ({{{prefix}share:%1}})"), format!("{{{count}:count}}")]);
    let measured = [
        format!("{{{prefix}mean:m}} ({{{prefix}sd:m}})"),
        format!("{{{prefix}mean:m}}"),
        format!("{{{prefix}median:m}} ({{{prefix}lower_quartile:m}} to {{{prefix}upper_quartile:m}})"),
    ];
    let weighting = if prefix.is_empty() { when(base.study.is_weighted(), ", unweighted") } else { ", weighted" };
    View {
        caption: format!("Characteristics of the participants in {}{weighting}", grouping.words),
        keys: vec![Heading::new("Characteristic", "{label}"), Heading::new("", "{statistic}")],
        across: Some(grouping.pattern()),
        values: vec![Heading {
            text: String::new(),
            patterns: counted.into_iter().flatten().chain(measured).collect(),
        }],
        note: Some(words::paragraph([
            "Categories are given as a number and a percentage of the known values.",
            when(!prefix.is_empty(), "The numbers of participants are unweighted, and all other figures are weighted."),
        ])),
        ..View::default()
    }
}
