//! Expressions over one row, with names resolved and constants and functions filled in.

use serde::{Deserialize, Serialize};

use super::{Function, Operator, Span};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Expression {
    pub node: Node,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Node {
    Literal(Literal),
    /// A column of the data. Outside a dataset, that includes the datasets' own variables.
    Column(String),
    /// A variable of the same scope: the study's, or inside a dataset that dataset's.
    Variable(String),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    Binary(Operator, Box<Expression>, Box<Expression>),
    In(Box<Expression>, Vec<Literal>),
    /// `case`, and `if` as a case with one branch.
    Case {
        branches: Vec<(Expression, Expression)>,
        otherwise: Option<Box<Expression>>,
    },
    /// Lists and scenarios among the arguments are spread out.
    Function {
        function: Function,
        arguments: Vec<Expression>,
        at_least: Option<usize>,
    },
    /// Each code with its level.
    Levels(Box<Expression>, Vec<(Literal, String)>),
    /// Rising cut points.
    Bands(Box<Expression>, Vec<f64>),
    /// A call to one of the study's `let` functions. `body` has the arguments filled in, and alone gives the value.
    Applied {
        name: String,
        arguments: Vec<Expression>,
        body: Box<Expression>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Literal {
    Number(f64),
    Logical(bool),
    Text(String),
    /// Days since 1970-01-01, written `date("2015-01-31")`.
    Date(f64),
    /// Written `unknown`.
    Missing,
}

/// The type of a column or an expression.
#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Number,
    Logical,
    /// `coded` marks value labels from a file, whose numeric codes stay usable.
    Category {
        levels: Vec<String>,
        coded: bool,
    },
    /// With its distinct values, sorted.
    Text {
        values: Vec<String>,
    },
    Date,
    /// Fits anything: the data are not at hand, or every value is missing.
    Unknown,
}
