//! How a learner, an analysis or a reader declares its settings, and the values that a study gives them.

mod value;

pub use value::{Call, Settings, Value, commas};

/// Something that a study can call, such as `forest(trees = 300)`. Arguments without a name fill
/// the settings in their declared order.
#[derive(Debug)]
pub struct Declaration {
    pub name: &'static str,
    /// A noun phrase with no full stop, for the methods text, the editor and the reference.
    pub summary: &'static str,
    pub settings: &'static [Setting],
}

#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    pub kind: Kind,
    pub fallback: Fallback,
    /// A noun phrase with no full stop, such as "the number of trees".
    pub help: &'static str,
}

impl Setting {
    pub const fn new(name: &'static str, kind: Kind, fallback: Fallback, help: &'static str) -> Self {
        Self { name, kind, fallback, help }
    }

    /// One that stays unset where the study leaves it out.
    pub const fn optional(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self::new(name, kind, Fallback::Absent, help)
    }
}

/// What a setting accepts.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    /// A number from the first limit to the second, both included.
    Within(f64, f64),
    /// A number strictly between the limits.
    Between(f64, f64),
    /// A number above the first limit, up to and including the second.
    Above(f64, f64),
    /// A whole number from the first limit to the second, both included.
    Whole(u32, u32),
    Logical,
    Text,
    /// One of these bare words.
    Word(&'static [&'static str]),
    /// A list. One item alone counts as a list of one.
    List(&'static Kind),
    /// `{ name: value, … }`.
    Map(&'static Kind),
    /// The first of these that fits.
    Either(&'static [Kind]),
    /// A call to one of these. A bare name is a call with no arguments.
    Call(&'static [Declaration]),
    /// A learner's call, or the name of a model, which stands for its call.
    Learner,
    /// A model's name, or `best(scenario)`.
    Model,
    Scenario,
    Variant,
    /// A value for each row: a variable, a column or an expression.
    Column,
    /// A logical value for each row.
    Condition,
}

/// What a setting is when the study leaves it out.
#[derive(Debug, Clone, Copy)]
pub enum Fallback {
    Required,
    /// The setting stays unset.
    Absent,
    Number(f64),
    Numbers(&'static [f64]),
    Logical(bool),
    /// A word, or for `Kind::Call` that call with its own defaults.
    Word(&'static str),
}

/// Everything that a study may call or set. The language is checked against it, and knows none of it.
pub struct Registry {
    pub learners: Vec<&'static Declaration>,
    pub analyses: Vec<&'static Declaration>,
    /// The settings of `procedure`, which a model may override.
    pub procedure: &'static [Setting],
    /// The options of `read`, `join` and `summarise`.
    pub read: &'static [Setting],
}
