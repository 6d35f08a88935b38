//! The study language, checked against a small registry of its own.

mod binding;
mod diagnostics;
mod formatting;
mod limits;
mod meaning;
mod registry;

use prespec::lang::{self, Diagnostic, Study};

/// The least that a study needs, for tests to add to.
const SMALLEST: &str = r#"dataset d { read "d.csv" }
outcome sick { positive = status == 1 }
scenario main = [age, sex]
model plain = logistic()
"#;

fn try_compile(text: &str) -> Result<Study, Vec<Diagnostic>> {
    lang::compile(text, &registry::registry(), &[])
}

#[track_caller]
fn compile(text: &str) -> Study {
    try_compile(text).unwrap_or_else(|errors| panic!("{}", lang::render(&errors, "test.study", text, false)))
}

/// The smallest study, with these declarations added.
#[track_caller]
fn with(declarations: &str) -> Study {
    compile(&format!("{SMALLEST}{declarations}"))
}

fn messages(errors: &[Diagnostic]) -> Vec<&str> {
    errors.iter().map(|error| error.message.as_str()).collect()
}

/// A study that uses nearly all of the language, in the standard layout.
const FULL: &str = include_str!("language/full.study");

/// What a study means, without the places where it says so.
fn meaning(study: &Study) -> String {
    let described = format!("{study:?}");
    let mut pieces = described.split("Span {");
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.to_owned(), |all, piece| all + piece.split_once('}').unwrap().1)
}
