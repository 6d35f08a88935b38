//! Checks a study's expressions against the types of the data's columns.

use indexmap::IndexMap;

use super::except::fill_in_columns;
use super::problem::{self, Problems};
use super::types::{Typer, Types};
use super::{DATASET, Diagnostic, ModelKind, OutcomeRule, Reducer, Study, Summary, Term, Type, Variable};

/// The study with `columns(except = …)` filled in, if it and its variants fit the appended table. `header` has
/// every name in the files, for suggestions.
pub fn bind(study: &Study, columns: &Types, header: &[String]) -> Result<Study, Vec<Diagnostic>> {
    let mut problems = Problems::default();
    let mut bound = study.clone().loaded();
    let mut fill = |study: &mut Study| fill_in_columns(study, columns, header, &mut problems);
    fill(&mut bound);
    bound.variants.values_mut().for_each(|variant| fill(&mut variant.study));
    for study in bound.with_variants() {
        check_study(study, columns, Some(header), &mut problems);
    }
    problems.or(bound)
}

/// The types of a dataset's own variables.
pub fn bind_variables(
    variables: &IndexMap<String, Variable>,
    columns: &Types,
    header: &[String],
) -> Result<Types, Vec<Diagnostic>> {
    let mut problems = Problems::default();
    let types = check_variables(variables, columns, Some(header), &mut problems);
    problems.or(types)
}

/// `columns` holds those of the long table and of the row that it is joined to.
pub fn type_of_summary(summary: &Summary, columns: &Types, header: &[String]) -> Result<Type, Vec<Diagnostic>> {
    let mut problems = Problems::default();
    let found = check_summary(summary, columns, Some(header), &mut problems);
    problems.or(found)
}

/// The checks that need no data.
pub(super) fn check_without_data(study: &Study, problems: &mut Problems) {
    let mut columns = Types::new();
    for dataset in &study.datasets {
        check_variables(&dataset.variables, &columns, None, problems);
        for summary in dataset.summaries() {
            check_summary(summary, &columns, None, problems);
        }
    }
    if study.datasets.len() > 1 {
        let levels = study.datasets.iter().map(|dataset| dataset.name.clone()).collect();
        columns.insert(DATASET.to_owned(), Type::Category { levels, coded: false });
    }
    for study in study.with_variants() {
        check_study(study, &columns, None, problems);
    }
}

fn check_variables(
    variables: &IndexMap<String, Variable>,
    columns: &Types,
    header: Option<&[String]>,
    problems: &mut Problems,
) -> Types {
    let mut types: Types = variables.keys().map(|name| (name.clone(), Type::Unknown)).collect();
    for (index, variable) in variables.values().enumerate() {
        types[index] = Typer { columns, variables: &types, header, problems }.check(&variable.expression).into_owned();
        // Long lists of levels are slow to merge over and over, so their check waits for the data.
        if let Type::Category { levels, .. } = &mut types[index]
            && header.is_none()
            && levels.len() > 200
        {
            *levels = Vec::new();
        }
    }
    types
}

fn check_summary(summary: &Summary, columns: &Types, header: Option<&[String]>, problems: &mut Problems) -> Type {
    let mut typer = Typer { columns, variables: &Types::new(), header, problems };
    if let Some(when) = &summary.when {
        typer.condition(when);
    }
    if let Some(by) = &summary.by {
        typer.ordered(by);
    }
    let Some(value) = &summary.value else { return Type::Number };
    match summary.reducer {
        Reducer::First | Reducer::Last => typer.check(value).into_owned(),
        Reducer::Min | Reducer::Max => typer.ordered(value),
        Reducer::Mean | Reducer::Sum => typer.number(value),
        Reducer::Any => typer.condition(value),
        Reducer::Count => {
            typer.check(value);
            Type::Number
        }
    }
}

fn check_study(study: &Study, columns: &Types, header: Option<&[String]>, problems: &mut Problems) {
    let variables = check_variables(&study.variables, columns, header, problems);
    let mut typer = Typer { columns, variables: &variables, header, problems };
    let mut conditions: Vec<_> = study.cohort.iter().map(|criterion| &criterion.condition).collect();
    let mut numbers: Vec<_> = study.survey.weight.iter().collect();
    match &study.outcome.rule {
        OutcomeRule::Binary { positive, negative } => conditions.extend([positive].into_iter().chain(negative)),
        OutcomeRule::TimeToEvent { time, event, competing, .. } => {
            numbers.push(time);
            conditions.extend([event].into_iter().chain(competing));
        }
    }
    conditions.extend(study.split_conditions());
    conditions.extend(study.conditions.iter().filter_map(|key| study.columns.get(key)));
    numbers.extend(study.models.values().filter_map(|model| match &model.kind {
        ModelKind::Risk(key) | ModelKind::Score(key) => study.columns.get(key),
        _ => None,
    }));
    for condition in conditions {
        typer.condition(condition);
    }
    for number in numbers {
        typer.number(number);
    }
    for design in study.survey.strata.iter().chain(&study.survey.cluster) {
        typer.check(design);
    }
    let types: IndexMap<_, _> = study.columns.iter().map(|(key, value)| (key.as_str(), typer.check(value))).collect();
    for term in study.scenarios.values().flat_map(|scenario| &scenario.terms) {
        for key in term.columns() {
            let (Some(found), Some(expression)) = (types.get(key), study.columns.get(key)) else { continue };
            match (&**found, term) {
                (Type::Date, _) => problems.add(problem::date_as_predictor(expression.span, expression)),
                (Type::Number | Type::Unknown, _) => {}
                (_, Term::Spline { .. }) => problems.add(problem::spline_of(expression.span, expression, found.noun())),
                _ => {}
            }
        }
    }
}
