//! The study language: text in, a checked `Study` out. It does no I/O.
//!
//! `syntax` parses the text, `compile` resolves its names and checks its settings against a registry, and `bind`
//! checks it against the data's column types. `problem` words every error.

mod bind;
mod compile;
mod cursor;
pub mod dates;
mod diagnostic;
mod except;
mod expression;
mod format;
mod function;
pub mod limits;
mod lineage;
mod operator;
mod outline;
mod print;
mod problem;
mod query;
mod render;
mod study;
mod suggest;
mod syntax;
mod types;

pub use bind::{bind, bind_variables, type_of_summary};
pub use compile::{BLOCK_SETTINGS, INTERVALS, compile, describe_fallback, describe_kind};
pub use cursor::{Cursor, Nest, cursor};
pub use diagnostic::{Diagnostic, Level, Span};
pub use expression::*;
pub use format::format;
pub use function::{Across, Function, band_names};
pub use lineage::{Chain, Link, LinkKind, folded};
use operator::Precedence;
pub use operator::{Operator, as_number, as_truth};
pub use outline::{Symbol, outline};
pub use print::written;
pub use query::distinct_columns;
pub use render::render;
pub use study::*;
pub use syntax::sections::KEYWORDS;
