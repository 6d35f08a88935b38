//! Holds one value to the kind that its setting declares.

use super::*;
use crate::schema::{Kind, Value};
use crate::words::alternatives;

/// The setting that a value is for.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub name: &'a str,
    pub tunable: bool,
}

impl Compiler<'_> {
    pub(super) fn value(&mut self, place: Place, kind: &Kind, tree: &Tree) -> Option<Value> {
        if let Some(candidates) = tree.call_to("tune") {
            return self.tune(place, kind, candidates, tree.span);
        }
        let before = self.problems.count();
        let value = self.nested(tree.span, |this| this.fit(place, kind, tree));
        if value.is_none() && self.problems.count() == before {
            self.misfit(place, kind, tree);
        }
        value
    }

    /// The value, if it is of this kind. Only an error inside a value of the right shape is reported.
    fn fit(&mut self, place: Place, kind: &Kind, tree: &Tree) -> Option<Value> {
        let mut number = |fits: &dyn Fn(f64) -> bool| match self.optional_constant(tree)? {
            Literal::Number(number) if fits(number) => Some(Value::Number(number)),
            _ => None,
        };
        let fixed = Place { tunable: false, ..place };
        let name = tree.name().map(str::to_owned);
        match (*kind, tree.meaning()) {
            (_, Form::Invalid) => self.problems.silently(),
            (Kind::Within(low, high), _) => number(&|number| low <= number && number <= high),
            (Kind::Between(low, high), _) => number(&|number| low < number && number < high),
            (Kind::Above(low, high), _) => number(&|number| low < number && number <= high),
            (Kind::Whole(low, high), _) => {
                number(&|number| number.fract() == 0.0 && (f64::from(low)..=f64::from(high)).contains(&number))
            }
            (Kind::Logical | Kind::Text, _) => match (kind, self.optional_constant(tree)?) {
                (Kind::Logical, Literal::Logical(logical)) => Some(Value::Logical(logical)),
                (Kind::Text, Literal::Text(text)) => Some(Value::Text(text)),
                _ => None,
            },
            (Kind::Word(words), _) => name.filter(|name| words.contains(&name.as_str())).map(Value::Word),
            (Kind::Either(kinds), _) => {
                let before = self.problems.count();
                kinds.iter().find_map(|kind| (self.problems.count() == before).then(|| self.fit(place, kind, tree))?)
            }
            (Kind::List(Kind::Column), _) => {
                let items = self.spread(tree)?;
                all(items.iter().map(|item| self.value(fixed, &Kind::Column, item))).map(Value::List)
            }
            (Kind::List(item), Form::List(items)) if !is_one_inner_list(item, items) => {
                all(items.iter().map(|tree| self.value(fixed, item, tree))).map(Value::List)
            }
            (Kind::List(item), _) => Some(Value::List(vec![self.fit(fixed, item, tree)?])),
            (Kind::Map(item), Form::Map(entries)) => self.map(fixed, item, entries),
            (Kind::Call(declarations), Form::Name(name) | Form::Call(Name { value: name, .. }, _)) => {
                let declaration = declarations.iter().find(|declaration| declaration.name == name)?;
                self.call(declaration, tree.call_to(name).unwrap_or(&[]), tree.span, place.tunable).map(Value::Call)
            }
            (Kind::Learner, _) => self.learner(tree, place.tunable).map(Value::Call),
            (Kind::Model, _) => match tree.call_to("best") {
                Some(arguments) => self.best(arguments, tree.span),
                None => name.filter(|name| self.scope.models.contains_key(name)).map(Value::Model),
            },
            (Kind::Scenario, _) => name.filter(|name| self.scope.scenarios.contains_key(name)).map(Value::Scenario),
            (Kind::Variant, _) => name.filter(|name| self.scope.variants.contains(name)).map(Value::Variant),
            (Kind::Column | Kind::Condition, _) if !self.is_one_value(tree) => None,
            (Kind::Column, _) => self.predictor(tree).map(Value::Column),
            (Kind::Condition, _) => {
                let key = self.predictor(tree)?;
                self.scope.conditions.insert(key.clone());
                Some(Value::Column(key))
            }
            (Kind::Map(_) | Kind::Call(_), _) => None,
        }
    }

    fn map(&mut self, place: Place, item: &Kind, entries: &[(Tree, Tree)]) -> Option<Value> {
        let mut seen = HashSet::new();
        let entries = entries.iter().map(|(key, value)| {
            let name = match key.meaning() {
                Form::Name(name) | Form::Literal(Literal::Text(name)) => name.clone(),
                Form::Invalid => return self.problems.silently(),
                _ => return self.problems.refuse(problem::bad_key(key.span)),
            };
            if !seen.insert(name.clone()) {
                return self.problems.refuse(problem::repeated_key(key.span, name));
            }
            Some((name, self.value(place, item, value)?))
        });
        Some(Value::Map(all(entries)?.into_iter().collect()))
    }

    fn tune(&mut self, place: Place, kind: &Kind, candidates: &[Argument], span: Span) -> Option<Value> {
        if !place.tunable {
            return self.problems.refuse(problem::not_tunable(span));
        }
        if candidates.is_empty()
            || candidates.iter().any(|one| one.name.is_some() || one.value.call_to("tune").is_some())
        {
            return self.problems.refuse(problem::wrong_arguments(span, "tune", "tune(0.1, 1, 10)"));
        }
        // `tune([1, 2])` lists the candidates, unless the setting is itself a list.
        let trees: Vec<_> = match candidates {
            [only] if !takes_list(kind) && !only.value.items().is_empty() => only.value.items().iter().collect(),
            _ => candidates.iter().map(|candidate| &candidate.value).collect(),
        };
        let mut seen = HashSet::new();
        let values = trees.into_iter().map(|tree| match self.value(place, kind, tree)? {
            value if seen.insert(value.to_string()) => Some(value),
            value => self.problems.refuse(problem::repeated_candidate(tree.span, value)),
        });
        all(values).map(Value::Tune)
    }

    fn best(&mut self, arguments: &[Argument], span: Span) -> Option<Value> {
        let scenario = self.required_arguments("best", &["scenario"], arguments, span)?[0];
        let scenario = self.value(Place { name: "best", tunable: false }, &Kind::Scenario, scenario)?;
        if self.scope.models.values().all(|model| model::is_given(model)) && !self.broken.keywords.contains("model") {
            return self.problems.refuse(problem::best_of_nothing(span));
        }
        scenario.text().map(|name| Value::Best(name.to_owned()))
    }

    /// The bare names that a kind accepts.
    fn words<'k>(&'k self, kind: &'k Kind) -> Vec<&'k str> {
        let models = || self.scope.models.keys().map(String::as_str);
        match *kind {
            Kind::Word(words) => words.to_vec(),
            Kind::List(item) => self.words(item),
            Kind::Either(kinds) => kinds.iter().flat_map(|kind| self.words(kind)).collect(),
            Kind::Call(declarations) => declarations.iter().map(|declaration| declaration.name).collect(),
            Kind::Learner => models().chain(self.registry.learners.iter().map(|learner| learner.name)).collect(),
            Kind::Model => models().collect(),
            Kind::Scenario => self.scope.scenarios.keys().map(String::as_str).collect(),
            Kind::Variant => self.scope.variants.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn knows(&self, kind: &Kind, word: &str) -> bool {
        self.words(kind).contains(&word)
    }

    fn misfit(&mut self, place: Place, kind: &Kind, tree: &Tree) {
        if self.problems.is_full() {
            return;
        }
        let (span, wanted) = (tree.span, describe_kind(kind));
        let misfit = problem::wrong_value(span, place.name, &wanted);
        let words = self.words(kind);
        let diagnostic = match tree.meaning() {
            Form::Name(name) if self.broken.names.contains(name) => return self.problems.silently().unwrap_or(()),
            Form::Literal(Literal::Text(text)) if words.contains(&text.as_str()) || text.parse::<f64>().is_ok() => {
                misfit.hint(problem::without_quotes(text))
            }
            Form::Literal(Literal::Number(number)) if takes_share(kind) && 1.0 < *number && *number < 100.0 => {
                misfit.hint(problem::as_share(number / 100.0))
            }
            Form::List(_) if place.tunable && !takes_list(kind) => misfit.hint(problem::USE_TUNE),
            Form::Name(name) if matches!(kind, Kind::Text | Kind::List(Kind::Text)) => {
                misfit.hint(problem::with_quotes(name))
            }
            Form::Call(name, _) if name.value == "c" => {
                misfit.hint(if place.tunable { problem::USE_TUNE } else { problem::USE_LIST })
            }
            Form::Name(name) if place.name == "models" && self.scope.scenarios.contains_key(name) => {
                problem::scenario_for_model(span, name)
            }
            Form::Name(name) | Form::Call(Name { value: name, .. }, _) => {
                let wanted = if let Kind::List(item) = kind { describe_kind(item) } else { wanted };
                let misfit = match names_declaration(kind) {
                    true if tree.name().is_some() => problem::undeclared(span, name, &wanted, alternatives(&words)),
                    _ => misfit,
                };
                misfit.suggest(name, words.into_iter().chain(self.definitions.keys().map(String::as_str)))
            }
            _ => misfit,
        };
        self.problems.add(diagnostic);
    }
}

/// Whether the kind, or any that it offers, passes the test.
fn offers(kind: &Kind, test: fn(&Kind) -> bool) -> bool {
    test(kind) || matches!(kind, Kind::Either(kinds) if kinds.iter().any(|kind| offers(kind, test)))
}

fn takes_list(kind: &Kind) -> bool {
    offers(kind, |kind| matches!(kind, Kind::List(_)))
}

fn takes_share(kind: &Kind) -> bool {
    offers(kind, |kind| matches!(kind, Kind::Within(_, 1.0) | Kind::Between(_, 1.0) | Kind::Above(_, 1.0)))
}

fn names_declaration(kind: &Kind) -> bool {
    offers(kind, |kind| match kind {
        Kind::List(item) => names_declaration(item),
        _ => matches!(kind, Kind::Model | Kind::Scenario | Kind::Variant | Kind::Learner),
    })
}

/// `[a, b]`, where a list of lists is wanted, is one inner list.
fn is_one_inner_list(item: &Kind, items: &[Tree]) -> bool {
    matches!(item, Kind::List(_))
        && !items.is_empty()
        && !items.iter().any(|item| matches!(item.meaning(), Form::List(_)))
}
