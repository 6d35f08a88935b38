//! What the results say on one matter, in sentences.

use indexmap::{IndexMap, IndexSet};

use crate::report::number::{self, Format, count_or_withheld as count};
use crate::results::{ByModel, Estimate, Frozen, Partition, Results};
use crate::words::{at_most, fixed, list, metric_label, shorten};

#[derive(Clone, Copy)]
pub enum Fact {
    /// What holds of every study.
    Says(&'static str),
    Sources,
    Design,
    Flow,
    Preparation,
    Predictors,
    Terms,
    Outcome,
    Variants,
    Horizon,
    Censoring,
    DevelopmentRows,
    TestRows,
    Rates,
    Tests,
    Intervals,
    Models,
    Given,
    Rebalancing,
    /// A step of the procedure.
    Step(&'static str),
    /// Whether there is an analysis of each of these kinds.
    Analyses(&'static [&'static str]),
    KeptSettings,
    Plan,
    /// A metric's least and greatest estimate in each partition.
    Range(&'static str),
}

impl Fact {
    pub fn sentences(self, results: &Results, frozen: Option<&Frozen>) -> Vec<String> {
        let (study, partitions) = (&results.study, results.partitions.iter());
        let is_test = |(name, _): &(&String, &Partition)| *name == "cv" || study.is_test(name);
        let rows = |(name, own): (&String, &Partition)| {
            format!("{name}: {} rows, {} events", count(own.group.n), count(own.group.events))
        };
        let of_kind = |kinds: &[&str]| -> Vec<String> {
            results
                .analyses
                .iter()
                .filter(|(_, own)| kinds.contains(&own.kind.as_str()))
                .map(|(name, _)| name.clone())
                .collect()
        };
        match self {
            Self::Says(sentence) => vec![sentence.to_owned()],
            Self::Sources => series(
                "Files read, whose hashes are listed below",
                results.sources.iter().map(|own| own.name.clone()),
                "",
            ),
            Self::Design => series(
                "Survey design",
                study.survey.iter().map(|(name, rule)| format!("{name} = {rule}")),
                "The study states no survey design.",
            ),
            Self::Flow => {
                let steps =
                    results.flow.steps.iter().map(|step| format!("{} ({} removed)", step.label, count(step.removed)));
                let whole = format!("Of {} rows read, {} remain.", count(results.flow.source), count(results.cohort.n));
                [vec![whole], series("Steps", steps, "")].concat()
            }
            Self::Preparation => {
                let sentences =
                    study.datasets.iter().flat_map(|dataset| &dataset.preparation).map(|text| shorten(text, 240));
                or(sentences.take(12).collect(), "No column was renamed, recoded as missing or absent.")
            }
            Self::Predictors => {
                let names = IndexSet::<&String>::from_iter(study.scenarios.values().flat_map(|own| &own.predictors));
                let traced = names.into_iter().map(|name| match study.variables.get(name) {
                    Some(rule) if rule.columns != [name.clone()] => {
                        format!("{name} (from {})", rule.columns.join(", "))
                    }
                    _ => name.clone(),
                });
                series("Predictors", traced, "")
            }
            Self::Terms => {
                let terms =
                    IndexSet::<String>::from_iter(study.scenarios.values().flat_map(|own| own.special_terms.clone()));
                series("Further terms", terms, "No scenario has a spline or an interaction.")
            }
            Self::Outcome => {
                study.outcome.rules.iter().map(|(name, rule)| format!("Its {name} rule: {rule}")).collect()
            }
            Self::Variants => series("Variants", study.variants.values().map(|variant| variant.label.clone()), ""),
            Self::Horizon => vec![
                study.outcome.horizon.map_or("The outcome is binary, with no stated horizon.".to_owned(), |horizon| {
                    format!("The horizon is {horizon}, in the unit of the follow-up time.")
                }),
            ],
            Self::Censoring => {
                let lost = partitions.filter_map(|(name, own)| {
                    Some(format!("{} in {name}", count(own.group.follow_up.as_ref()?.censored)))
                });
                series("Censored before the horizon", lost, "")
            }
            Self::DevelopmentRows => {
                let most = study.scenarios.values().map(|own| own.predictors.len()).max();
                let most = most.map(|most| format!("Predictors in the largest scenario: {most}."));
                series("Partitions", partitions.filter(|own| !is_test(own)).map(rows), "")
                    .into_iter()
                    .chain(most)
                    .collect()
            }
            Self::TestRows => series("Partitions", partitions.filter(is_test).map(rows), ""),
            Self::Rates => {
                let rates = partitions.filter_map(|(name, own)| {
                    Some(format!("{} in {name}", Format::Percent(1).figure(own.group.prevalence?, study)))
                });
                series("Event rates", rates, "")
            }
            Self::Tests => {
                let tests =
                    study.splits.iter().filter(|(_, own)| own.test).map(|(name, own)| match (&own.rule, own.share) {
                        (Some(rule), _) => format!("{name}, where {rule}"),
                        (None, share) => format!("{name}, a random {}", number::percent(share.unwrap_or(0.0), 0)),
                    });
                let folds = study
                    .cross_validation_folds
                    .map(|folds| format!("The whole procedure is cross-validated in {folds} folds."));
                series("Test partitions", tests, "There is no test partition.").into_iter().chain(folds).collect()
            }
            Self::Intervals => vec![format!(
                "Intervals are by {}, with {} replicates.",
                study.intervals,
                count(Some(study.replicates))
            )],
            Self::Models => study
                .models
                .iter()
                .filter(|(_, own)| own.fitted)
                .map(|(name, own)| format!("{name} = {}", own.call))
                .collect(),
            Self::Given => {
                let given = study
                    .models
                    .iter()
                    .filter(|(_, own)| !own.fitted)
                    .map(|(name, own)| format!("{name} = {}", own.call));
                series("Only the author knows what these given models learned from", given, "")
            }
            Self::Rebalancing => {
                let sentences = study.models.iter().filter(|(_, own)| own.rebalances).map(|(name, own)| {
                    format!(
                        "{name} rebalances the classes. {}",
                        own.procedure.get("calibrate").map_or("It is not calibrated.", String::as_str)
                    )
                });
                or(sentences.collect(), "No model rebalances the classes.")
            }
            Self::Step(step) => {
                IndexSet::<&String>::from_iter(study.models.values().filter_map(|own| own.procedure.get(step)))
                    .into_iter()
                    .cloned()
                    .collect()
            }
            Self::Analyses(kinds) => series(
                "Analyses",
                of_kind(kinds),
                &format!(
                    "There is no {} analysis.",
                    list(kinds.iter().map(|kind| kind.replace('_', " ")).collect(), "or")
                ),
            ),
            Self::KeptSettings => series("These analyses keep the tuned settings", of_kind(&["refit", "ablation"]), ""),
            Self::Plan => vec![frozen.map_or("There is no frozen plan.".to_owned(), |own| {
                format!("Deviations from the frozen plan: {}.", own.deviations.len())
            })],
            Self::Range(metric) => {
                // A review has no glossary.
                let label = metric_label(metric).unwrap_or(metric).replace("CITL", "Calibration in the large");
                series(&label, ranges(results, metric), "")
            }
        }
    }
}

fn ranges(results: &Results, metric: &str) -> Vec<String> {
    let range = |(partition, scenarios): (&String, &ByModel<IndexMap<String, Estimate>>)| {
        let estimates =
            Vec::from_iter(scenarios.values().flat_map(|models| models.values()).filter_map(|own| own.get(metric)));
        let points = || estimates.iter().filter_map(|own| own.estimate);
        let [least, most] = [points().reduce(f64::min)?, points().reduce(f64::max)?]
            .map(|value| Format::Fixed(3).figure(value, &results.study));
        let widest = estimates.iter().filter_map(|own| Some(own.upper? - own.lower?)).reduce(f64::max);
        let width = widest.map(|width| format!(" (intervals up to {} wide)", fixed(width, 3))).unwrap_or_default();
        Some(format!("{} in {partition}{width}", if least == most { least } else { format!("{least} to {most}") }))
    };
    results.performance.iter().filter_map(range).collect()
}

fn series(heading: &str, items: impl IntoIterator<Item = String>, otherwise: &str) -> Vec<String> {
    let items = at_most(Vec::from_iter(items), 16);
    or(Vec::from_iter((!items.is_empty()).then(|| format!("{heading}: {}.", items.join("; ")))), otherwise)
}

fn or(sentences: Vec<String>, otherwise: &str) -> Vec<String> {
    if sentences.is_empty() && !otherwise.is_empty() { vec![otherwise.to_owned()] } else { sentences }
}
