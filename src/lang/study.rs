//! What a study means, free of how it was written.

use indexmap::IndexMap;

use super::{Expression, Literal, Span};
use crate::schema::{Call, Settings};

/// The column that holds the name of each row's dataset.
pub const DATASET: &str = "dataset";

#[derive(Debug, Clone)]
pub struct Study {
    pub title: Option<String>,
    pub seed: u64,
    /// `data = public`.
    pub public: bool,
    pub suppress_below: u32,
    pub manuscript: Option<Located<String>>,
    /// The constants that `--set` overrode, each with its new value as a study would write it.
    pub overrides: IndexMap<String, String>,
    pub datasets: Vec<Dataset>,
    /// Each comes after the variables that it uses.
    pub variables: IndexMap<String, Variable>,
    /// Every per-row value that a scenario, a given model, a split or an analysis asks for. The key is
    /// the name of a variable or column, or else the expression as it prints.
    pub columns: IndexMap<String, Expression>,
    /// The keys of `columns` that must be logical.
    pub conditions: Vec<String>,
    pub survey: Survey,
    pub cohort: Vec<Criterion>,
    pub outcome: Outcome,
    pub scenarios: IndexMap<String, Scenario>,
    pub splits: Vec<Split>,
    pub intervals: Intervals,
    pub models: IndexMap<String, Model>,
    pub variants: IndexMap<String, Variant>,
    pub analyses: IndexMap<String, Analysis>,
    pub waivers: Vec<Waiver>,
    /// Whether its data are known to have the columns that it names.
    pub is_loaded: bool,
}

#[derive(Debug, Clone)]
pub struct Located<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Dataset {
    pub name: String,
    pub label: Option<String>,
    pub span: Span,
    pub id: Option<Located<String>>,
    pub person: Option<Located<String>>,
    /// One for each `read`, with `stack` and `for` unrolled. They are appended.
    pub parts: Vec<Part>,
    /// Codes that mean missing.
    pub missing: Vec<MissingCodes>,
    /// Each comes after the variables that it uses.
    pub variables: IndexMap<String, Variable>,
}

#[derive(Debug, Clone)]
pub struct Part {
    /// The first variable of each enclosing `stack`, with its value here.
    pub constants: Vec<(String, Literal)>,
    pub read: Source,
    pub joins: Vec<Join>,
    /// The renames whose `when` holds here, as (from, to). They apply to whichever of the part's files has the column.
    pub renames: Vec<(Located<String>, String)>,
    /// Columns that this part may lack, by `absent [A, B] when …`. One that it lacks is missing in every row.
    pub absent: Vec<Located<String>>,
}

#[derive(Debug, Clone)]
pub struct Source {
    /// A path relative to the study, or an https URL.
    pub location: String,
    pub options: Settings,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Join {
    pub source: Source,
    pub kind: JoinKind,
}

#[derive(Debug, Clone)]
pub enum JoinKind {
    /// On the dataset's `id`.
    OneToOne,
    ManyToOne {
        on: Located<String>,
    },
    Summarise {
        on: Located<String>,
        summaries: Vec<Summary>,
    },
}

/// `name = last(value, by = taken, when = taken < admitted)`. Its expressions see the long table's
/// columns, and the columns of the row that it is joined to.
#[derive(Debug, Clone)]
pub struct Summary {
    pub name: String,
    pub label: Option<String>,
    pub span: Span,
    pub reducer: Reducer,
    /// Only `count` may have none.
    pub value: Option<Expression>,
    pub by: Option<Expression>,
    pub when: Option<Expression>,
    /// Which of the columns that it names are the long table's, once that has been read.
    pub long_columns: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reducer {
    First,
    Last,
    Min,
    Max,
    Mean,
    Sum,
    Count,
    Any,
}

#[derive(Debug, Clone)]
pub struct MissingCodes {
    pub codes: Vec<Literal>,
    pub columns: Vec<Located<String>>,
}

#[derive(Debug, Clone)]
pub struct Variable {
    pub label: Option<String>,
    pub expression: Expression,
    /// Of its name.
    pub span: Span,
}

#[derive(Debug, Clone, Default)]
pub struct Survey {
    pub weight: Option<Expression>,
    pub strata: Option<Expression>,
    pub cluster: Option<Expression>,
    pub single_cluster: Option<SingleCluster>,
}

/// The rule for a stratum with one cluster: `single_cluster = certainty` or `merge`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SingleCluster {
    /// The cluster was sure to be sampled, so it adds no variance.
    Certainty,
    /// The stratum joins the next one in sorted order, or the one before if it is the last.
    Merge,
}

#[derive(Debug, Clone)]
pub struct Criterion {
    /// `include`, or else `exclude`.
    pub include: bool,
    pub label: Option<String>,
    pub condition: Expression,
}

#[derive(Debug, Clone)]
pub struct Outcome {
    pub name: String,
    pub label: Option<String>,
    pub span: Span,
    pub rule: OutcomeRule,
}

#[derive(Debug, Clone)]
pub enum OutcomeRule {
    Binary { positive: Expression, negative: Option<Expression> },
    TimeToEvent { time: Expression, event: Expression, competing: Option<Expression>, horizon: f64 },
}

#[derive(Debug, Clone)]
pub struct Scenario {
    pub label: Option<String>,
    pub span: Span,
    pub terms: Vec<Term>,
}

/// The strings are keys of the study's `columns`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Term {
    Plain(String),
    Spline {
        column: String,
        knots: usize,
    },
    Interaction(String, String),
    /// `columns(except = […])`. Binding to the data replaces it by plain terms.
    AllExcept(Vec<String>),
}

#[derive(Debug, Clone)]
pub struct Split {
    /// A test partition's name, or `calibration`.
    pub name: String,
    pub label: Option<String>,
    pub test: bool,
    pub span: Span,
    pub rule: SplitRule,
}

#[derive(Debug, Clone)]
pub enum SplitRule {
    When(Expression),
    /// `by` holds keys of the study's `columns`; `by_outcome` says that the list named the outcome too.
    Random {
        share: f64,
        by_outcome: bool,
        by: Vec<String>,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Intervals {
    /// `rao_wu`, or else `bootstrap`.
    pub rao_wu: bool,
    pub replicates: usize,
}

#[derive(Debug, Clone)]
pub struct Model {
    pub label: Option<String>,
    pub span: Span,
    pub kind: ModelKind,
    /// The study's `procedure` with this model's overrides, written `model m = svm() { calibrate = none }`.
    /// A given model has at most a numeric `threshold`.
    pub procedure: Settings,
}

#[derive(Debug, Clone)]
pub enum ModelKind {
    /// Its settings may hold `tune(…)`.
    Learner(Call),
    /// The strings are keys of the study's `columns`.
    Risk(String),
    Score(String),
    /// The path of a model file.
    Saved(Located<String>),
}

#[derive(Debug, Clone)]
pub struct Variant {
    pub label: Option<String>,
    pub span: Span,
    /// The whole study with the changes made. It has no variants or analyses of its own.
    pub study: Study,
}

#[derive(Debug, Clone)]
pub struct Analysis {
    pub label: Option<String>,
    pub span: Span,
    pub call: Call,
}

#[derive(Debug, Clone)]
pub struct Waiver {
    pub finding: Located<String>,
    pub reason: String,
}
