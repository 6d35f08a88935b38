//! `prespec calculator`.

use std::io;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

use super::fault::{Fault, Result};
use super::files::open_model;
use super::terminal::emit;
use crate::learn::{Finish, Fit};
use crate::report::html_head;
use crate::tasks::ModelFile;

/// A browser holds the model as one string, and fails on a much longer one.
const MOST_BYTES: usize = 200 << 20;

/// Write a risk calculator for an exported model: one HTML page that works offline, on stdout
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec calculator results/models/all.plain.model > calculator.html")]
pub struct Arguments {
    /// A `.model` file that a run wrote
    model: PathBuf,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let (model, name) = (open_model(&arguments.model)?, arguments.model.display());
    if model.fit.holds_rows() {
        return Err(Fault::new(format!(
            "{name} holds participants' rows, which a page would publish; choose a model that is not `svm` or `knn`"
        )));
    }
    let json = json(&model)?;
    if json.len() > MOST_BYTES {
        return Err(Fault::new(format!(
            "the page for {name} would be over {} MB; fit fewer or shallower trees",
            MOST_BYTES >> 20
        )));
    }
    emit(page(&model, json)?)
}

fn page(model: &ModelFile, json: String) -> Result<String> {
    macro_rules! file {
        ($name:literal) => {
            include_str!(concat!("../../templates/calculator/", $name))
        };
    }
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    let noun = if model.gives_risks() { "risk" } else { "score" };
    let title = format!("{}: {noun} calculator", model.about.outcome.label);
    let values = context! {
        head => Value::from_safe_string(html_head(&title, file!("style.css"), true)),
        about => Value::from(Serde(&model.about)),
        noun,
        horizon => model.about.follow_up.as_ref().map(|follow_up| follow_up.horizon.to_string()),
        json => Value::from_safe_string(json),
        script => Value::from_safe_string(concat!(file!("learners.js"), file!("model.js"), file!("form.js")).to_owned()),
    };
    // The name's ending turns on the escaping of every other value.
    Ok(templates.render_named_str("page.html", file!("page.html"), values)? + "\n")
}

#[derive(Serialize)]
struct Content<'a> {
    fit: &'a Fit,
    finish: Finish,
    predictors: Vec<Field<'a>>,
    gives_risks: bool,
}

#[derive(Serialize)]
struct Field<'a> {
    name: &'a str,
    label: &'a str,
    usual: Option<[f64; 2]>,
}

fn json(model: &ModelFile) -> Result<String> {
    let fields = model.about.predictors.iter();
    let predictors = fields.map(|input| Field { name: &input.name, label: &input.label, usual: input.usual }).collect();
    let content = Content { fit: &model.fit, finish: model.about.finish, predictors, gives_risks: model.gives_risks() };
    let mut bytes = Vec::new();
    content.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, Base64Bytes))?;
    // With no `<`, no label or level can end the script that holds it.
    Ok(String::from_utf8(bytes)?.replace('<', "\\u003c"))
}

/// Trees' nodes as text, which is under half the size of a list of numbers.
struct Base64Bytes;

impl serde_json::ser::Formatter for Base64Bytes {
    fn write_byte_array<Out: ?Sized + io::Write>(&mut self, out: &mut Out, bytes: &[u8]) -> io::Result<()> {
        write!(out, "\"{}\"", BASE64_STANDARD.encode(bytes))
    }
}
