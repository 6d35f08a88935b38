//! The new values that `--set` gives to constants.

use super::*;
use crate::lang::print::quoted;
use crate::lang::written;
use crate::schema::commas;
use crate::words::alternatives;

impl Compiler<'_> {
    /// Gives each overridden constant its new value, and returns those as a study would write them.
    pub(super) fn apply_overrides(&mut self, overrides: &[(String, String)]) -> IndexMap<String, String> {
        let mut applied = IndexMap::new();
        for (name, text) in overrides {
            if applied.contains_key(name) {
                self.problems.add(problem::repeated_override(None, name));
            }
            if let Some(value) = self.override_value(name, text.trim()) {
                let parameters = None;
                let definition = Definition { name: self.definitions[name].name.clone(), parameters, value };
                self.definitions[name] = Rc::new(definition);
                applied.insert(name.clone(), text.trim().to_owned());
            }
        }
        for (name, text) in &mut applied {
            let value = self.expand(&self.definitions[name].clone().value, &Bindings::new());
            if let Some(canonical) = canonical(&value) {
                *text = canonical;
            }
        }
        applied
    }

    fn override_value(&mut self, name: &str, text: &str) -> Option<Tree> {
        let is_constant = |definition: &&Rc<Definition>| definition.parameters.is_none();
        let Some(old) = self.definitions.get(name).filter(is_constant).cloned() else {
            let constants =
                || self.definitions.values().filter(is_constant).map(|constant| constant.name.value.as_str());
            let unknown = match constants().next() {
                _ if self.broken.constants.contains(name) => return None,
                Some(_) => problem::unknown_override(None, name, alternatives(constants())).suggest(name, constants()),
                None => problem::nothing_to_override(None, name),
            };
            return self.problems.refuse(unknown);
        };
        let span = old.name.span;
        let parsed = syntax::parse_value(text, span);
        let old = self.expand(&old.value, &Bindings::new());
        match (old.meaning(), parsed) {
            (Form::Literal(Literal::Text(_)), Some(new @ Tree { form: Form::Template(_), .. })) => Some(new),
            // A shell removes quotation marks, and `data/2020` is no division.
            (Form::Literal(Literal::Text(_)), _) => {
                Some(Tree { form: Form::Literal(Literal::Text(text.into())), span })
            }
            // A misspelt number would otherwise pass for a column's name. `none` is the one word for a number.
            (Form::Literal(Literal::Number(_)), Some(new)) if new.name().is_some_and(|word| word != "none") => {
                self.problems.refuse(problem::bad_override(span, name, text))
            }
            (_, Some(new)) => Some(new),
            (_, None) => self.problems.refuse(problem::bad_override(span, name, text)),
        }
    }
}

/// A plain value as the formatter would leave it.
fn canonical(tree: &Tree) -> Option<String> {
    Some(match tree.meaning() {
        Form::Literal(Literal::Text(text)) => quoted(text),
        Form::Literal(literal) => literal.to_string(),
        Form::Name(name) => written(name).into_owned(),
        Form::List(items) => format!("[{}]", commas(all(items.iter().map(canonical))?)),
        _ => return None,
    })
}
