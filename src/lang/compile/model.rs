//! Models and analyses.

use super::draft::{Draft, merge};
use super::value::Place;
use super::*;
use crate::lang::{Analysis, Model, ModelKind};
use crate::schema::{Call, Kind, Settings, Value};
use crate::words::alternatives;

pub const GIVEN: [&str; 3] = ["risk", "score", "saved"];

/// Whether a model is supplied, and not fitted.
pub fn is_given(model: &Tree) -> bool {
    GIVEN.iter().any(|name| model.call_to(name).is_some())
}

impl Compiler<'_> {
    pub(super) fn models(&mut self, draft: &Draft) -> IndexMap<String, Model> {
        let (span, shared) = &draft.procedure;
        // Checked once on its own, so that its errors show whatever the models are.
        let base = self.settings("procedure", self.registry.procedure, shared, *span, false);
        let models = draft.models.iter().filter_map(|(name, (line, own))| {
            let span = line.name.span;
            let kind = self.entering(("model", name), span, |this| this.model_kind(&line.value));
            let procedure = if is_given(&line.value) {
                self.given_procedure(own, base.as_ref())
            } else {
                self.settings("procedure", self.registry.procedure, &merge(shared, own), span, false)
            };
            let label = line.label.as_ref().map(|label| label.value.clone());
            Some((name.clone(), Model { label, span, kind: kind?, procedure: procedure? }))
        });
        models.collect()
    }

    fn model_kind(&mut self, tree: &Tree) -> Option<ModelKind> {
        let learners = || self.registry.learners.iter().map(|learner| learner.name).chain(GIVEN);
        let (name, arguments) = match tree.meaning() {
            Form::Call(name, arguments) if learners().any(|known| known == name.value) => {
                (name.value.as_str(), arguments)
            }
            Form::Invalid => return self.problems.silently(),
            Form::Name(name) if learners().any(|known| known == name) => {
                return self.problems.refuse(problem::needs_parentheses(tree.span, name));
            }
            Form::Name(name) | Form::Call(Name { value: name, .. }, _) => {
                let unknown = problem::unknown_learner(tree.span, name, alternatives(learners()));
                return self.problems.refuse(match problem::instead_of_learner(name) {
                    Some(hint) => unknown.hint(hint),
                    None => unknown.suggest(name, learners()),
                });
            }
            _ => return self.problems.refuse(problem::not_a_model(tree.span)),
        };
        match name {
            "risk" | "score" => {
                let value = self.required_arguments(name, &["value"], arguments, tree.span)?[0];
                self.predictor(value).map(if name == "risk" { ModelKind::Risk } else { ModelKind::Score })
            }
            "saved" => {
                let path = self.required_arguments(name, &["path"], arguments, tree.span)?[0];
                let value = self.value(Place { name, tunable: false }, &Kind::Text, path)?.text()?.to_owned();
                Some(ModelKind::Saved(Located { value, span: path.span }))
            }
            _ => self.learner(tree, true).map(ModelKind::Learner),
        }
    }

    /// A learner's call, or the call of the model that the tree names.
    pub(super) fn learner(&mut self, tree: &Tree, tunable: bool) -> Option<Call> {
        let find = |name: &str| self.registry.learners.iter().copied().find(|learner| learner.name == name);
        let call = match tree.meaning() {
            Form::Call(name, arguments) => {
                let learner = find(&name.value)?;
                let takes_learner = learner.settings.first().is_some_and(|first| matches!(first.kind, Kind::Learner));
                let is_bare = |first: &&Argument| {
                    first.name.is_none() && first.value.name().is_some_and(|name| name != "none") && !takes_learner
                };
                if let Some(first) = arguments.first().filter(is_bare) {
                    return self.problems.refuse(problem::predictors_in_learner(first.value.span, learner.name));
                }
                self.call(learner, arguments, tree.span, tunable)?
            }
            Form::Name(name) => match self.scope.models.get(name).cloned() {
                Some(model) if is_given(&model) => {
                    return self.problems.refuse(problem::given_as_learner(tree.span, name));
                }
                Some(model) => match self.entering(("model", name), tree.span, |this| this.model_kind(&model))? {
                    ModelKind::Learner(call) => call,
                    _ => return None,
                },
                None => {
                    return find(name).and_then(|_| self.problems.refuse(problem::needs_parentheses(tree.span, name)));
                }
            },
            _ => return None,
        };
        if call.grid_size() > limits::GRID {
            return self.problems.refuse(problem::grid_too_large(tree.span, limits::GRID));
        }
        Some(call)
    }

    /// A given model learns nothing, so all that it can have is a fixed threshold.
    fn given_procedure(&mut self, own: &[Argument], base: Option<&Settings>) -> Option<Settings> {
        let (thresholds, others): (Vec<_>, Vec<_>) =
            own.iter().cloned().partition(|line| line.name.as_ref().is_some_and(|name| name.value == "threshold"));
        for name in others.iter().filter_map(|line| line.name.as_ref()) {
            self.problems.add(problem::given_with_procedure(name.span, &name.value));
        }
        let threshold = match self.slots("procedure", &["threshold"], &thresholds)?[0] {
            Some(tree) if tree.name() == Some("none") => None,
            Some(tree) => Some(self.number("threshold", Kind::Between(0.0, 1.0), tree)?),
            None => base?.optional_number("threshold"),
        };
        Some(threshold.map(|threshold| ("threshold", Value::Number(threshold))).into_iter().collect())
    }

    pub(super) fn analysis(&mut self, line: &Assignment) -> Option<Analysis> {
        let (span, known) = (line.value.span, &self.registry.analyses);
        let names = || known.iter().map(|analysis| analysis.name);
        let call = match line.value.meaning() {
            Form::Invalid => return self.problems.silently(),
            Form::Name(name) | Form::Call(Name { value: name, .. }, _) => {
                match (known.iter().find(|analysis| analysis.name == name), line.value.call_to(name)) {
                    (Some(declaration), Some(arguments)) => self.call(declaration, arguments, span, false)?,
                    (Some(_), None) => return self.problems.refuse(problem::needs_parentheses(span, name)),
                    (None, _) => {
                        let unknown = problem::unknown_analysis(span, name, alternatives(names()));
                        return self.problems.refuse(match problem::instead_of_analysis(name) {
                            Some(hint) => unknown.hint(hint),
                            None => unknown.suggest(name, names()),
                        });
                    }
                }
            }
            _ => return self.problems.refuse(problem::not_an_analysis(span, alternatives(names()))),
        };
        Some(Analysis { label: line.label.as_ref().map(|label| label.value.clone()), span: line.name.span, call })
    }
}
