//! What the study does, as the results state it.

mod dataset;
mod procedure;
mod saved;

use indexmap::{IndexMap, IndexSet};

use super::{Checked, has_best};
use crate::data::read::file_name;
use crate::lang::{self, Expression, ModelKind, SplitRule, Study, Term};
use crate::learn::learners;
use crate::results::{self, Description};
use crate::tasks::{Reported, outer_folds};

/// `review` adds the digest and what each variant changes.
pub fn study(checked: &Checked, reported: &[Reported]) -> Description {
    let study = &checked.study;
    let is_cross_validated = reported.iter().any(Reported::is_cross_validated) && study.learners().next().is_some();
    let criterion = |criterion: &lang::Criterion| results::Criterion {
        include: criterion.include,
        label: criterion.title(),
        rule: criterion.condition.to_string(),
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
        rounded: false,
        blind: checked.blind,
        only: Vec::new(),
        overrides: study.overrides.clone(),
        datasets: study.datasets.iter().map(dataset::dataset).collect(),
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

fn rules<'a>(named: impl IntoIterator<Item = (&'a str, Option<&'a Expression>)>) -> IndexMap<String, String> {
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
    let (rules, horizon) = (rules(outcome.rules()), outcome.horizon());
    results::Outcome { name: outcome.name.clone(), label: label(&outcome.name, &outcome.label), rules, horizon }
}

fn survey(survey: &lang::Survey) -> IndexMap<String, String> {
    let mut rules = rules(survey.rules());
    rules.extend(survey.single_cluster_word().map(|rule| ("single_cluster".to_owned(), rule.to_owned())));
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
            let file = file_name(&path.value);
            given("saved", format!("{file:?}"), saved::method(file, &checked.saved[name]))
        }
    };
    let fitted = if let ModelKind::Learner(call) = &model.kind { Some(call) } else { None };
    let rivals = study.learners().count();
    let competes = rivals > 1 && study.scenarios.keys().any(|scenario| has_best(study, scenario));
    let is_scored = competes || fitted.is_some_and(|call| call.grid_size() > 1);
    // A threshold that this study fixes replaces the file's.
    let mut procedure = checked.saved.get(name).map(saved::sentences).unwrap_or_default();
    procedure.extend(procedure::sentences(study, model, is_scored));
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
