//! The content templates, which all three formats share, and what they may call.

use std::sync::Arc;

use indexmap::IndexSet;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Rest, Serde};
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value};
use serde_json::json;

use super::checklist::Item;
use super::error::{Error, suggestion};
use super::exhibits::{Exhibits, equation};
use super::labels::{label, named, place};
use super::markdown::{directive, mask};
use super::number::Format;
use super::{Input, facts, prose, text};
use crate::results::Description;
use crate::words::capitalised;

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../templates/report/", $name)))),*] };
}

/// Each template's file name and text. `report.md` includes the others.
pub const TEMPLATES: &[(&str, &str)] = built_in![
    "report.md",
    "macros.md",
    "front.md",
    "abstract.md",
    "introduction.md",
    "methods.md",
    "results.md",
    "discussion.md",
    "declarations.md",
    "appendix.md",
    "checklist.md"
];

/// Far more instructions than the largest study needs, and well under a second's worth.
const FUEL: u64 = 2_000_000;

/// The whole report as Markdown, with its values masked.
pub fn expand(
    input: &Input,
    results: &serde_json::Value,
    exhibits: &Exhibits,
    checklist: &[Item],
) -> Result<String, Error> {
    let known = || TEMPLATES.iter().map(|(name, _)| *name);
    if let Some(name) = input.templates.keys().find(|name| known().all(|known| known != *name)) {
        let (nearest, known) = (suggestion(name, known()), known().map(str::to_owned).collect());
        return Err(Error::UnknownTemplate { name: name.clone(), nearest, known });
    }
    let measured =
        input.results.performance.values().flat_map(|scenarios| scenarios.values().flat_map(|models| models.values()));
    let extra = json!({
        "file": {"name": input.study_name, "text": input.study_text, "sha256": input.study_sha256},
        "written": input.manuscript.entries().map(|(key, _)| key).collect::<Vec<_>>(),
        "checklist": checklist,
        "tables": exhibits.tables.keys().collect::<Vec<_>>(),
        "figures": exhibits.figures.keys().collect::<Vec<_>>(),
        "sets": exhibits.sets,
        "sections": facts::sections(input.results),
        "learners": facts::learners(&input.results.study),
        "predictors": facts::predictors(&input.results.study),
        "practices": facts::practices(input.results),
        "summaries": facts::summaries(input.results),
        "metrics": measured.flat_map(|metrics| metrics.keys()).collect::<IndexSet<_>>(),
        "equations": equation::equations(input.results),
    });
    let render = || {
        let mut environment = environment(Arc::new(input.results.study.clone()))?;
        for (name, value) in [results, &extra].into_iter().filter_map(|object| object.as_object()).flatten() {
            environment.add_global(name.clone(), Serde(value));
        }
        for (name, source) in TEMPLATES {
            environment.add_template(name, input.templates.get(*name).map_or(source, String::as_str))?;
        }
        environment.get_template("report.md")?.render(())
    };
    render().map_err(|error| Error::Template(explain(&error)))
}

/// The innermost cause, since an error in an included template is wrapped in one about the inclusion.
fn explain(error: &minijinja::Error) -> String {
    if let Some(inner) = std::error::Error::source(error).and_then(|source| source.downcast_ref()) {
        return explain(inner);
    }
    let (name, line) = (error.name().unwrap_or("report.md"), error.line().unwrap_or(1));
    let cause = match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => format!("it ran for more than {FUEL} steps: look for a loop that is too long"),
        (kind, Some(detail)) => format!("{kind}: {detail}"),
        (kind, None) => kind.to_string(),
    };
    let culprit = error.template_source().zip(error.range()).and_then(|(source, range)| source.get(range));
    format!("{name}, line {line}{}: {cause}", culprit.map_or_else(String::new, |culprit| format!(", at `{culprit}`")))
}

fn environment<'source>(study: Arc<Description>) -> Result<Environment<'source>, minijinja::Error> {
    let mut environment = Environment::new();
    // Jinja's usual comment would swallow a heading's `{#anchor}`.
    environment.set_syntax(
        SyntaxConfig::builder()
            .comment_delimiters("<!--", "-->")
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build()?,
    );
    environment.set_fuel(Some(FUEL));
    environment.set_recursion_limit(100);
    environment.set_debug(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    // With escaping on, what a macro returns is marked safe, and so is not masked twice.
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_formatter(|out, _, value| {
        let text = value.to_string();
        Ok(out.write_str(&if value.is_safe() { text } else { mask(&text) })?)
    });

    for kind in ["table", "figure", "remaining"] {
        environment.add_function(kind, move |name: &str| Value::from_safe_string(directive(kind, name)));
    }
    environment
        .add_function("prose", |keys: Rest<String>| Value::from_safe_string(directive("prose", &keys.join(" "))));
    for field in ["model", "scenario", "partition", "variant", "variable", "metric"] {
        let study = study.clone();
        environment.add_filter(field, move |name: &str| label(&study, field, name));
    }
    let own = study.clone();
    environment.add_filter("named", move |name: &str| named(&own, name));
    environment.add_filter("capitalised", capitalised);
    environment.add_filter("curled", |words: &str| text::curled(words));
    let own = study.clone();
    environment.add_filter("place", move |name: &str| place(&own, name));
    environment.add_filter("series", |items: Vec<String>| text::series(&items));
    environment.add_filter("sentence", |words: &str| text::sentence(words));
    environment.add_filter("count", |count: Option<f64>| Format::Count.or_absent(count));
    let own = study.clone();
    environment.add_filter("number", move |value: Option<f64>, format: Option<&str>| {
        parsed(format).map(|format| prose::estimate([value, None, None], None, format, &own))
    });
    environment.add_filter("estimate", move |estimate: Value, format: Option<&str>| {
        let part = |name: &str| estimate.get_attr(name).map(|part| f64::try_from(part).ok());
        let reason = estimate.get_attr("reason")?;
        Ok::<_, minijinja::Error>(prose::estimate(
            [part("estimate")?, part("lower")?, part("upper")?],
            reason.as_str(),
            parsed(format)?,
            &study,
        ))
    });
    Ok(environment)
}

fn parsed(format: Option<&str>) -> Result<Format, minijinja::Error> {
    let format = format.unwrap_or("3");
    Format::parse(format)
        .ok_or_else(|| minijinja::Error::new(ErrorKind::InvalidOperation, Error::Format(format.to_owned()).to_string()))
}
