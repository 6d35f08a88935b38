//! Checked values of settings.

use std::fmt::{self, Display};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Number(f64),
    Logical(bool),
    Text(String),
    Word(String),
    List(Vec<Value>),
    Map(IndexMap<String, Value>),
    Call(Call),
    /// The candidates of a searched setting.
    Tune(Vec<Value>),
    Model(String),
    /// The best model of this scenario.
    Best(String),
    Scenario(String),
    Variant(String),
    /// A key of the study's `columns`.
    Column(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub name: String,
    pub settings: Settings,
}

/// Settings in their declared order, with defaults filled in, so that equal meaning gives equal bytes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings(pub IndexMap<String, Value>);

impl Value {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The text of a string or a word, or the name that the value refers to.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text)
            | Self::Word(text)
            | Self::Model(text)
            | Self::Scenario(text)
            | Self::Variant(text)
            | Self::Column(text) => Some(text),
            _ => None,
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The items of a list. Any other value is its own only item.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    /// Every value that tuning may give this one.
    fn candidates(&self) -> Vec<Value> {
        match self {
            Self::Tune(values) => values.iter().flat_map(Self::candidates).collect(),
            Self::Call(call) => call.candidates().into_iter().map(Self::Call).collect(),
            fixed => vec![fixed.clone()],
        }
    }
}

impl Call {
    /// The tuning grid, with the last setting varying fastest. An untuned call is its own only candidate.
    pub fn candidates(&self) -> Vec<Call> {
        let mut grid = vec![Call { name: self.name.clone(), settings: Settings::default() }];
        for (name, value) in &self.settings.0 {
            let values = value.candidates();
            grid = grid.iter().flat_map(|call| values.iter().map(|value| call.with(name, value.clone()))).collect();
        }
        grid
    }

    /// The number of its candidates, which may be far too many to list.
    pub fn grid_size(&self) -> usize {
        fn size(value: &Value) -> usize {
            match value {
                Value::Tune(values) => values.iter().map(size).fold(0, usize::saturating_add),
                Value::Call(call) => call.grid_size(),
                _ => 1,
            }
        }
        self.settings.0.values().map(size).fold(1, usize::saturating_mul)
    }

    /// This call with one setting added or replaced.
    pub fn with(&self, name: &str, value: Value) -> Call {
        let mut call = self.clone();
        call.settings.0.insert(name.to_owned(), value);
        call
    }
}

/// The typed readers panic where a setting is unset or of another kind. The checker has already
/// held each value to its declaration, so that is a fault in the declaration.
impl Settings {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    /// The number, unless the setting is unset or holds a word such as `none`.
    pub fn optional_number(&self, name: &str) -> Option<f64> {
        self.get(name)?.number()
    }

    pub fn optional_text(&self, name: &str) -> Option<&str> {
        self.get(name)?.text()
    }

    pub fn number(&self, name: &str) -> f64 {
        declared(name, self.optional_number(name))
    }

    pub fn whole(&self, name: &str) -> usize {
        self.number(name) as usize
    }

    pub fn logical(&self, name: &str) -> bool {
        *declared(name, self.get(name)) == Value::Logical(true)
    }

    pub fn text(&self, name: &str) -> &str {
        declared(name, self.optional_text(name))
    }

    pub fn call(&self, name: &str) -> &Call {
        declared(name, self.get(name).and_then(Value::call))
    }

    /// The items of a list, or none where the setting is unset.
    pub fn list(&self, name: &str) -> &[Value] {
        self.get(name).map_or(&[], Value::items)
    }
}

fn declared<T>(name: &str, value: Option<T>) -> T {
    value.unwrap_or_else(|| panic!("the setting `{name}` is read in another way than it is declared"))
}

impl<Name: Into<String>> FromIterator<(Name, Value)> for Settings {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Value)>>(pairs: Pairs) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

pub fn commas(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Values print as a study would write them.
impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Logical(logical) => write!(out, "{logical}"),
            Self::Text(text) => write!(out, "{text:?}"),
            Self::List(items) => write!(out, "[{}]", commas(items)),
            Self::Map(entries) => {
                write!(out, "{{ {} }}", commas(entries.iter().map(|(key, value)| format!("{key}: {value}"))))
            }
            Self::Call(call) => call.fmt(out),
            Self::Tune(values) => write!(out, "tune({})", commas(values)),
            Self::Best(scenario) => write!(out, "best({scenario})"),
            Self::Word(name) | Self::Model(name) | Self::Scenario(name) | Self::Variant(name) | Self::Column(name) => {
                out.write_str(name)
            }
        }
    }
}

impl Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}({})", self.name, self.settings)
    }
}

impl Display for Settings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&commas(self.0.iter().map(|(name, value)| format!("{name} = {value}"))))
    }
}
