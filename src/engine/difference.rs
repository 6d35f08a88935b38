//! How a setting changed, in words.

use serde_json::Value as Json;

/// Words for the first place where two values differ. `name` is that of the nearest field around them.
pub(super) fn difference(name: &str, before: &Json, now: &Json) -> Option<String> {
    match (before, now) {
        _ if before == now => None,
        (Json::Object(old), Json::Object(new)) if old.keys().eq(new.keys()) => {
            // A variant of an enum, marked by its capital, and a call's name say what a setting is, and not which.
            let is_setting = |key: &str| name.is_empty() || !(key.starts_with(char::is_uppercase) || key == "name");
            old.iter().find_map(|(key, value)| difference(if is_setting(key) { key } else { name }, value, &new[key]))
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            // A list of two that starts with the same text is a name and its value.
            let name = match (&old[..], &new[..]) {
                ([Json::String(key), _], [same, _]) if same == key => key,
                _ => name,
            };
            old.iter().zip(new).find_map(|(before, now)| difference(name, before, now))
        }
        _ => {
            let subject = if name.is_empty() { "the value".to_owned() } else { format!("`{name}`") };
            Some(match (show(before), show(now)) {
                (Some(before), Some(now)) => format!("{subject} went from {before} to {now}"),
                _ => format!("{subject} changed"),
            })
        }
    }
}

/// A value as a person would write it, if it is short.
fn show(value: &Json) -> Option<String> {
    let text = match value {
        Json::Null => "none".to_owned(),
        Json::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        _ => value.to_string(),
    };
    (text.len() <= 60).then_some(text)
}
