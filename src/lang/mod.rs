//! The study language: text in, a checked `Study` out. It does no I/O.

mod diagnostic;
mod expression;
mod study;

pub use diagnostic::{Diagnostic, Level, Span};
pub use expression::*;
pub use study::*;
