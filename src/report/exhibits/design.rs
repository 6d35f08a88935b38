//! The tables and the figure that say who was studied, and from what.

use serde_json::json;

use super::{Exhibits, row};
use crate::report::draw::Figure;
use crate::report::draw::flow::{Card, Flow};
use crate::report::labels::{label, turn};
use crate::report::number::{WITHHELD, count_or_withheld as count};
use crate::report::text::series;
use crate::results::{Count, Group, Heading, Results, Step, View};

/// The partitions in their order of use. `cv` is the training set over again.
fn parts(results: &Results) -> Vec<(&str, &Group)> {
    let parts = results.partitions.iter().map(|(name, partition)| (name.as_str(), &partition.group));
    let mut parts: Vec<_> = parts.filter(|(name, _)| *name != "cv").collect();
    parts.sort_by_key(|(name, _)| turn(name));
    parts
}

impl Exhibits<'_> {
    pub(super) fn design(&mut self) {
        let Results { study, flow, sources, .. } = self.results;
        let view = |caption: &str, key: Heading, values: Vec<Heading>| View {
            caption: caption.to_owned(),
            keys: vec![key],
            values,
            ..View::default()
        };

        let rows = study.variables.iter().map(|(name, variable)| {
            let holders = study.scenarios.iter().filter(|(_, scenario)| scenario.predictors.contains(name));
            let scenarios: Vec<String> = holders.map(|(name, _)| label(study, "scenario", name)).collect();
            let role = match scenarios.len() {
                0 => "Other variables",
                _ => "Predictors",
            };
            let sets = (study.scenarios.len() > 1)
                .then(|| if scenarios.len() == study.scenarios.len() { "All".to_owned() } else { series(&scenarios) });
            row([
                json!({"role": role, "name": name, "label": variable.label, "rule": variable.rule, "scenarios": sets}),
            ])
        });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|row| row["role"] != "Predictors");
        let values = vec![
            Heading::new("Name", "{name:code}"),
            Heading::new("Definition", "{rule:code}"),
            Heading::new("Predictor sets", "{scenarios}"),
        ];
        let variables = view("Variables and their definitions", Heading::new("Variable", "{label}"), values);
        // Given models have no predictor set, and their predictors are no “other variables”.
        let section = (!study.scenarios.is_empty()).then(|| "{role}".to_owned());
        self.table("variable-definitions", View { section, ..variables }, rows);

        let groups = [("cohort", &self.results.cohort)].into_iter();
        let groups = groups.chain(parts(self.results));
        let rows = groups.map(|(name, group)| {
            let counts =
                json!({"partition": name, "n": group.n, "events": group.events, "prevalence": group.prevalence});
            row([counts, json!(group.persons.map(|persons| json!({"persons": persons}))), json!(group.follow_up)])
        });
        let time = study.outcome.rules.get("time").map_or("", String::as_str);
        let share = match (study.outcome.horizon, study.is_weighted()) {
            (None, false) => "Prevalence",
            (None, true) => "Weighted prevalence",
            (Some(_), false) => "Risk by the horizon",
            (Some(_), true) => "Weighted risk by the horizon",
        };
        let values = vec![
            Heading::new(if self.results.cohort.persons.is_some() { "Records" } else { "Participants" }, "{n:count}"),
            Heading::new("People", "{persons:count}"),
            Heading::new("Events", "{events:count}"),
            Heading::new(share, "{prevalence:%1}"),
            Heading::new(&format!("Total follow-up ({time})"), "{total:count}"),
            Heading::new("Censored before the horizon", "{censored:count}"),
        ];
        let competing = study
            .outcome
            .rules
            .contains_key("competing")
            .then(|| Heading::new("Competing events", "{competing:count}"));
        let values = values.into_iter().chain(competing).collect();
        self.table(
            "partition-sizes",
            view("Participants and events in each part of the data", Heading::new("Data", "{partition}"), values),
            rows.collect(),
        );

        let values = vec![Heading::new("Rows", "{rows:count}"), Heading::new("SHA-256", "{sha256:code}")];
        let rows = sources.iter().map(|source| {
            let rows = source.rows.map(|rows| json!({"rows": rows}));
            row([json!({"name": source.name}), json!(rows), json!({"sha256": source.sha256, "url": source.url})])
        });
        self.table(
            "source-files",
            view("Source files and their hashes", Heading::new("File", "{name}"), values),
            rows.collect(),
        );

        let values = vec![
            Heading::new("Rows with no match in it", "{unmatched:count}"),
            Heading::new("Its rows that were not used", "{unused:count}"),
        ];
        let rows = flow.joins.iter().map(|join| row([json!(join)])).collect();
        self.table(
            "source-joins",
            view("Unmatched rows in each join", Heading::new("Joined file", "{source}"), values),
            rows,
        );

        let first = row([json!({"label": "records read", "removed": 0, "remaining": flow.source, "unknown": 0})]);
        self.data.insert(
            "participant-flow".to_owned(),
            [first].into_iter().chain(flow.steps.iter().map(|step| row([json!(step)]))).collect(),
        );
        self.add(flow_figure(self.results));
    }
}

fn flow_figure(results: &Results) -> Figure {
    let Results { study, flow, cohort, .. } = results;
    let size = |n: Count| if n.is_some() { format!("n = {}", count(n)) } else { format!("n {WITHHELD}") };
    let counts = |group: &Group| {
        format!("{}; events {}{}", size(group.n), if group.events.is_some() { "= " } else { "" }, count(group.events))
    };
    let whole = vec!["Study cohort".to_owned(), counts(cohort)];
    let removal = |position: usize, step: &Step| -> Card {
        let criterion = study.eligibility.get(position);
        let reason = if criterion.is_some_and(|criterion| criterion.include) {
            format!("not meeting “{}”", step.label)
        } else {
            step.label.clone()
        };
        let unknown = match (step.unknown, criterion) {
            (None | Some(0), _) => None,
            (unknown, Some(criterion)) if !criterion.include => {
                Some(format!("({} with unknown status were kept)", count(unknown)))
            }
            (unknown, _) => Some(format!("(status unknown in {})", count(unknown))),
        };
        [format!("Excluded: {}", size(step.removed)), reason].into_iter().chain(unknown).collect()
    };
    let part = |(name, group): (&str, &Group)| {
        let folds = study.cross_validation_folds.filter(|_| name == "fit");
        let validation = folds.map(|folds| format!("{folds}-fold cross-validation"));
        [label(study, "partition", name), counts(group)].into_iter().chain(validation).collect()
    };
    let mut diagram = Flow {
        source: vec!["Source data".to_owned(), size(flow.source)],
        steps: flow
            .steps
            .iter()
            .enumerate()
            .map(|(position, step)| (removal(position, step), vec![size(step.remaining)]))
            .collect(),
        partitions: parts(results).into_iter().map(part).collect(),
    };
    *diagram.steps.last_mut().map_or(&mut diagram.source, |(_, remaining)| remaining) = whole;
    let cards =
        [&diagram.source].into_iter().chain(diagram.steps.iter().flat_map(|(removed, remaining)| [removed, remaining]));
    let cards: Vec<String> = cards.chain(&diagram.partitions).map(|card| card.join(", ")).collect();
    let description = format!("Flow diagram. {}.", cards.join(". "));
    Figure::new("participant-flow", "Flow of participants through the study.".to_owned(), description, |width| {
        diagram.draw(width)
    })
}
