//! The tools for authors, and the manual.

mod describing;
mod editing;
mod editors;
mod manual;
mod mistakes;
mod reference;
mod shells;
mod starting;
mod tools;
