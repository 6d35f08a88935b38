//! One document, spelled in three formats. Each writer escapes all text in its own way.

mod html;
mod markdown;
mod package;
mod word;

pub use html::html;
pub use markdown::markdown;
pub use word::word;
