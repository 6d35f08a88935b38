//! The author's prose, with its citations of results filled in.

use serde_json::Value;

use super::error::Error;
use super::exhibits::pattern::literal;
use super::labels::{label, named};
use super::markdown::{mask, unmask};
use super::number::Format;
use super::path::{field, lookup};
use super::text::series;
use crate::results::Description;

/// The prose with each `{{ citation }}` as the report prints it.
pub fn filled(prose: &str, results: &Value, study: &Description) -> Result<String, Error> {
    cite(prose, results, study).map(|text| unmask(&text))
}

/// Markdown in which each `{{ citation }}` has become masked text.
pub fn cite(prose: &str, results: &Value, study: &Description) -> Result<String, Error> {
    let mut parts = prose.split("{{");
    let mut text = plain(parts.next().unwrap_or_default(), results)?.to_owned();
    for part in parts {
        let unclosed = || Error::Citation(format!("{{{{{}", part.lines().next().unwrap_or_default()));
        let (citation, rest) = part.split_once("}}").ok_or_else(unclosed)?;
        text += &mask(&cited(citation.trim(), results, study)?);
        text += plain(rest, results)?;
    }
    Ok(text)
}

/// Text between citations. It may not hold a result's path in single braces, or as R Markdown's inline code.
fn plain<'a>(text: &'a str, results: &Value) -> Result<&'a str, Error> {
    for (open, close) in [("{", '}'), ("`r ", '`')] {
        let mut enclosed = text.split(open).skip(1).filter_map(|rest| Some(rest.split_once(close)?.0.trim()));
        if let Some(path) = enclosed.find(|path| path.contains('.') && lookup(results, path, &[]).is_ok()) {
            return Err(Error::Uncited(path.to_owned()));
        }
    }
    Ok(text)
}

/// `PATH`, or `PATH[FIELD=VALUE, …]` with perhaps `.FIELD`, and then perhaps `:FORMAT`.
fn cited(citation: &str, results: &Value, study: &Description) -> Result<String, Error> {
    let unreadable = || Error::Citation(citation.to_owned());
    let (address, format) = match citation.rsplit_once(':').map(|(address, format)| (address, format.trim())) {
        Some((address, format)) if Format::parse(format).is_some() => (address.trim(), Format::parse(format)),
        // The path of an interaction's coefficient has a colon of its own.
        Some((address, format))
            if !format.contains(']')
                && (address.contains(']') || lookup(results, address.trim(), &[]).is_ok())
                && lookup(results, citation, &[]).is_err() =>
        {
            return Err(Error::Format(format.to_owned()));
        }
        _ => (citation, None),
    };
    let found = match address.split_once('[') {
        None => lookup(results, address, &[]),
        Some((path, rest)) => {
            let (conditions, column) = rest.rsplit_once(']').ok_or_else(unreadable)?;
            let row = lookup(results, path.trim(), &pairs(conditions).ok_or_else(unreadable)?);
            match column.strip_prefix('.') {
                Some(column) => row.and_then(|row| field(row, path, column)),
                None if column.is_empty() => row,
                None => return Err(unreadable()),
            }
        }
    };
    let is_computed =
        ["performance.", "curves.", "analyses.", "models.", "best."].iter().any(|part| address.starts_with(part));
    if found.is_err() && is_computed && is_partial(study) {
        return Ok("[not computed in this run]".to_owned());
    }
    print(found?, address, format, study).ok_or_else(|| Error::NotPrintable(address.to_owned()))
}

/// Such a run lacks results that the prose may rightly cite.
pub fn is_partial(study: &Description) -> bool {
    study.blind || !study.only.is_empty()
}

/// A value with a comma in it stands in double quotes.
fn pairs(conditions: &str) -> Option<Vec<(&str, &str)>> {
    let mut quoted = false;
    let conditions = conditions.split(|character| {
        quoted ^= character == '"';
        character == ',' && !quoted
    });
    conditions
        .map(|pair| pair.split_once('=').map(|(name, value)| (name.trim(), value.trim().trim_matches('"'))))
        .collect()
}

fn print(value: &Value, address: &str, format: Option<Format>, study: &Description) -> Option<String> {
    let name = address.rsplit('.').next().unwrap_or(address);
    let is_p = (name == "p" || name.starts_with("p_")) && address.starts_with("analyses.");
    let exact = address.starts_with("study.") || address.contains(".settings.");
    Some(match value {
        Value::Null => "[not available]".to_owned(),
        Value::String(text) if address.starts_with("best.") || name == "model" => named(study, text),
        Value::String(text) => label(study, name, text),
        Value::Number(number) => match format {
            None | Some(Format::Fixed(_)) if is_p => Format::P,
            Some(format) => format,
            None if exact => return Some(literal(value)),
            None if address.contains(".coefficients.") || address.contains(".standard_errors.") => {
                Format::Significant(4)
            }
            None if number.is_f64() => Format::Fixed(3),
            None => Format::Count,
        }
        .figure(number.as_f64()?, study),
        Value::Bool(_) => literal(value),
        Value::Array(items) => {
            let items: Option<Vec<String>> =
                items.iter().map(|item| print(item, address, format, study).filter(|_| !item.is_object())).collect();
            series(&items?)
        }
        Value::Object(fields) => {
            let part = |name: &str| fields.get(name).and_then(Value::as_f64);
            fields.get("estimate")?;
            let reason = fields.get("reason").and_then(Value::as_str);
            estimate(
                [part("estimate"), part("lower"), part("upper")],
                reason,
                format.unwrap_or(Format::Fixed(3)),
                study,
            )
        }
    })
}

/// An estimate with its limits, as a sentence states it.
pub fn estimate(parts: [Option<f64>; 3], reason: Option<&str>, format: Format, study: &Description) -> String {
    match parts.map(|part| part.map(|value| format.figure(value, study))) {
        [Some(estimate), Some(lower), Some(upper)] => format!("{estimate} (95% CI {lower} to {upper})"),
        [Some(estimate), ..] => estimate,
        _ => reason
            .map_or("not available".to_owned(), |reason| format!("not available ({})", reason.trim_end_matches('.'))),
    }
}
