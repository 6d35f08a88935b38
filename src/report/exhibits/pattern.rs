//! Patterns, such as `{estimate:3} ({lower:3} to {upper:3})`, filled from a row.

use serde_json::Value;

use crate::report::labels::label;
use crate::report::number::{Format, significant};
use crate::results::{Description, Row, number};

enum Piece<'a> {
    Text(&'a str),
    Field(&'a str, &'a str),
}

fn pieces(pattern: &str) -> impl Iterator<Item = Piece<'_>> {
    pattern.split_inclusive('}').flat_map(|part| match part.strip_suffix('}').and_then(|part| part.rsplit_once('{')) {
        Some((text, field)) => {
            let (name, format) = field.split_once(':').unwrap_or((field, ""));
            [Piece::Text(text), Piece::Field(name, format)]
        }
        None => [Piece::Text(part), Piece::Text("")],
    })
}

/// Each field's name and format.
pub fn fields(pattern: &str) -> impl Iterator<Item = (&str, &str)> {
    pieces(pattern).filter_map(|piece| match piece {
        Piece::Field(name, format) => Some((name, format)),
        Piece::Text(_) => None,
    })
}

/// Whether the row has a value for each field.
pub fn is_complete(pattern: &str, row: &Row) -> bool {
    fields(pattern).all(|(name, _)| row.get(name).is_some_and(|value| !value.is_null()))
}

pub fn fill(pattern: &str, row: &Row, study: &Description) -> String {
    let measurements = fields(pattern).filter(|(_, format)| *format == "m").filter_map(|(name, _)| number(row, name));
    let measured = Format::suiting(measurements.fold(0.0, |most, value| value.abs().max(most)));
    let piece = |piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Field(name, format) => match row.get(name) {
            None => String::new(),
            Some(Value::Null) => Format::parse(format).unwrap_or(measured).or_absent(None),
            Some(Value::String(text)) => label(study, name, text).replace(['\n', '\r'], " "),
            Some(value) => match (value.as_f64(), Format::parse(format).or((format == "m").then_some(measured))) {
                (Some(number), Some(format)) => format.figure(number, study),
                _ => literal(value).replace('-', "−"),
            },
        },
    };
    pieces(pattern).map(piece).collect()
}

/// Empty where there is no pattern, or the row has none of its fields.
pub fn title(pattern: Option<&String>, row: &Row, study: &Description) -> String {
    let applies = |pattern: &&String| {
        fields(pattern).next().is_none()
            || fields(pattern).any(|(name, _)| row.get(name).is_some_and(|value| !value.is_null()))
    };
    pattern.filter(applies).map_or_else(String::new, |pattern| fill(pattern, row, study))
}

/// A setting or other value, much as a study would write it.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => significant(number.as_f64().unwrap_or(0.0), 10),
        Value::Array(items) => format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => format!("({})", settings(fields)),
        other => other.to_string(),
    }
}

pub fn settings<'a>(settings: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    settings.into_iter().map(|(name, value)| format!("{name} = {}", literal(value))).collect::<Vec<_>>().join(", ")
}
