//! Bringing in the models that other studies exported.

use indexmap::{IndexMap, IndexSet};

use super::rules;
use crate::data::Table;
use crate::data::read::{Cause, Record, Sources};
use crate::lang::{Diagnostic, Expression, Literal, ModelKind, Node, OutcomeRule, Span, Study, written};
use crate::tasks::ModelFile;
use crate::tasks::model_file::{Input, Source};
use crate::words::list;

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
            let (is_absent, problem) = (*error.cause == Cause::NotFound, error.diagnostic(Some(path.span)));
            vec![if is_absent { problem.hint(RUN_FIRST) } else { problem }]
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

fn ask_for(study: &mut Study, input: &Input, span: Span) {
    let variables = &study.variables;
    let formula = input.formula.as_ref().and_then(|formula| rules::parse(formula).ok());
    let expression = formula.unwrap_or(Expression { node: Node::Column(input.name.clone()), span });
    let expression = rules::with_variables(expression, |name| variables.contains_key(name));
    if let Some(expression) = expression {
        study.columns.entry(input.name.clone()).or_insert(rules::placed(expression, span));
    }
}

/// Refuses a model whose predictors the data lack, and says how its own study made them.
pub fn find_predictors(study: &Study, files: &Files, table: &Table) -> Result<(), Vec<Diagnostic>> {
    let problem = |(model, file): (&String, &ModelFile)| {
        let (mut lines, mut notes) = (IndexMap::new(), IndexSet::new());
        for input in &file.about.predictors {
            let read = study.columns.get(&input.name).map(Expression::columns).unwrap_or_default();
            for column in read.into_iter().filter(|column| table.column(&column.value).is_none()) {
                let name = written(&column.value).into_owned();
                let rule = input.rules.first();
                let made = rule.and_then(|rule| rule.expression.as_deref()).filter(|made| *made != name);
                let whole = input.formula.as_ref().zip(made).filter(|(formula, made)| formula != made);
                notes.extend(whole.map(|(formula, made)| format!("`{made}` for `{formula}`")));
                notes.extend(rule.iter().flat_map(|rule| &rule.columns).filter_map(missing_line));
                lines.entry(name).or_insert(made.filter(|_| input.formula.is_none()));
            }
        }
        let names = list(lines.keys().map(|name| format!("`{}`", name.trim_matches('`'))).collect(), "and");
        let message = format!("`{model}` takes {names}, which this study has neither as a variable nor as a column");
        let line = |(name, made): (&String, &Option<&str>)| format!("{name} = {}", made.unwrap_or("…"));
        let mut hint = format!("write `variables {{ {} }}`", Vec::from_iter(lines.iter().map(line)).join(", "));
        if lines.values().any(Option::is_some) {
            hint += " if the columns are like those of the model's own study";
        }
        if !notes.is_empty() {
            hint += &format!("; the model's study had {}", list(notes.into_iter().collect(), "and"));
        }
        (!lines.is_empty()).then(|| Diagnostic::error(study.models[model].span, message).hint(hint))
    };
    let problems: Vec<_> = files.iter().filter_map(problem).collect();
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn missing_line(source: &Source) -> Option<String> {
    let code = |cell: &String| cell.parse().map_or_else(|_| Literal::Text(cell.clone()), Literal::Number).to_string();
    let codes: Vec<_> = source.missing.iter().map(code).collect();
    (!codes.is_empty()).then(|| format!("`missing [{}] in [{}]`", codes.join(", "), written(&source.name)))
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
