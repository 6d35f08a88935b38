//! Which names a declaration may take.

use super::*;
use crate::lang::syntax::tokens::is_identifier;

const RESERVED: [&str; 4] = ["fit", "cv", "calibration", "given"];

/// Names that must differ from one another.
#[derive(Default)]
pub struct Namespace(BTreeMap<String, (Name, &'static str)>);

impl Namespace {
    /// Takes the name for a declaration of this kind, and says whether it was free.
    pub fn take(&mut self, name: &Name, kind: &'static str, problems: &mut Problems) -> bool {
        self.insert(name.value.clone(), name, kind, problems)
    }

    /// For a name that becomes part of a file's name or of a path in the results.
    pub fn take_for_file(&mut self, name: &Name, kind: &'static str, problems: &mut Problems) -> bool {
        let (text, lower) = (&name.value, name.value.to_lowercase());
        let numbered = |stem| lower.strip_prefix(stem).is_some_and(|rest| matches!(rest.as_bytes(), [b'0'..=b'9']));
        let device = matches!(lower.as_str(), "con" | "prn" | "aux" | "nul") || numbered("com") || numbered("lpt");
        if !is_identifier(text) || text.contains('.') || text.len() > limits::NAME_BYTES {
            problems.add(problem::bad_name(name.span, kind, limits::NAME_BYTES));
        } else if device && matches!(kind, "scenario" | "analysis") {
            problems.add(problem::device_name(name.span, text));
        } else if RESERVED.contains(&lower.as_str()) && kind != "analysis" {
            problems.add(problem::reserved_name(name.span, text, kind));
        }
        // Through capitals, so that `ς` and `σ` clash as they do in a file system.
        self.insert(text.to_uppercase().to_lowercase(), name, kind, problems)
    }

    fn insert(&mut self, key: String, name: &Name, kind: &'static str, problems: &mut Problems) -> bool {
        let Some((first, first_kind)) = self.0.get(&key) else {
            self.0.insert(key, (name.clone(), kind));
            return true;
        };
        let same = first.value == name.value;
        let clash = match same {
            true => problem::name_taken(name.span, &name.value, first_kind),
            false => problem::differs_by_case(name.span, &name.value, &first.value),
        };
        problems.add(clash.related(first.span, problem::FIRST));
        !same || kind != *first_kind
    }
}

impl Compiler<'_> {
    /// Refuses a name that a constant has, since the constant would hide it.
    pub(super) fn check_not_constant(&mut self, name: &Name) {
        if let Some(constant) = self.definitions.get(&name.value).filter(|definition| definition.parameters.is_none()) {
            let taken = problem::name_taken(name.span, &name.value, "constant");
            self.problems.add(taken.related(constant.name.span, problem::FIRST));
        }
    }

    pub(super) fn define(&mut self, definitions: Vec<Definition>) {
        let mut names = Namespace::default();
        for definition in definitions {
            let (name, mut parameters) = (&definition.name, Namespace::default());
            for parameter in definition.parameters.iter().flatten() {
                parameters.take(parameter, "parameter", &mut self.problems);
            }
            let is_function = definition.parameters.is_some();
            if is_function && self.is_callable(&name.value) {
                self.problems.add(problem::name_taken(name.span, &name.value, "built-in function"));
            } else if names.take(name, if is_function { "function" } else { "constant" }, &mut self.problems) {
                self.definitions.insert(name.value.clone(), Rc::new(definition));
            }
        }
    }

    fn is_callable(&self, name: &str) -> bool {
        let own = ["tune", "best", "spline", "interaction", "columns", "random"];
        let mut registered = self.registry.learners.iter().chain(&self.registry.analyses);
        function::is_built_in(name)
            || own.iter().chain(&super::model::GIVEN).any(|&own| own == name)
            || registered.any(|declaration| declaration.name == name)
    }
}
