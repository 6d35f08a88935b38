//! The study language: text in, a checked `Study` out. It does no I/O.
//!
//! `syntax` parses the text, `compile` resolves its names and checks its settings against a registry, and `bind`
//! checks it against the data's column types. `problem` words every error.

mod bind;
mod compile;
mod cursor;
mod diagnostic;
mod expression;
mod format;
pub mod limits;
mod lineage;
mod outline;
mod print;
mod problem;
mod query;
mod render;
mod study;
mod suggest;
mod syntax;
mod types;
mod words;

pub use bind::{bind, bind_variables, type_of_summary};
pub use compile::{BLOCK_SETTINGS, INTERVALS, compile, describe_fallback, describe_kind};
pub use cursor::{Cursor, Nest, cursor};
pub use diagnostic::{Diagnostic, Level, Span};
pub use expression::*;
pub use format::format;
pub use lineage::{Chain, Link, LinkKind};
pub use outline::{Symbol, outline};
use print::Precedence;
pub use print::{band_names, parse_date, written};
pub use render::render;
pub use study::*;
pub use suggest::folded;
pub use syntax::sections::KEYWORDS;
pub use words::{counted, list, shorten, thousands};
