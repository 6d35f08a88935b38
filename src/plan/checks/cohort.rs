//! What keeps a cohort's rows from being fitted or evaluated.

use indexmap::IndexMap;

use super::saved::of_saved;
use crate::analyses::sample_size::width;
use crate::data::{Cohort, Role};
use crate::lang::{Diagnostic, Model, ModelKind, Study, Term};
use crate::learn::Scale;
use crate::tasks::{ModelFile, feature, subjects};

/// The most levels that a predictor may have, and the most coefficients of an interaction.
const MOST_LEVELS: usize = 1000;

pub fn of_cohort(study: &Study, cohort: &Cohort, saved: &IndexMap<String, ModelFile>) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let fit = cohort.partitions.iter().find(|partition| partition.role == Role::Fit);
    match (fit, study.learners().next()) {
        (None, Some((name, model, _))) => problems.push(
            Diagnostic::error(model.span, format!("`split` leaves no rows to fit `{name}` to"))
                .hint("narrow the test conditions, or keep only `risk`, `score` and `saved` models"),
        ),
        (Some(fit), Some((name, ..))) => {
            problems.extend(of_predictors(study, cohort, &fit.rows));
            let subjects = subjects(cohort, &fit.rows);
            problems.extend(subjects.outcome.short_follow_up(&subjects.weight).map(|longest| {
                let message = format!(
                    "no row of `fit` is followed to the horizon, so `{name}` cannot learn the risk there: the longest \
                     follow-up is {longest}"
                );
                Diagnostic::error(study.outcome.span, message)
                    .hint("shorten `horizon`, and check that it is in the unit of `time`")
            }));
        }
        _ => {}
    }
    let reported = cohort
        .partitions
        .iter()
        .filter(|partition| partition.role == if study.is_tested() { Role::Test } else { Role::Fit });
    let rows: Vec<u32> = reported.flat_map(|partition| partition.rows.iter().copied()).collect();
    problems.extend(study.models.iter().filter_map(|(name, model)| of_given(name, model, cohort, &rows)));
    problems.extend(of_saved(study, cohort, saved, &rows));
    problems
}

fn of_predictors(study: &Study, cohort: &Cohort, rows: &[u32]) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for scenario in study.scenarios.values() {
        for name in scenario.predictors() {
            let column = &cohort.columns[name];
            let problem = |message: String| Diagnostic::error(scenario.span, message);
            if rows.iter().all(|&row| column.is_missing(row as usize)) {
                problems.push(
                    problem(format!("`{name}` is missing in every row that models are fitted to"))
                        .hint("leave it out of the scenario"),
                );
            } else if column.levels().is_some()
                && let Some(levels) = feature(column, rows).scale.levels().filter(|&levels| levels > MOST_LEVELS)
            {
                let problem = problem(format!("`{name}` has {levels} levels, and a predictor may have {MOST_LEVELS}"));
                problems.push(problem.hint("group its levels with `case`, or leave it out if it names rows"));
            }
        }
        for term in &scenario.terms {
            if let Term::Interaction(first, second) = term {
                let columns = width(&cohort.columns[first], rows) * width(&cohort.columns[second], rows);
                if columns > MOST_LEVELS {
                    let message = format!(
                        "the interaction of `{first}` and `{second}` has {columns} coefficients, and may have {MOST_LEVELS}"
                    );
                    problems.push(Diagnostic::error(scenario.span, message).hint("group their levels with `case`"));
                }
            }
            if let Term::Spline { column, knots } = term {
                let mut values = feature(&cohort.columns[column], rows).values;
                values.retain(|value| !value.is_nan());
                if cohort.columns[column].levels().is_some() || crate::stats::spline::knots(&values, *knots).is_none() {
                    let problem = Diagnostic::error(
                        scenario.span,
                        format!("`{column}` has too few distinct numbers for a spline with {knots} knots"),
                    );
                    problems.push(problem.hint("use fewer knots, or the predictor as it is"));
                }
            }
        }
    }
    problems
}

/// A given model has no imputation to fall back on, and dropping its unknown rows would change who is compared.
fn of_given(name: &str, model: &Model, cohort: &Cohort, rows: &[u32]) -> Option<Diagnostic> {
    let (ModelKind::Risk(column) | ModelKind::Score(column)) = &model.kind else { return None };
    let stated = feature(&cohort.columns[column], rows);
    let problem = |message: String, hint: &str| Some(Diagnostic::error(model.span, message).hint(hint));
    if matches!(stated.scale, Scale::Category(_)) {
        return problem(
            format!("`{name}` needs numbers, and `{column}` holds levels"),
            "give each level its number with `case`, or take a labelled column's codes with `number(…)`",
        );
    }
    let missing = stated.values.iter().filter(|value| value.is_nan()).count();
    if missing > 0 {
        let hint =
            format!("leave them out with `cohort {{ include \"prediction known\" when not missing({column}) }}`");
        return problem(format!("`{name}` is missing in {missing} of the rows that it is evaluated on"), &hint);
    }
    let stray = stated
        .values
        .iter()
        .find(|value| !(0.0..=1.0).contains(*value))
        .filter(|_| matches!(model.kind, ModelKind::Risk(_)))?;
    problem(
        format!("`{name}` is {stray} in one row, and a risk lies between 0 and 1"),
        "divide a percentage by 100, or use `score(…)` for a ranking",
    )
}
