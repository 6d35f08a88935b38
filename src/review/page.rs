//! The review as an editor reads it: one page, or lines on a terminal.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value};

use super::verify::Review;
use crate::audit::RULES;
use crate::report::html_head;
use crate::words::{capitalised, printable};

impl Review {
    /// It runs no script and loads nothing. The template's ending makes it escape every value.
    pub fn html(&self) -> String {
        let title = format!("Review: {}", printable(&self.title));
        let head = html_head(&title, include_str!("../../templates/review/style.css"), false);
        head + "\n" + &self.fill("review.html", include_str!("../../templates/review/review.html"))
    }

    pub fn text(&self) -> String {
        self.fill("review.txt", include_str!("../../templates/review/review.txt"))
    }

    fn fill(&self, name: &str, template: &str) -> String {
        let render = || {
            let mut environment = Environment::new();
            environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
            environment.set_undefined_behavior(UndefinedBehavior::Strict);
            environment.add_filter("upper_first", upper_first);
            environment.add_filter("pieces", |text: &str| Vec::from_iter(text.split('`').map(str::to_owned)));
            let mut review = serde_json::to_value(self).expect("every key is text");
            review["why"] = RULES.iter().map(|rule| (rule.name, rule.why)).collect();
            tame(&mut review);
            environment.render_named_str(name, template, Value::from(Serde(&review)))
        };
        render().expect("the built-in template fits every review")
    }
}

/// A path or a name keeps its letter case.
fn upper_first(text: &str) -> String {
    let is_word = text.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    if is_word { capitalised(text) } else { text.to_owned() }
}

/// The author's text must not start a line of its own, which could pass for a verdict.
fn tame(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::String(text) => *text = printable(text),
        serde_json::Value::Array(items) => items.iter_mut().for_each(tame),
        serde_json::Value::Object(fields) => fields.values_mut().for_each(tame),
        _ => {}
    }
}
