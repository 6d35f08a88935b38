//! Gathering a run's outputs into the results.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Checked, Plan, describe};
use crate::audit::{self, Finding};
use crate::data::read::Record;
use crate::data::{Partition, Role};
use crate::engine::{Failure, Run};
use crate::kernels::every_row;
use crate::learn::folds;
use crate::results::{self, ByModel, Results};
use crate::stats::{self, Outcome, Status};
use crate::tasks::{self, estimate};

pub struct Collected {
    /// With every count still shown. `privacy::suppress` comes last, just before they leave the program.
    pub results: Results,
    /// Those that only the fits could show.
    pub findings: Vec<Finding>,
}

impl Plan<'_> {
    pub fn collect(&self, run: &Run) -> Result<Collected, Failure> {
        let checked = self.checked;
        let mut results = Results {
            format_version: results::FORMAT_VERSION,
            software: env!("CARGO_PKG_VERSION").to_owned(),
            study: describe::study(checked, &self.reported),
            sources: sources(checked),
            flow: flow(checked),
            cohort: group(checked, &every_row(checked.cohort.rows()), !checked.blind),
            partitions: self.partitions(),
            characteristics: (self.characteristics)(run)?,
            models: ByModel::new(),
            best: self
                .best
                .iter()
                .map(|(scenario, best)| Ok((scenario.clone(), best.get(run)?.clone())))
                .collect::<Result<_, Failure>>()?,
            performance: IndexMap::new(),
            curves: IndexMap::new(),
            analyses: self.collect_analyses(run)?,
            findings: Vec::new(),
            frozen: None,
            suppressed: Vec::new(),
            private: IndexMap::new(),
        };
        let mut fits = IndexMap::new();
        for planned in &self.models {
            let (model, separated) = planned.result(checked, run)?;
            results.models.entry(planned.scenario.clone()).or_default().insert(planned.name.clone(), model);
            let fit = audit::Fit {
                scenario: planned.scenario.clone(),
                model: planned.name.clone(),
                separated,
                probabilities: Vec::new(),
            };
            fits.insert((&planned.scenario, &planned.name), fit);
        }
        for planned in &self.performances {
            let (evaluation, predictions) = (run.get(planned.evaluation)?, run.get(planned.predictions)?);
            let metrics =
                evaluation.metrics.iter().map(|(metric, draws)| (metric.name().to_owned(), estimate(draws.summary())));
            planned.insert(&mut results.performance, metrics.collect());
            planned.insert(&mut results.curves, curves(&evaluation.curves));
            if predictions.probabilities {
                fits[&(&planned.scenario, &planned.model)]
                    .probabilities
                    .push((planned.reported.name.to_owned(), predictions.values.clone()));
            }
        }
        let findings = audit::of_fits(&checked.study, &results, &fits.into_values().collect::<Vec<_>>());
        results.findings = checked.findings.iter().chain(&findings).map(results::Finding::from).collect();
        Ok(Collected { results, findings })
    }

    fn collect_analyses(&self, run: &Run) -> Result<IndexMap<String, results::Analysis>, Failure> {
        let collect = |position: usize| {
            let (&name, collect) = self.analyses.get_index(position).expect("it is in range");
            let (line, analysis) = (&self.checked.study.analyses[name], collect(run)?);
            let title = line.label.clone().unwrap_or(analysis.title.clone());
            Ok((name.to_owned(), results::Analysis { kind: line.call.name.clone(), title, ..analysis }))
        };
        (0..self.analyses.len()).into_par_iter().map(collect).collect::<Vec<_>>().into_iter().collect()
    }

    fn partitions(&self) -> IndexMap<String, results::Partition> {
        let checked = self.checked;
        let entry = |name: &str, partition: &Partition| {
            let is_reported = self.reported.iter().any(|reported| reported.name == name);
            let design = checked
                .cohort
                .design(&partition.rows)
                .ok()
                .filter(|_| is_reported && checked.study.intervals.rao_wu)
                .map(|design| {
                    let (strata, clusters) = (design.strata.len(), design.strata.iter().sum::<u32>() as usize);
                    results::Design { strata, clusters, degrees_of_freedom: clusters - strata }
                });
            let group = group(checked, &partition.rows, !checked.blind || partition.role != Role::Test);
            (name.to_owned(), results::Partition { group, design })
        };
        let own = checked.cohort.partitions.iter().map(|partition| entry(&partition.name, partition));
        own.chain(
            self.reported
                .iter()
                .filter(|reported| reported.is_cross_validated())
                .map(|cv| entry(cv.name, cv.partition)),
        )
        .collect()
    }
}

impl super::Performance<'_> {
    fn insert<T>(&self, by_partition: &mut IndexMap<String, ByModel<T>>, value: T) {
        let by_scenario = by_partition.entry(self.reported.name.to_owned()).or_default();
        by_scenario.entry(self.scenario.clone()).or_default().insert(self.model.clone(), value);
    }
}

fn sources(checked: &Checked) -> Vec<results::Source> {
    let source = |record: &Record, rows| results::Source {
        name: record.name.clone(),
        url: record.url.clone(),
        sha256: record.sha256.clone(),
        rows,
    };
    let data = checked.table.sources.iter().map(|record| source(record, Some(record.rows)));
    data.chain(checked.saved_sources.iter().map(|record| source(record, None))).collect()
}

fn flow(checked: &Checked) -> results::Flow {
    let flow = &checked.cohort.flow;
    results::Flow {
        source: Some(flow.source),
        steps: (flow.steps.iter())
            .map(|step| results::Step {
                label: step.label.clone(),
                removed: Some(step.removed),
                remaining: Some(step.remaining),
                unknown: Some(step.unknown),
            })
            .collect(),
        joins: (checked.table.joins.iter())
            .map(|join| results::Join {
                source: join.source.clone(),
                unmatched: Some(join.unmatched),
                unused: Some(join.unused),
            })
            .collect(),
    }
}

fn group(checked: &Checked, rows: &[u32], shows_outcomes: bool) -> results::Group {
    let subjects = tasks::subjects(&checked.cohort, rows);
    let persons = subjects.person.is_some().then(|| folds::units(&subjects).1);
    let mut group = results::Group { n: Some(rows.len()), events: None, prevalence: None, persons, follow_up: None };
    if shows_outcomes {
        group.events = Some(subjects.outcome.events());
        group.prevalence = stats::prevalence(&subjects.outcome, &subjects.weight);
        if let Outcome::TimeToEvent { time, status, .. } = &subjects.outcome {
            let competing = status.iter().filter(|&&status| status == Status::Competing).count();
            group.follow_up = Some(results::FollowUp {
                total: time.iter().sum(),
                censored: Some(checked.cohort.outcome.censored_in(rows)),
                competing: Some(competing),
            });
        }
    }
    group
}

fn curves(curves: &stats::Curves) -> results::Curves {
    let bin = |bin: &stats::Bin| results::CalibrationBin {
        n: Some(bin.n),
        events: Some(bin.events),
        predicted: bin.predicted,
        observed: estimate(bin.observed.clone()),
    };
    results::Curves {
        roc: curves.roc.clone(),
        precision_recall: curves.precision_recall.clone(),
        calibration: curves.calibration.iter().map(bin).collect(),
        confusion: curves.confusion.map(|[true_positive, false_positive, false_negative, true_negative]| {
            results::Confusion { true_positive, false_positive, false_negative, true_negative }
        }),
    }
}
