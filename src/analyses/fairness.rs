//! Differences between subgroups in calibration, in errors at the threshold and in ranking.

use indexmap::IndexMap;

use super::shared::domains::{self, BY, Metrics, columns};
use super::shared::words::{self, when};
use super::shared::{Assessed, Fields, Group, MODELS, SCENARIO, apart, entries, interval, interval_chart};
use super::{Analysis, Collect, Request};
use crate::engine::{Failure, Ref, Run};
use crate::kernels::select;
use crate::lang::{Diagnostic, Study};
use crate::results::{self, Chart, Heading, Row, View};
use crate::schema::{Declaration, Kind, Setting, Settings, Value};
use crate::stats::{self, Draws, Estimate, Metric};
use crate::tasks::{Entry, Planner, Reported};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "fairness",
        summary: "differences in performance between subgroups",
        settings: &[
            MODELS,
            BY,
            Setting::optional(
                "reference",
                Kind::Map(&Kind::Text),
                "for each variable the level that the others are held against, or else its largest group",
            ),
            SCENARIO,
        ],
    },
    tasks: &[],
    blind: false,
    check,
    plan,
};

const METRICS: [Metric; 6] =
    [Metric::Auc, Metric::Citl, Metric::Slope, Metric::OeRatio, Metric::Sensitivity, Metric::Specificity];

/// One model's groups by one column.
struct Contrast<'a> {
    by: &'a str,
    reference: (Group, Ref<Metrics>),
    others: Vec<(Group, Ref<Metrics>)>,
}

fn references(settings: &Settings) -> IndexMap<&str, &str> {
    let Some(Value::Map(levels)) = settings.get("reference") else { return IndexMap::new() };
    levels.iter().filter_map(|(by, level)| Some((by.as_str(), level.text()?))).collect()
}

fn check(settings: &Settings, study: &Study) -> Result<(), Diagnostic> {
    if let Some(stray) = references(settings).keys().find(|by| !columns(settings).contains(**by)) {
        let message = format!("`reference` names `{stray}`, which is not in `by`");
        return Err(Diagnostic::error(None, message).hint("add it to `by`, or remove it from `reference`"));
    }
    entries(settings, study, |_| None).map(drop)
}

impl<'a> Contrast<'a> {
    fn new(
        planner: &mut Planner<'a>,
        assessed: &Assessed<'a>,
        by: &'a str,
        stated: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        let mut others = domains::plan(planner, assessed, by)?;
        let groups = || others.iter().map(|(group, _)| group);
        if others.len() < 2 {
            let message = format!("`{by}` makes only one group in the partition `{}`", assessed.reported.name);
            return Err(Diagnostic::error(None, message).hint("remove it from `by`"));
        }
        let Reported { population, partition, .. } = assessed.reported;
        let is_known =
            |&member: &u32| !population.cohort.columns[by].is_missing(partition.rows[member as usize] as usize);
        let position = match stated {
            Some(level) => groups().position(|group| group.level == level),
            None => (0..others.len()).rev().max_by_key(|&place| {
                let group = &others[place].0;
                (group.members.first().is_some_and(is_known), group.members.len())
            }),
        };
        let Some(position) = position else {
            let message = format!("`{by}` has no group \"{}\"", stated.unwrap_or_default());
            let levels = words::quoted(groups().map(|group| &group.level));
            return Err(Diagnostic::error(None, message).hint(format!("its groups are {levels}")));
        };
        Ok(Self { by, reference: others.remove(position), others })
    }

    /// The tests of one metric are a family.
    fn rows(&self, assessed: &Assessed, label: &str, run: &Run) -> Result<Vec<Row>, Failure> {
        let (reference, mut rows) = (&self.reference.0, Vec::new());
        let cohort_rows = |group: &Group| select(&assessed.reported.partition.rows, &group.members);
        let (outcome, reference_rows) = (&assessed.reported.population.cohort.outcome, cohort_rows(reference));
        let (reference_events, reference_censored) =
            (outcome.events_in(&reference_rows), outcome.censored_in(&reference_rows));
        for (place, (metric, against)) in run.get(self.reference.1)?.iter().enumerate() {
            let mut family = Vec::new();
            for (group, metrics) in self.others.iter().filter(|_| METRICS.contains(metric)) {
                let own = &run.get(*metrics)?[place].1;
                let row = (assessed.counted_row(run, &cohort_rows(group))?.with("by", self.by).with("label", label))
                    .with("level", group.level.as_str())
                    .with("reference", reference.level.as_str())
                    .with("reference_n", reference.members.len())
                    .with("reference_events", reference_events)
                    .with("_reference_censored", reference_censored)
                    .metric(*metric)
                    .with("value", own.estimate.ok())
                    .with("reference_value", against.estimate.ok());
                let difference = difference(own, against);
                family.push((difference.p_value(own.degrees_of_freedom), row.estimate(difference)));
            }
            let adjusted = stats::holm(&family.iter().map(|(p, _)| *p).collect::<Vec<_>>());
            let add = |((p, row), adjusted): ((_, Row), _)| row.with("p", p).with("p_adjusted", adjusted);
            rows.extend(family.into_iter().zip(adjusted).map(add));
        }
        Ok(rows)
    }
}

/// A sensitivity of five in five does not vary over the replicates, and would make a difference from it look certain.
fn difference(own: &Draws, against: &Draws) -> Estimate {
    let difference = own.minus(against).summary();
    match [own, against].map(Draws::summary).into_iter().find(|side| side.lower.is_none()) {
        Some(side) if difference.estimate.is_some() => {
            let reason = side.reason.map(|reason| format!("in one of the groups {reason}"));
            Estimate { estimate: difference.estimate, reason, ..Estimate::default() }
        }
        _ => difference,
    }
}

fn plan<'a>(
    Request { settings, labels, .. }: Request<'a>,
    planner: &mut Planner<'a>,
) -> Result<Collect<'a>, Diagnostic> {
    let study = planner.base.study;
    let (entries, stated) = (entries(settings, study, |_| None)?, references(settings));
    let mut planned = Vec::new();
    for assessed in Assessed::all(planner, &entries) {
        let contrast = |by| Contrast::new(planner, &assessed, by, stated.get(by).copied());
        planned.push((columns(settings).into_iter().map(contrast).collect::<Result<Vec<_>, _>>()?, assessed));
    }
    let method = method(settings, study, &entries, labels);
    Ok(Box::new(move |run| {
        let mut rows = Vec::new();
        for (contrasts, assessed) in &planned {
            for contrast in contrasts {
                rows.extend(contrast.rows(assessed, &labels[contrast.by], run)?);
            }
        }
        Ok(present(rows, method.clone()))
    }))
}

fn method(settings: &Settings, study: &Study, entries: &[Entry], labels: &IndexMap<String, String>) -> String {
    let what = format!(
        "To examine fairness, we compared the performance of {} between the groups defined by {}.",
        words::entries(study, entries),
        words::quoted(columns(settings).iter().map(|&by| &labels[by]))
    );
    let stated = references(settings).into_iter().map(|(by, level)| format!("“{level}” for “{}”", labels[by]));
    let stated: Vec<String> = stated.collect();
    let reference = match stated.len() {
        0 => "the largest group".to_owned(),
        count if count == columns(settings).len() => format!("a reference group ({})", stated.join("; ")),
        _ => format!("a reference group ({}; otherwise the largest)", stated.join("; ")),
    };
    words::paragraph([
        what.as_str(),
        &format!("Each group was held against {reference}, with one model and one threshold for all."),
        &words::origin(study, entries),
        &format!(
            "Confidence intervals of the differences came from the {} that all groups shared.",
            words::replicates(study)
        ),
        "They are not adjusted for their number.",
        when(study.has_time(), "Censoring was estimated within each group."),
        "Where groups differ in risk, a model that is calibrated in each will differ in sensitivity and specificity.",
    ])
}

fn present(rows: Vec<Row>, method: String) -> results::Analysis {
    const CONTRAST: &str = "{label}: {level} against {reference}";
    let section = |pattern: &str| Some(apart(&rows).map_or(pattern.to_owned(), |model| format!("{model}: {pattern}")));
    let view = View {
        caption: "Differences between subgroups".to_owned(),
        section: section(CONTRAST),
        keys: vec![Heading::new("Metric", "{metric}")],
        values: vec![
            Heading::new("Group", "{value:3}"),
            Heading::new("Reference", "{reference_value:3}"),
            interval("Difference (95% CI)", 3),
        ],
        ..View::default()
    };
    let chart = interval_chart(
        "Differences between subgroups, with 95% confidence intervals",
        CONTRAST,
        "Difference",
        Some(0.0),
    );
    let charts = vec![Chart { panel: section("{metric}"), ..chart }];
    results::Analysis { title: "Fairness".to_owned(), method, rows, views: vec![view], charts, ..Default::default() }
}
