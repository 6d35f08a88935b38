//! Bringing in the models that other studies exported.

use indexmap::IndexMap;

use super::rules;
use crate::data::read::{Cause, Record, Sources};
use crate::data::{Cohort, Column, Role};
use crate::lang::{Diagnostic, Expression, Literal, ModelKind, Node, OutcomeRule, Span, Study, list, written};
use crate::learn::{Filler, Scale};
use crate::tasks::model_file::Input;
use crate::tasks::{ModelFile, feature};

type Files = IndexMap<String, ModelFile>;

const RUN_FIRST: &str = "run the study that fits it, which writes `NAME-results/models/SCENARIO.MODEL.model`; \
    the path starts at this study's own folder";

/// Reads each `saved` model, and makes the study and its variants ask for its predictors.
pub fn load(study: &mut Study, sources: &Sources) -> Result<(Files, Vec<Record>), Vec<Diagnostic>> {
    let (mut files, mut records, mut problems) = (Files::new(), Vec::new(), Vec::new());
    for (name, model) in study.models.clone() {
        let ModelKind::Saved(path) = &model.kind else { continue };
        let problem = |cause: String| vec![Diagnostic::error(path.span, cause)];
        let (bytes, record) = sources.bytes(&path.value).map_err(|error| {
            let is_absent = *error.cause == Cause::NotFound;
            let hint = if is_absent { Some(RUN_FIRST.to_owned()) } else { error.hint() };
            vec![Diagnostic { hint, ..Diagnostic::error(path.span, error.to_string()) }]
        })?;
        let file =
            ModelFile::from_bytes(&bytes).map_err(|error| problem(format!("cannot use {}: {error}", record.name)))?;
        problems.extend(of_outcome(study, &name, &file, path.span));
        for input in &file.about.predictors {
            ask_for(study, input, path.span);
            study.variants.values_mut().for_each(|variant| ask_for(&mut variant.study, input, path.span));
        }
        files.insert(name, file);
        records.push(record);
    }
    if problems.is_empty() { Ok((files, records)) } else { Err(problems) }
}

/// What the model is, as a noun phrase for the methods section.
pub fn method(name: &str, file: &ModelFile) -> String {
    let labels = list(file.about.predictors.iter().map(|input| input.label.clone()).collect(), "and");
    let inputs = if file.about.predictors.is_empty() { "no predictor" } else { &labels };
    format!("a model that another study exported as {name}, applied unchanged to {inputs}")
}

/// The steps that the file brings with it, in sentences for the methods section.
pub fn sentences(file: &ModelFile) -> IndexMap<String, String> {
    let filler = match file.fit.encoder.filler {
        Filler::Typical(_) => "its median or most common level in the data",
        Filler::Conditional(_) => {
            "its expected value given the participant's other predictors, as learned from the data"
        }
    };
    let impute = format!("A missing predictor was replaced by {filler} on which the existing model was developed.");
    let threshold = file.about.finish.threshold.map(|threshold| {
        let rounded = format!("{threshold:.3e}").parse().unwrap_or(threshold);
        format!(
            "A participant was classed as positive when their predicted risk was at or above {rounded}, \
             the threshold that came with the existing model."
        )
    });
    let steps = [("impute", Some(impute)), ("threshold", threshold)];
    steps.into_iter().filter_map(|(step, sentence)| Some((step.to_owned(), sentence?))).collect()
}

fn ask_for(study: &mut Study, input: &Input, span: Span) {
    let variables = &study.variables;
    let formula = input.formula.as_ref().and_then(|formula| rules::parse(formula).ok());
    let expression = formula.unwrap_or(Expression { node: Node::Column(input.name.clone()), span });
    let expression = rules::with_variables(expression, |name| variables.contains_key(name));
    if let Some(expression) = expression {
        study.columns.entry(input.name.clone()).or_insert(rules::placed(expression, span));
    }
}

fn of_outcome(study: &Study, name: &str, file: &ModelFile, span: Span) -> Option<Diagnostic> {
    let (message, hint) = match (&file.about.follow_up, &study.outcome.rule) {
        (None, OutcomeRule::Binary { .. }) => return None,
        (Some(own), OutcomeRule::TimeToEvent { horizon, .. }) if own.horizon == *horizon => return None,
        (None, _) => (
            format!("`{name}` predicts a binary outcome, and this study's is a time to event"),
            "define the outcome with `positive`, as the model's own study did".to_owned(),
        ),
        (Some(own), OutcomeRule::Binary { .. }) => (
            format!("`{name}` predicts a time to event, and this study's outcome is binary"),
            format!("give the outcome a `time`, an `event` and `horizon = {}`", own.horizon),
        ),
        (Some(own), OutcomeRule::TimeToEvent { horizon, .. }) => (
            format!("`{name}` gives the risk at the horizon {}, and this study's is {horizon}", own.horizon),
            format!("write `horizon = {}`, with `time` in the unit of the model's own: {}", own.horizon, own.time),
        ),
    };
    Some(Diagnostic::error(span, message).related(study.outcome.span, "the outcome").hint(hint))
}

/// Whether the rows that are evaluated hold what each saved model learned from.
pub fn check(study: &Study, cohort: &Cohort, files: &Files) -> Vec<Diagnostic> {
    if files.is_empty() {
        return Vec::new();
    }
    let role = if study.is_tested() { Role::Test } else { Role::Fit };
    let reported = cohort.partitions.iter().filter(|partition| partition.role == role);
    let rows: Vec<u32> = reported.flat_map(|partition| partition.rows.iter().copied()).collect();
    let mut problems = Vec::new();
    for (name, file) in files {
        for (input, scale) in file.about.predictors.iter().zip(&file.fit.encoder.scales) {
            let problem = match cohort.columns.get(&input.name) {
                Some(column) if rows.iter().all(|&row| column.is_missing(row as usize)) => unrecorded(study, input),
                Some(column) => mistyped(input, scale, column, &rows).or_else(|| underived(study, input, scale)),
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
