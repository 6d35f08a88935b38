//! One document, spelled in three formats. Each writer escapes all text in its own way.
//!
//! Markup is written as it reads, in format strings, with `escape` around all text. quick-xml's writer needs a call for
//! each element and attribute.

mod html;
mod markdown;
mod package;
mod word;

pub use html::{html, html_head};
pub use markdown::markdown;
pub use word::word;
