//! A study as a set of facts, free of layout, comments, labels, constants and the order of its declarations.
//!
//! Registries keep digests for years, so the keys and spellings here are a stored format. A change to any of them, or
//! to a setting's default, needs a new `FORMAT` in `digest`.

use std::collections::{BTreeMap, BTreeSet};

use super::spelling::{Speller, column, expression, portable, quoted};
use crate::lang::{Dataset, Expression, JoinKind, ModelKind, Source, SplitRule, Study, Term, written};
use crate::plan;
use crate::schema::{Setting, Settings, commas};

/// In the order in which changes are told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Outcome,
    Cohort,
    Dataset,
    Survey,
    Variable,
    Scenario,
    Split,
    Model,
    Study,
    Analysis,
    Waiver,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Outcome => "outcome",
            Self::Cohort => "cohort",
            Self::Dataset => "dataset",
            Self::Survey => "survey",
            Self::Variable => "variable",
            Self::Scenario => "scenario",
            Self::Split => "split",
            Self::Model => "model",
            Self::Study => "study",
            Self::Analysis => "analysis",
            Self::Waiver => "waiver",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fact {
    Stated(String),
    /// A setting's default, which the digest leaves out.
    Default(String),
    /// Lines whose order matters.
    Lines(Vec<String>),
}

/// The key of the fact that says what a part is: a rule, a call's name, or its lines.
pub const ITSELF: &str = "";

pub type Facts = BTreeMap<String, Fact>;

/// By kind and name. The parts that every study has once have no name. Variants have meanings of their own.
pub struct Meaning(pub BTreeMap<(Kind, String), Facts>);

impl Meaning {
    pub fn of(study: &Study) -> Self {
        let registry = plan::registry();
        let speller = Speller { study, registry: &registry };
        let mut parts = BTreeMap::new();
        let mut add = |kind, name: &str, facts| drop(parts.insert((kind, name.to_owned()), facts));
        add(Kind::Study, "", header(study));
        add(Kind::Survey, "", survey(study));
        add(Kind::Outcome, "", outcome(study));
        let steps = study.cohort.iter().map(|step| {
            format!("{} when {}", if step.include { "include" } else { "exclude" }, expression(&step.condition))
        });
        add(Kind::Cohort, "", lines(steps));
        add(Kind::Split, "", splits(study));
        for own in &study.datasets {
            add(Kind::Dataset, &own.name, dataset(own, speller));
        }
        for (name, variable) in &study.variables {
            add(Kind::Variable, name, rules([(ITSELF, Some(&variable.expression))]));
        }
        for (name, scenario) in &study.scenarios {
            add(Kind::Scenario, name, lines(scenario.terms.iter().map(|own| term(study, own))));
        }
        for (name, model) in &study.models {
            let (itself, mut facts) = match &model.kind {
                ModelKind::Learner(call) => {
                    (call.name.clone(), settings(speller, &call.settings, speller.declared(call)))
                }
                ModelKind::Risk(key) => (format!("risk({})", column(study, key)), Facts::new()),
                ModelKind::Score(key) => (format!("score({})", column(study, key)), Facts::new()),
                ModelKind::Saved(path) => (format!("saved({})", location(&path.value)), Facts::new()),
            };
            let procedure = settings(speller, &model.procedure, registry.procedure);
            facts.extend(procedure.into_iter().map(|(key, fact)| (format!("procedure {key}"), fact)));
            facts.extend(stated([(ITSELF, Some(itself))]));
            add(Kind::Model, name, facts);
        }
        for (name, analysis) in &study.analyses {
            let mut facts = settings(speller, &analysis.call.settings, speller.declared(&analysis.call));
            facts.extend(stated([(ITSELF, Some(analysis.call.name.clone()))]));
            add(Kind::Analysis, name, facts);
        }
        for waiver in &study.waivers {
            add(Kind::Waiver, &waiver.finding.value, lines([]));
        }
        Self(parts)
    }
}

fn stated<'a>(facts: impl IntoIterator<Item = (&'a str, Option<String>)>) -> Facts {
    facts.into_iter().filter_map(|(key, text)| Some((key.to_owned(), Fact::Stated(text?)))).collect()
}

fn rules<'a>(rules: impl IntoIterator<Item = (&'a str, Option<&'a Expression>)>) -> Facts {
    stated(rules.into_iter().map(|(key, rule)| (key, rule.map(expression))))
}

fn lines(lines: impl IntoIterator<Item = String>) -> Facts {
    Facts::from([(ITSELF.to_owned(), Fact::Lines(lines.into_iter().collect()))])
}

fn settings(speller: Speller, settings: &Settings, declared: &[Setting]) -> Facts {
    let fact = |(name, text, is_default)| (name, if is_default { Fact::Default(text) } else { Fact::Stated(text) });
    speller.settings(settings, declared).into_iter().map(fact).collect()
}

fn header(study: &Study) -> Facts {
    let datasets = commas(study.datasets.iter().map(|dataset| written(&dataset.name).into_owned()));
    stated([
        ("seed", Some(study.seed.to_string())),
        ("data", Some(if study.public { "public" } else { "private" }.to_owned())),
        ("suppress_below", Some(study.suppress_below.to_string())),
        ("replicates", Some(study.intervals.replicates.to_string())),
        ("datasets", Some(datasets)),
    ])
}

fn survey(study: &Study) -> Facts {
    let mut facts = rules(study.survey.rules());
    facts.extend(stated([("single_cluster", study.survey.single_cluster_word().map(str::to_owned))]));
    facts
}

fn outcome(study: &Study) -> Facts {
    let (mut facts, horizon) = (rules(study.outcome.rules()), study.outcome.horizon());
    facts.extend(stated([
        ("name", Some(study.outcome.name.clone())),
        ("horizon", horizon.as_ref().map(f64::to_string)),
    ]));
    facts
}

fn splits(study: &Study) -> Facts {
    lines(study.splits.iter().map(|split| {
        let rule = match &split.rule {
            SplitRule::When(condition) => expression(condition),
            SplitRule::Random { share, by_outcome: false, by } if by.is_empty() => format!("random({share})"),
            SplitRule::Random { share, by_outcome, by } => {
                let outcome = by_outcome.then(|| "the outcome".to_owned());
                let by = outcome.into_iter().chain(by.iter().map(|key| column(study, key)));
                format!("random({share}, by = [{}])", commas(by))
            }
        };
        format!("{}{} = {rule}", if split.test { "test " } else { "" }, split.name)
    }))
}

fn term(study: &Study, term: &Term) -> String {
    match term {
        Term::Plain(key) => column(study, key),
        Term::Spline { column: key, knots } => format!("spline({}, knots = {knots})", column(study, key)),
        Term::Interaction(first, second) => format!("interaction({}, {})", column(study, first), column(study, second)),
        Term::AllExcept(names) => {
            format!("columns(except = [{}])", commas(BTreeSet::from_iter(names.iter().map(|name| written(name)))))
        }
    }
}

fn location(path: &str) -> String {
    quoted(&portable(path))
}

fn dataset(dataset: &Dataset, speller: Speller) -> Facts {
    let source = |source: &Source| match speller.arguments(&source.options, speller.registry.read) {
        options if options.is_empty() => location(&source.location),
        options => format!("{} {{ {options} }}", location(&source.location)),
    };
    let mut files = Vec::new();
    for part in &dataset.parts {
        files.push(format!("read {}", source(&part.read)));
        for join in &part.joins {
            let file = source(&join.source);
            match &join.kind {
                JoinKind::OneToOne => files.push(format!("join {file}")),
                JoinKind::ManyToOne { on } => files.push(format!("join {file} on {}", written(&on.value))),
                JoinKind::Summarise { on, summaries } => {
                    files.push(format!("summarise {file} on {}", written(&on.value)));
                    files.extend(summaries.iter().map(|summary| summary.written(expression)));
                }
            }
        }
        let constants = part.constants.iter().map(|(name, value)| format!("{} = {value}", written(name)));
        // Of two renames of one column, the first holds.
        let renames: BTreeMap<_, _> = part.renames.iter().rev().map(|(from, to)| (&from.value, to)).collect();
        let renames = renames.into_iter().map(|(from, to)| format!("rename {} to {}", written(from), written(to)));
        let absent = part.absent.iter().map(|name| format!("absent {}", written(&name.value)));
        let own = constants.chain(BTreeSet::from_iter(renames.chain(absent)));
        files.extend(own.map(|line| format!("{line} for {}", location(&part.read.location))));
    }
    let mut codes: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (name, missing) in dataset.missing.iter().flat_map(|own| own.columns.iter().map(move |name| (name, own))) {
        codes.entry(&name.value).or_default().extend(missing.codes.iter().map(ToString::to_string));
    }
    // `columns(except = …)` takes a dataset's own variables in their order.
    let order = speller.study.needs_every_column() && dataset.variables.len() > 1;
    let mut facts = lines(files);
    facts.extend(stated([
        ("id", dataset.id.as_ref().map(|id| id.value.clone())),
        ("person", dataset.person.as_ref().map(|person| person.value.clone())),
        ("order", order.then(|| commas(dataset.variables.keys().map(|name| written(name).into_owned())))),
    ]));
    facts.extend(codes.into_iter().map(|(name, codes)| (format!("missing {name}"), Fact::Stated(commas(codes)))));
    let variables = dataset.variables.iter().map(|(name, variable)| (name, expression(&variable.expression)));
    facts.extend(variables.map(|(name, rule)| (format!("variable {name}"), Fact::Stated(rule))));
    facts
}
