//! One spelling for each expression and setting, however the study wrote it.

use crate::lang::{Expression, Node, Study};
use crate::schema::{Call, Fallback, Kind, Registry, Setting, Settings, Value, commas};

/// With each call to a `let` function replaced by its body, which is what it means.
pub fn expression(written: &Expression) -> String {
    let mut copy = written.clone();
    inline(&mut copy);
    copy.to_string()
}

fn inline(expression: &mut Expression) {
    expression.children_mut().into_iter().for_each(inline);
    if let Node::Applied { body, .. } = &expression.node {
        *expression = (**body).clone();
    }
}

/// A key of the study's `columns`.
pub fn column(study: &Study, key: &str) -> String {
    study.columns.get(key).map_or_else(|| key.to_owned(), expression)
}

/// A path as every system writes it.
pub fn portable(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").to_owned()
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// Spells settings. Those at their default are left out of a call, so that a release which adds a setting changes
/// no digest.
#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub study: &'a Study,
    pub registry: &'a Registry,
}

/// A setting's name, its value, and whether that is its default.
pub type Spelled = (String, String, bool);

impl Speller<'_> {
    /// In the order of their names.
    pub fn settings(&self, settings: &Settings, declared: &[Setting]) -> Vec<Spelled> {
        let spell = |(name, value): (&String, &Value)| {
            let setting = declared.iter().find(|setting| setting.name == name);
            let text = self.value(value, setting.map(|setting| &setting.kind));
            let is_default = setting.is_some_and(|setting| is_default(&text, setting.fallback));
            (name.clone(), text, is_default)
        };
        let mut spelled: Vec<Spelled> = settings.0.iter().map(spell).collect();
        spelled.sort();
        spelled
    }

    pub fn arguments(&self, settings: &Settings, declared: &[Setting]) -> String {
        let chosen = self.settings(settings, declared).into_iter().filter(|(.., is_default)| !is_default);
        commas(chosen.map(|(name, value, _)| format!("{name} = {value}")))
    }

    /// The settings of a learner or an analysis.
    pub fn declared(&self, call: &Call) -> &'static [Setting] {
        let mut known = self.registry.learners.iter().chain(&self.registry.analyses);
        known.find(|declaration| declaration.name == call.name).map_or(&[], |declaration| declaration.settings)
    }

    fn value(&self, value: &Value, kind: Option<&Kind>) -> String {
        let each = |items: &[Value]| commas(items.iter().map(|item| self.value(item, kind)));
        match value {
            Value::Number(number) => (number + 0.0).to_string(),
            Value::Text(text) => quoted(text),
            Value::List(items) => format!("[{}]", each(items)),
            Value::Tune(items) => format!("tune({})", each(items)),
            Value::Map(entries) => {
                let entry = |(key, value): (&String, &Value)| format!("{}: {}", quoted(key), self.value(value, kind));
                format!("{{ {} }}", commas(entries.iter().map(entry)))
            }
            Value::Call(call) => {
                let declared = kind.and_then(|kind| offered(kind, &call.name)).unwrap_or_else(|| self.declared(call));
                format!("{}({})", call.name, self.arguments(&call.settings, declared))
            }
            Value::Column(key) => column(self.study, key),
            Value::Logical(_)
            | Value::Word(_)
            | Value::Model(_)
            | Value::Best(_)
            | Value::Scenario(_)
            | Value::Variant(_) => value.to_string(),
        }
    }
}

/// The settings of the call of this name that a kind accepts.
fn offered(kind: &Kind, name: &str) -> Option<&'static [Setting]> {
    match kind {
        Kind::Call(calls) => calls.iter().find(|call| call.name == name).map(|call| call.settings),
        Kind::List(item) | Kind::Map(item) => offered(item, name),
        Kind::Either(kinds) => kinds.iter().find_map(|kind| offered(kind, name)),
        _ => None,
    }
}

fn is_default(text: &str, fallback: Fallback) -> bool {
    match fallback {
        Fallback::Required | Fallback::Absent => false,
        Fallback::Number(number) => text == number.to_string(),
        Fallback::Numbers(numbers) => text == format!("[{}]", commas(numbers.iter().map(f64::to_string))),
        Fallback::Logical(logical) => text == logical.to_string(),
        Fallback::Word(word) => text.strip_suffix("()").unwrap_or(text) == word,
    }
}
