//! A study as it is written.

use crate::lang::{Literal, Located, Operator, Span};

pub type Name = Located<String>;

pub enum Declaration {
    Study {
        span: Span,
        title: Option<Name>,
        settings: Vec<Assignment>,
    },
    Let(Definition),
    Dataset(DatasetBlock),
    Split(Span, Vec<(bool, Assignment)>),
    Intervals(Span, Tree),
    Model(Assignment, Vec<Assignment>),
    Variant {
        name: Name,
        label: Option<Name>,
        changes: Vec<Block>,
    },
    Analysis(Assignment),
    Waiver {
        finding: Name,
        reason: Name,
    },
    Block(Block),
    /// It has a syntax error, so nothing is said about its name or its absence.
    Broken {
        keyword: Option<&'static str>,
        name: Option<String>,
    },
}

/// A declaration that a variant may change.
pub enum Block {
    Variables(Vec<Assignment>),
    Survey(Span, Vec<Assignment>),
    Cohort(Vec<Filter>),
    Outcome(OutcomeBlock),
    Procedure(Span, Vec<Assignment>),
    Scenario(Assignment),
}

/// A constant, or with parameters a function.
#[derive(Clone)]
pub struct Definition {
    pub name: Name,
    pub parameters: Option<Vec<Name>>,
    pub value: Tree,
}

/// `name "label" = value`.
#[derive(Clone)]
pub struct Assignment {
    pub name: Name,
    pub label: Option<Name>,
    pub value: Tree,
}

#[derive(Clone)]
pub struct OutcomeBlock {
    pub name: Name,
    pub label: Option<Name>,
    pub settings: Vec<Assignment>,
}

#[derive(Clone)]
pub struct Filter {
    pub include: bool,
    pub label: Option<Name>,
    pub condition: Tree,
}

pub struct DatasetBlock {
    pub name: Name,
    pub label: Option<Name>,
    pub ids: Vec<Name>,
    pub persons: Vec<Name>,
    /// Codes, and the columns in which they mean missing.
    pub missing: Vec<(Tree, Tree)>,
    pub variables: Vec<Assignment>,
    pub steps: Vec<Step>,
}

pub enum Step {
    Read(File),
    Join { file: File, on: Option<Name>, summaries: Option<Vec<Assignment>> },
    Stack(Binding, Vec<Step>),
    Rename { from: Name, to: Name, when: Option<Tree> },
    Absent { columns: Tree, when: Option<Tree> },
}

pub struct File {
    pub location: Tree,
    pub options: Vec<Assignment>,
    pub each: Option<Binding>,
}

/// `name in list`, or `key, value in map`.
pub struct Binding {
    pub names: Vec<Name>,
    pub values: Tree,
}

/// An expression, a list or a call, before it is known what its place asks for.
#[derive(Clone)]
pub struct Tree {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone)]
pub enum Form {
    Literal(Literal),
    /// A string whose `{name}`s are not yet filled in.
    Template(String),
    Name(String),
    /// A name inside its own definition, where it means the column.
    Column(String),
    List(Vec<Tree>),
    Map(Vec<(Tree, Tree)>),
    Call(Name, Vec<Argument>),
    Not(Box<Tree>),
    Negate(Box<Tree>),
    Binary(Operator, Box<Tree>, Box<Tree>),
    In(Box<Tree>, Box<Tree>),
    Case(Vec<(Tree, Tree)>, Option<Box<Tree>>),
    /// A call to a `let` function, and its body with the arguments filled in.
    Applied(String, Vec<Tree>, Box<Tree>),
    /// Already reported.
    Invalid,
}

#[derive(Clone)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Tree,
}

impl Tree {
    /// What it stands for, looking through calls to `let` functions.
    pub fn meaning(&self) -> &Form {
        match &self.form {
            Form::Applied(_, _, body) => body.meaning(),
            form => form,
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self.meaning() {
            Form::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The arguments, if this is a call to `function`.
    pub fn call_to(&self, function: &str) -> Option<&[Argument]> {
        match self.meaning() {
            Form::Call(name, arguments) if name.value == function => Some(arguments),
            _ => None,
        }
    }

    /// The items of a list. Anything else is its own only item.
    pub fn items(&self) -> &[Tree] {
        match self.meaning() {
            Form::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}
