//! Paired differences in AUC between models.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::shared::words::{self, when};
use super::shared::{Assessed, Difference, Fields, interval, interval_chart, varying};
use super::{Analysis, Collect, Request};
use crate::engine::{self, Failure, Inputs, Note, Ref, Run, Task};
use crate::lang::{Diagnostic, Study, list};
use crate::results::{self, Chart, Heading, Row, View};
use crate::schema::Fallback::{Absent, Word};
use crate::schema::{Declaration, Kind, Setting, Settings, Value};
use crate::stats::{self, Predictions, delong};
use crate::tasks::{Entry, Evaluation, GIVEN, Observed, Planner, Which};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "compare",
        summary: "paired differences in AUC",
        settings: &[
            Setting::new(
                "against",
                Kind::Either(&[Kind::Scenario, Kind::Model]),
                Absent,
                "the model or the scenario that the others are held against",
            ),
            Setting::new(
                "pairs",
                Kind::List(&Kind::List(&Kind::Model)),
                Absent,
                "pairs of models, each the first less the second",
            ),
            Setting::new(
                "test",
                Kind::Word(&["bootstrap", "delong"]),
                Word("bootstrap"),
                "the source of the standard error",
            ),
            Setting::new(
                "adjust",
                Kind::Word(&["holm", "none"]),
                Word("holm"),
                "the adjustment for the number of tests",
            ),
        ],
    },
    tasks: &[engine::Kind::of::<DeLong>()],
    blind: false,
    check,
    plan,
};

#[derive(Serialize, Deserialize)]
struct DeLong {
    predictions: [Ref<Predictions>; 2],
    observed: Ref<Observed>,
}

impl Task for DeLong {
    const KIND: &'static str = "delong";
    type Output = Difference;

    fn run(&self, inputs: &Inputs) -> Result<Difference, Failure> {
        let (own, against) = (inputs.get(self.predictions[0])?, inputs.get(self.predictions[1])?);
        let cases = inputs.get(self.observed)?.outcome.cases();
        Ok(Difference {
            aucs: [&own, &against].map(|side| delong::auc(&cases, &side.values).estimate),
            estimate: delong::difference(&cases, &own.values, &against.values),
            degrees_of_freedom: None,
        })
    }
}

enum Test {
    Bootstrap([Ref<Evaluation>; 2]),
    DeLong(Ref<Difference>),
}

fn check(settings: &Settings, study: &Study) -> Result<(), Diagnostic> {
    if settings.text("test") == "delong" && words::has_time(study) {
        return Err(Diagnostic::error(None, "DeLong's test would ignore censoring").hint("write `test = bootstrap`"));
    }
    pairs(settings, study).map(drop)
}

/// Each entry with the one that it is held against.
fn pairs(settings: &Settings, study: &Study) -> Result<IndexSet<[Entry; 2]>, Diagnostic> {
    let refuse = |message: String, hint: &str| Err(Diagnostic::error(None, message).hint(hint));
    let is_in_each_scenario = |entry: &Entry| !entry.is_given() && entry.model != Which::Best;
    let matched = |own: Vec<Entry>, against: Vec<Entry>| -> Vec<[Entry; 2]> {
        let all = own.iter().flat_map(|own| against.iter().map(|against| [own.clone(), against.clone()]));
        all.filter(|pair| pair[0] != pair[1])
            .filter(|pair| pair[0].scenario == pair[1].scenario || !pair.iter().all(is_in_each_scenario))
            .collect()
    };
    let pairs = match (settings.get("against"), settings.list("pairs")) {
        (Some(Value::Scenario(scenario)), []) => (Entry::all(study).into_iter())
            .filter(|entry| !entry.is_given() && entry.scenario != *scenario)
            .map(|entry| [entry.clone(), Entry { scenario: scenario.clone(), ..entry }])
            .collect(),
        (Some(model), []) => matched(Entry::all(study), Entry::of(study, model)),
        (None, listed @ [_, ..]) => {
            let mut pairs = Vec::new();
            for pair in listed {
                match pair.items() {
                    [own, against] if own != against => {
                        pairs.extend(matched(Entry::of(study, own), Entry::of(study, against)))
                    }
                    _ => {
                        return refuse(
                            format!("`{pair}` is not a pair of different models"),
                            "write `pairs = [[a, b], [c, d]]`",
                        );
                    }
                }
            }
            pairs
        }
        _ => {
            return refuse(
                "`compare` takes either `against` or `pairs`".to_owned(),
                "write `against = a`, or `pairs = [[a, b]]`",
            );
        }
    };
    if pairs.is_empty() {
        return refuse("there is nothing to compare it with".to_owned(), "add another model or scenario");
    }
    Ok(pairs.into_iter().collect())
}

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let study = planner.base.study;
    let pairs = pairs(settings, study)?;
    let mut planned = Vec::new();
    for reported in planner.reported(planner.base) {
        for pair in &pairs {
            let sides = pair.clone().map(|entry| Assessed { model: planner.name(&entry), entry, reported });
            let test = if settings.text("test") == "delong" {
                let predictions = pair.each_ref().map(|entry| planner.predictions(entry, reported));
                let (observed, rows) = (planner.observed(reported)?, reported.partition.rows.len());
                let note = Note::new(format!("DeLong's test of {} against {}", pair[0], sides[1]));
                Test::DeLong(
                    planner
                        .graph
                        .add(DeLong { predictions, observed }, note.cost(rows as f64 * 4e-7, rows as u64 * 64)),
                )
            } else {
                Test::Bootstrap([sides[0].evaluation(planner)?, sides[1].evaluation(planner)?])
            };
            planned.push((sides, test));
        }
    }
    let method = method(settings, study, &pairs.into_iter().flatten().collect::<Vec<_>>());
    Ok(Box::new(move |run| Ok(present(rows(settings, &planned, run)?, settings, study, method.clone()))))
}

fn rows(settings: &Settings, planned: &[([Assessed; 2], Test)], run: &Run) -> Result<Vec<Row>, Failure> {
    let scenario =
        settings.get("against").filter(|against| matches!(against, Value::Scenario(_))).and_then(Value::text);
    let mut families: IndexMap<_, Vec<(Row, Difference)>> = IndexMap::new();
    for ([own, against], test) in planned {
        let name = against.model.read(run)?;
        let is_itself = own.entry.scenario == against.entry.scenario && own.model.read(run)? == name;
        if is_itself && settings.get("against").is_some() && !own.reported.is_cross_validated() {
            continue;
        }
        let difference = match test {
            Test::Bootstrap([own, against]) => Difference::paired(&*run.get(*own)?, &*run.get(*against)?),
            Test::DeLong(difference) => Difference::clone(&*run.get(*difference)?),
        };
        let row = own.row(run)?.with("against", scenario.unwrap_or(name));
        let row = row.with("against_scenario", against.entry.scenario.as_str());
        families
            .entry((own.reported.name, scenario.unwrap_or(&own.entry.scenario)))
            .or_default()
            .push((row, difference));
    }
    let mut rows = Vec::new();
    for family in families.into_values() {
        let p: Vec<_> = family.iter().map(|(_, difference)| difference.p()).collect();
        let adjusted = if settings.text("adjust") == "holm" { stats::holm(&p) } else { p };
        rows.extend(
            family.into_iter().zip(adjusted).map(|((row, difference), p)| difference.add_to(row).with("p_adjusted", p)),
        );
    }
    Ok(rows)
}

fn present(rows: Vec<Row>, settings: &Settings, study: &Study, method: String) -> results::Analysis {
    let crosses = |row: &Row| {
        row["against_scenario"] != row["scenario"]
            && row["against_scenario"] != row["against"]
            && row["against_scenario"] != GIVEN
    };
    let against = if rows.iter().any(crosses) { "{against} ({against_scenario})" } else { "{against}" };
    let is_delong = settings.text("test") == "delong";
    let mut values = vec![
        Heading::new("AUC", "{auc:3}"),
        Heading::new("AUC of comparator", "{auc_against:3}"),
        interval("Difference (95% CI)", 4),
    ];
    values.extend(is_delong.then(|| Heading::new("z", "{z:2}")));
    values.push(Heading::new("p", "{p:p}"));
    values.extend((settings.text("adjust") == "holm").then(|| Heading::new("p, Holm adjusted", "{p_adjusted:p}")));
    let section = varying(&rows, &["partition", "scenario"]);
    let comparator = match settings.get("against") {
        Some(Value::Scenario(name)) => Some(format!("the predictor set “{}”", words::scenario(study, name))),
        Some(Value::Model(name)) => Some(format!("“{}”", words::model(study, name))),
        _ => None,
    };
    let test = when(is_delong, ", by DeLong's test");
    let (title, caption, label) = match &comparator {
        Some(other) => (
            format!("Comparison with {other}{test}"),
            format!("Differences in AUC from {other}{test}"),
            "{model}".to_owned(),
        ),
        None => (
            format!("Paired comparisons{test}"),
            format!("Paired differences in AUC{test}"),
            format!("{{model}} minus {against}"),
        ),
    };
    let mut keys = vec![Heading::new("Model", "{model}")];
    keys.extend(comparator.is_none().then(|| Heading::new("Comparator", against)));
    let view = View {
        caption: caption.clone(),
        section: section.clone(),
        keys,
        values,
        note: is_delong.then(|| "DeLong's test takes the participants as unweighted and independent.".to_owned()),
        ..View::default()
    };
    let chart = interval_chart(&caption, &label, "Difference in AUC", Some(0.0));
    let charts = vec![Chart { panel: section, ..chart }];
    results::Analysis { title, method, rows, views: vec![view], charts, ..Default::default() }
}

fn method(settings: &Settings, study: &Study, entries: &[Entry]) -> String {
    let name = |value: &Value| match value {
        Value::Model(name) => format!("“{}”", words::model(study, name)),
        best => words::entries(study, &Entry::of(study, best)),
    };
    let (what, is_by_scenario) = match settings.get("against") {
        Some(Value::Scenario(scenario)) => {
            (format!("each model with its own in the predictor set “{}”", words::scenario(study, scenario)), false)
        }
        Some(model) => (format!("each other model with that of {}", name(model)), true),
        None => {
            let pair = |pair: &Value| format!("{} with that of {}", name(&pair.items()[0]), name(&pair.items()[1]));
            (list(settings.list("pairs").iter().map(pair).collect(), "and"), true)
        }
    };
    let is_independent =
        study.survey.expressions().next().is_none() && study.datasets.iter().all(|dataset| dataset.person.is_none());
    let test = if settings.text("test") == "delong" {
        let caveat = ", which ignores the study's weights and any clustering";
        format!("Intervals and two-sided p values came from DeLong's paired test{}.", when(!is_independent, caveat))
    } else {
        let reference = if study.intervals.rao_wu {
            "t distribution on the design's degrees of freedom"
        } else {
            "normal distribution"
        };
        format!(
            "The standard error of each difference came from {} that both models shared, and intervals and two-sided \
             p values from the {reference}.",
            words::replicates(study)
        )
    };
    let tests = study.splits.iter().filter(|split| split.test).count();
    let families = [(tests > 1, "test set"), (is_by_scenario && study.scenarios.len() > 1, "predictor set")];
    let families: Vec<_> = families.into_iter().filter_map(|(several, family)| several.then_some(family)).collect();
    let adjustment = match settings.text("adjust") {
        "holm" if families.is_empty() => "The p values were adjusted by Holm's method.".to_owned(),
        "holm" => format!("The p values were adjusted by Holm's method within each {}.", families.join(" and ")),
        _ => "The p values were not adjusted for multiplicity.".to_owned(),
    };
    let what = format!("We compared the AUC of {what}, in the same participants.");
    words::paragraph([what.as_str(), &words::origin(study, entries), &test, &adjustment])
}
