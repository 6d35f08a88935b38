//! Whether the rows that are evaluated hold what each saved model learned from.

use indexmap::IndexMap;

use crate::data::{Cohort, Column};
use crate::lang::{Diagnostic, Literal, Study, written};
use crate::learn::Scale;
use crate::tasks::model_file::Input;
use crate::tasks::{ModelFile, feature};
use crate::words::list;

pub fn of_saved(study: &Study, cohort: &Cohort, files: &IndexMap<String, ModelFile>, rows: &[u32]) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (name, file) in files {
        for (input, scale) in file.about.predictors.iter().zip(&file.fit.encoder.scales) {
            let problem = match cohort.columns.get(&input.name) {
                Some(column) if rows.iter().all(|&row| column.is_missing(row as usize)) => unrecorded(study, input),
                Some(column) => mistyped(input, scale, column, rows).or_else(|| underived(study, input, scale)),
                None => Some(("its formula is too long to use".to_owned(), "export the model again".to_owned())),
            };
            problems.extend(problem.map(|(words, hint)| {
                let message = format!("`{name}` takes `{}`, but {words}", input.name);
                Diagnostic::error(study.models[name].span, message).hint(hint)
            }));
        }
    }
    problems
}

/// What is wrong, and what to type.
type Problem = Option<(String, String)>;

fn mistyped(input: &Input, scale: &Scale, column: &Column, rows: &[u32]) -> Problem {
    let (found, name) = (feature(column, rows), written(&input.name));
    let is_binary = |value: &f64| value.is_nan() || *value == 0.0 || *value == 1.0;
    let quoted = |levels: Vec<&String>| list(levels.iter().map(|level| format!("{level:?}")).collect(), "and");
    let (kind, example) = match (scale, column, &found.scale) {
        (Scale::Number, Column::Number(_), _) | (Scale::Logical, Column::Logical(_), _) => return None,
        (Scale::Number, Column::Logical(_), _) if input.usual == Some([0.0, 1.0]) => return None,
        (Scale::Logical, Column::Number(_), _) if found.values.iter().all(is_binary) => return None,
        (Scale::Category(known), _, Scale::Category(levels)) => {
            let unknown: Vec<_> = levels.iter().filter(|level| !known.contains(level)).collect();
            let hint = format!("map its values to {} with `levels` or `case`", quoted(known.iter().collect()));
            return (!unknown.is_empty()).then(|| (format!("it has never seen {}", quoted(unknown)), hint));
        }
        (Scale::Number, ..) => ("numbers".to_owned(), "number(…)"),
        (Scale::Logical, ..) => ("true or false".to_owned(), "… == 1"),
        (Scale::Category(known), ..) => (format!("the levels {}", quoted(known.iter().collect())), "levels(…)"),
    };
    let hint = format!("write `variables {{ {name} = {example} }}`");
    Some((format!("that holds {} here, where it learned from {kind}", column.kind()), hint))
}

/// What the model's study made from a column of the same name, as by a change of unit, looks like that column.
/// Only the type of a named category or logical shows which of the two it is.
fn underived(study: &Study, input: &Input, scale: &Scale) -> Problem {
    if *scale != Scale::Number && input.formula.is_none() {
        return None;
    }
    let as_asked = input.formula.clone().unwrap_or_else(|| written(&input.name).into_owned());
    let is_declared = |name: &String| study.datasets.iter().any(|dataset| dataset.variables.contains_key(name));
    let mut taken = study.columns.get(&input.name)?.columns().into_iter().map(|column| column.value);
    taken.find_map(|column| {
        let mut rules = input.rules.iter().filter(|rule| rule.columns.iter().any(|source| source.name == column));
        let rule = rules.find_map(|rule| rule.expression.as_ref().filter(|rule| **rule != as_asked))?;
        let name = written(&column);
        let own = if input.formula.is_none() { rule } else { "…" };
        (!is_declared(&column)).then(|| {
            (
                format!(
                    "its own study made that as `{rule}`, and this one does not say what its column `{column}` holds"
                ),
                format!("write `variables {{ {name} = {own} }}`, or `{name} = {name}` if the column needs no change"),
            )
        })
    })
}

/// A predictor with no value at all is imputed only where the study says that it has none.
fn unrecorded(study: &Study, input: &Input) -> Problem {
    let mut absent = study.datasets.iter().flat_map(|dataset| &dataset.parts).flat_map(|part| &part.absent);
    let stated = study.variables.get(&input.name).and_then(|variable| variable.expression.literal());
    let is_declared = stated == Some(&Literal::Missing) || absent.any(|name| name.value == input.name);
    let hint = format!("to impute it in every row, write `variables {{ {} = unknown }}`", written(&input.name));
    (!is_declared).then(|| ("that is missing in every row that it is evaluated on".to_owned(), hint))
}
