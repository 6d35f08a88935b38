//! What the study does, as the results state it.

use indexmap::{IndexMap, IndexSet};

use super::{Checked, has_best, procedure_words, saved};
use crate::lang::{self, Expression, JoinKind, ModelKind, OutcomeRule, SingleCluster, SplitRule, Study, Term, written};
use crate::learn::learners;
use crate::results::{self, Description};
use crate::tasks::{Reported, outer_folds};

/// `review` adds the digest and what each variant changes.
pub fn study(checked: &Checked, reported: &[Reported]) -> Description {
    let study = &checked.study;
    let is_cross_validated = reported.iter().any(Reported::is_cross_validated) && study.learners().next().is_some();
    let criterion = |criterion: &lang::Criterion| {
        let rule = criterion.condition.to_string();
        results::Criterion { include: criterion.include, label: label(&rule, &criterion.label), rule }
    };
    let variant = |(name, variant): (&String, &lang::Variant)| {
        (name.clone(), results::Variant { label: label(name, &variant.label), changes: Vec::new() })
    };
    Description {
        title: study.title.clone(),
        digest: String::new(),
        seed: study.seed,
        public: study.public,
        suppress_below: study.suppress_below,
        blind: checked.blind,
        only: Vec::new(),
        overrides: study.overrides.clone(),
        datasets: study.datasets.iter().map(dataset).collect(),
        variables: variables(checked),
        eligibility: study.cohort.iter().map(criterion).collect(),
        outcome: outcome(&study.outcome),
        survey: survey(&study.survey),
        scenarios: study.scenarios.iter().map(|(name, own)| (name.clone(), scenario(checked, name, own))).collect(),
        splits: study.splits.iter().map(|own| (own.name.clone(), split(checked, own))).collect(),
        cross_validation_folds: is_cross_validated.then(|| outer_folds(checked.base())),
        intervals: if study.intervals.rao_wu { "rao_wu" } else { "bootstrap" }.to_owned(),
        replicates: study.intervals.replicates,
        models: study.models.iter().map(|(name, own)| (name.clone(), model(checked, name, own))).collect(),
        variants: study.variants.iter().map(variant).collect(),
        waivers: study.waivers.iter().map(|waiver| (waiver.finding.value.clone(), waiver.reason.clone())).collect(),
    }
}

fn label(name: &str, label: &Option<String>) -> String {
    label.as_deref().unwrap_or(name).to_owned()
}

fn rules<const COUNT: usize>(named: [(&str, Option<&Expression>); COUNT]) -> IndexMap<String, String> {
    named.into_iter().filter_map(|(name, rule)| Some((name.to_owned(), rule?.to_string()))).collect()
}

fn variables(checked: &Checked) -> IndexMap<String, results::Rule> {
    let study = &checked.study;
    let rule = |(name, label): (&String, &String)| {
        let expression =
            study.variables.get(name).map_or_else(|| &study.columns[name], |variable| &variable.expression);
        let columns: IndexSet<_> = study.lineage(expression).into_iter().map(|chain| chain.column).collect();
        let columns = columns.into_iter().collect();
        (name.clone(), results::Rule { label: label.clone(), rule: expression.to_string(), columns })
    };
    checked.labels.iter().map(rule).collect()
}

fn outcome(outcome: &lang::Outcome) -> results::Outcome {
    let (rules, horizon) = match &outcome.rule {
        OutcomeRule::Binary { positive, negative } => {
            (rules([("positive", Some(positive)), ("negative", negative.as_ref())]), None)
        }
        OutcomeRule::TimeToEvent { time, event, competing, horizon } => {
            (rules([("time", Some(time)), ("event", Some(event)), ("competing", competing.as_ref())]), Some(*horizon))
        }
    };
    results::Outcome { name: outcome.name.clone(), label: label(&outcome.name, &outcome.label), rules, horizon }
}

fn survey(survey: &lang::Survey) -> IndexMap<String, String> {
    let mut rules = rules([
        ("weight", survey.weight.as_ref()),
        ("strata", survey.strata.as_ref()),
        ("cluster", survey.cluster.as_ref()),
    ]);
    let rule = survey.single_cluster.map(|rule| if rule == SingleCluster::Merge { "merge" } else { "certainty" });
    rules.extend(rule.map(|rule| ("single_cluster".to_owned(), rule.to_owned())));
    rules
}

fn scenario(checked: &Checked, name: &str, scenario: &lang::Scenario) -> results::Scenario {
    let special = |term: &Term| match term {
        Term::Spline { column, knots } => {
            Some(format!("a restricted cubic spline of {} with {knots} knots", checked.labels[column]))
        }
        Term::Interaction(first, second) => {
            Some(format!("the interaction of {} with {}", checked.labels[first], checked.labels[second]))
        }
        Term::Plain(_) | Term::AllExcept(_) => None,
    };
    results::Scenario {
        label: label(name, &scenario.label),
        predictors: scenario.predictors().into_iter().map(str::to_owned).collect(),
        special_terms: scenario.terms.iter().filter_map(special).collect(),
    }
}

fn split(checked: &Checked, split: &lang::Split) -> results::Split {
    let described = results::Split { label: label(&split.name, &split.label), test: split.test, ..Default::default() };
    match &split.rule {
        SplitRule::When(condition) => results::Split { rule: Some(condition.to_string()), ..described },
        SplitRule::Random { share, by_outcome, by } => {
            let by = by_outcome
                .then(|| "the outcome".to_owned())
                .into_iter()
                .chain(by.iter().map(|name| checked.labels[name].clone()));
            results::Split { share: Some(*share), by: by.collect(), ..described }
        }
    }
}

fn model(checked: &Checked, name: &str, model: &lang::Model) -> results::ModelDescription {
    let study: &Study = &checked.study;
    let given = |learner: &str, argument: String, method: String| {
        (learner.to_owned(), format!("{learner}({argument})"), method)
    };
    let (learner, call, method) = match &model.kind {
        ModelKind::Learner(call) => (call.name.clone(), call.to_string(), learners::describe(call)),
        ModelKind::Risk(rule) => {
            given("risk", rule.clone(), format!("a given probability, {rule}, which was not fitted here"))
        }
        ModelKind::Score(rule) => {
            given("score", rule.clone(), format!("a given score, {rule}, which only ranks and was not fitted here"))
        }
        ModelKind::Saved(path) => {
            let file = path.value.rsplit(['/', '\\']).next().unwrap_or_default();
            given("saved", format!("{file:?}"), saved::method(file, &checked.saved[name]))
        }
    };
    let fitted = if let ModelKind::Learner(call) = &model.kind { Some(call) } else { None };
    let rivals = study.learners().count();
    let competes = rivals > 1 && study.scenarios.keys().any(|scenario| has_best(study, scenario));
    let is_scored = competes || fitted.is_some_and(|call| call.candidates().len() > 1);
    // A threshold that this study fixes replaces the file's.
    let mut procedure = checked.saved.get(name).map(saved::sentences).unwrap_or_default();
    procedure.extend(procedure_words::sentences(study, model, is_scored));
    results::ModelDescription {
        label: label(name, &model.label),
        fitted: fitted.is_some(),
        rebalances: fitted.is_some_and(|call| learners::traits(call).rebalances),
        procedure,
        learner,
        call,
        method,
    }
}

fn dataset(dataset: &lang::Dataset) -> results::Dataset {
    let file = |source: &lang::Source| source.location.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let names =
        |names: &[lang::Located<String>]| names.iter().map(|name| name.value.as_str()).collect::<Vec<_>>().join(", ");
    // Stacked parts repeat one another, and each sentence is said once.
    let mut sentences = IndexSet::new();
    if dataset.parts.len() > 1 {
        let files: Vec<String> = dataset.parts.iter().map(|part| file(&part.read)).collect();
        sentences.insert(format!("The rows of {} files were appended ({}).", files.len(), files.join(", ")));
    }
    let one_to_one = dataset
        .parts
        .iter()
        .flat_map(|part| &part.joins)
        .filter(|join| matches!(join.kind, JoinKind::OneToOne))
        .count();
    if let (Some(id), 1..) = (&dataset.id, one_to_one) {
        let files = if one_to_one == 1 {
            "One further file was".to_owned()
        } else {
            format!("{one_to_one} further files were")
        };
        sentences.insert(format!("{files} joined one to one on {}, keeping rows with no match.", id.value));
    }
    let mut files_by_cells = IndexMap::<String, IndexSet<String>>::new();
    for part in &dataset.parts {
        let part_name = file(&part.read);
        sentences.extend(part.joins.iter().filter_map(|join| match &join.kind {
            JoinKind::OneToOne => None,
            JoinKind::ManyToOne { on } => {
                Some(format!("{} was joined many to one on {}.", file(&join.source), on.value))
            }
            JoinKind::Summarise { on, summaries } => {
                let summaries: Vec<String> = summaries.iter().map(summary).collect();
                Some(format!(
                    "{} was reduced to one row for each {}: {}.",
                    file(&join.source),
                    on.value,
                    summaries.join("; ")
                ))
            }
        }));
        sentences.extend(
            part.renames
                .iter()
                .map(|(from, to)| format!("For the rows of {part_name}, {} was renamed {to}.", from.value)),
        );
        sentences.extend((!part.absent.is_empty()).then(|| {
            format!(
                "For the rows of {part_name}, {} could be absent, and then counted as missing.",
                names(&part.absent)
            )
        }));
        for source in part.sources() {
            if let Some(cells) = source.options.get("missing").filter(|cells| !cells.items().is_empty()) {
                let cells = lang::list(cells.items().iter().map(ToString::to_string).collect(), "or");
                files_by_cells.entry(cells).or_default().insert(file(source));
            }
        }
    }
    for (cells, files) in files_by_cells {
        let files = lang::list(files.into_iter().collect(), "and");
        sentences.insert(format!("In {files}, cells that held {cells} were treated as missing."));
    }
    for missing in &dataset.missing {
        let codes: Vec<String> = missing.codes.iter().map(ToString::to_string).collect();
        let (noun, verb) = if codes.len() == 1 { ("code", "was") } else { ("codes", "were") };
        let columns = lang::list(missing.columns.iter().map(|name| name.value.clone()).collect(), "and");
        sentences.insert(format!("The {noun} {} in {columns} {verb} treated as missing.", lang::list(codes, "and")));
    }
    let definitions: Vec<String> = dataset
        .variables
        .iter()
        .map(|(name, variable)| format!("{} = {}", written(name), variable.expression))
        .collect();
    sentences.extend((!definitions.is_empty()).then(|| format!("Its own variables were: {}.", definitions.join("; "))));
    results::Dataset {
        name: dataset.name.clone(),
        label: label(&dataset.name, &dataset.label),
        id: dataset.id.as_ref().map(|id| id.value.clone()),
        person: dataset.person.as_ref().map(|person| person.value.clone()),
        preparation: sentences.into_iter().collect(),
    }
}

fn summary(summary: &lang::Summary) -> String {
    let named = rules([("by", summary.by.as_ref()), ("when", summary.when.as_ref())]);
    let arguments: Vec<String> = summary
        .value
        .iter()
        .map(ToString::to_string)
        .chain(named.iter().map(|(name, rule)| format!("{name} = {rule}")))
        .collect();
    format!(
        "{} = {}({})",
        written(&summary.name),
        format!("{:?}", summary.reducer).to_lowercase(),
        arguments.join(", ")
    )
}
