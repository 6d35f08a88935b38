//! Dotted paths into `results.json`, as claims and the author's prose write them.

use serde_json::Value;

use super::error::{Error, suggestion};

/// The value at a dotted path. A list takes an index from 0, and `best` after a scenario stands for its best model.
///
/// With `conditions`, the path names an analysis or a list, and the result is its one row whose fields have these values.
pub fn lookup<'a>(results: &'a Value, path: &str, conditions: &[(&str, &str)]) -> Result<&'a Value, Error> {
    let mut value = results;
    let names: Vec<&str> = path.split('.').collect();
    for (depth, &name) in names.iter().enumerate() {
        let best = depth.checked_sub(1).and_then(|before| results["best"][names[before]].as_str());
        let name = best.filter(|_| name == "best" && value.get(name).is_none()).unwrap_or(name);
        value = field(value, &if depth == 0 { "results.json".to_owned() } else { names[..depth].join(".") }, name)?;
    }
    if conditions.is_empty() { Ok(value) } else { row(value, path, conditions) }
}

/// One step down from `value`, which an error calls `parent`.
pub fn field<'a>(value: &'a Value, parent: &str, name: &str) -> Result<&'a Value, Error> {
    let found = match value {
        Value::Array(items) => name.parse().ok().and_then(|index: usize| items.get(index)),
        _ => value.get(name),
    };
    found.ok_or_else(|| {
        let known: Vec<String> = match value {
            Value::Object(fields) => fields.keys().cloned().collect(),
            Value::Array(items) if !items.is_empty() => vec![format!("0 to {}", items.len() - 1)],
            _ => Vec::new(),
        };
        let nearest = suggestion(name, known.iter().map(String::as_str)).filter(|_| value.is_object());
        Error::NoPath { parent: parent.to_owned(), name: name.to_owned(), nearest, known }
    })
}

fn row<'a>(table: &'a Value, path: &str, conditions: &[(&str, &str)]) -> Result<&'a Value, Error> {
    let rows = table.get("rows").unwrap_or(table).as_array().ok_or_else(|| Error::NoRows(path.to_owned()))?;
    for (name, _) in conditions {
        if let Some(first) = rows.first().filter(|_| rows.iter().all(|row| row.get(name).is_none())) {
            field(first, path, name)?;
        }
    }
    let matches =
        |row: &&Value| conditions.iter().all(|(name, text)| row.get(name).is_some_and(|value| is(value, text)));
    let found: Vec<&Value> = rows.iter().filter(matches).collect();
    let conditions = conditions.iter().map(|(name, text)| format!("{name} = {text}")).collect::<Vec<_>>().join(" and ");
    let path = path.to_owned();
    match found[..] {
        [row] => Ok(row),
        [] => Err(Error::NoRow { path, conditions }),
        [first, second, ..] => {
            let differing = first.as_object().into_iter().flatten().find(|(name, value)| second[name] != **value);
            let field = differing.map_or("another field", |(name, _)| name).to_owned();
            Err(Error::SeveralRows { path, conditions, count: found.len(), field })
        }
    }
}

fn is(value: &Value, text: &str) -> bool {
    match value {
        Value::String(own) => own == text,
        Value::Number(number) => text.parse().ok() == number.as_f64(),
        Value::Bool(logical) => text.parse() == Ok(*logical),
        _ => value.is_null() && text == "null",
    }
}
