//! Calls to the built-in functions of one row.

use super::*;
use crate::lang::{Function, dates, written};
use crate::words::alternatives;

/// The functions that have a node or a literal of their own.
const SPECIAL: [&str; 3] = ["levels", "bands", "date"];

fn built_in<'a>() -> impl Iterator<Item = &'a str> {
    Function::ALL.iter().map(|(_, name, _)| *name).chain(SPECIAL)
}

pub fn is_built_in(name: &str) -> bool {
    built_in().any(|known| known == name)
}

impl Compiler<'_> {
    pub(super) fn function(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Option<Node> {
        let (function, name, example) = match name.value.as_str() {
            "levels" => return self.levels(arguments, span),
            "bands" => return self.bands(arguments, span),
            "date" => {
                let text = self.required_arguments("date", &["text"], arguments, span)?[0];
                return self.date(text).map(Node::Literal);
            }
            other => match Function::ALL.iter().find(|(_, name, _)| *name == other) {
                Some(found) => *found,
                None => return self.unknown_function(name),
            },
        };
        let across = function.works_across();
        let (named, plain): (Vec<_>, Vec<_>) = arguments.iter().cloned().partition(|argument| argument.name.is_some());
        let wrong_use = || problem::wrong_arguments(span, name, example);
        let mut at_least = None;
        let values = match function {
            Function::Days => {
                self.required_arguments(name, &["from", "to"], arguments, span)?.into_iter().cloned().collect()
            }
            _ if across || matches!(function, Function::Complete | Function::FirstKnown) => {
                let options: &[&str] = if across { &["at_least"] } else { &[] };
                at_least = self.slots(name, options, &named)?.pop().flatten();
                all(plain.iter().map(|argument| self.spread(&argument.value)))?.concat()
            }
            _ if arguments.len() == 1 && named.is_empty() => vec![plain[0].value.clone()],
            _ => return self.problems.refuse(wrong_use()),
        };
        let at_least = match at_least {
            _ if values.is_empty() => return self.problems.refuse(wrong_use()),
            // `mean(age)` is how R asks for the mean over all rows, and here would silently be `age`.
            _ if across && matches!(plain.as_slice(), [only] if self.is_one_value(&only.value)) => {
                return self.problems.refuse(problem::across_rows(span, name, example));
            }
            Some(tree) => Some(self.whole("at_least", tree, 1, values.len())?),
            None => None,
        };
        let argument = |tree: &Tree| match (function, tree.meaning()) {
            (Function::Days | Function::Year, Form::Literal(Literal::Text(_))) => {
                Some(Expression { node: Node::Literal(self.date(tree)?), span: tree.span })
            }
            (Function::Missing | Function::Complete, Form::Literal(Literal::Text(text))) => {
                self.problems.refuse(problem::quoted_name(tree.span, written(text)))
            }
            _ => Some(self.expression(tree)),
        };
        Some(Node::Function { function, arguments: all(values.iter().map(argument))?, at_least })
    }

    fn unknown_function<T>(&mut self, Name { value: name, span }: &Name) -> Option<T> {
        let unknown = problem::unknown_function(*span, name, alternatives(built_in()));
        let defined = self.definitions.values().filter(|definition| definition.parameters.is_some());
        self.problems.refuse(match problem::instead_of_function(name) {
            Some(hint) => unknown.hint(hint),
            None => unknown.suggest(name, built_in().chain(defined.map(|function| function.name.value.as_str()))),
        })
    }

    fn date(&mut self, text: &Tree) -> Option<Literal> {
        let days = match text.meaning() {
            Form::Literal(Literal::Text(text)) => dates::parse(text),
            Form::Invalid => return self.problems.silently(),
            _ => return self.problems.refuse(problem::date_of_value(text.span)),
        };
        let written = self.expression(text);
        days.map(Literal::Date).or_else(|| self.problems.refuse(problem::bad_date(text.span, written)))
    }

    fn levels(&mut self, arguments: &[Argument], span: Span) -> Option<Node> {
        let usage = problem::wrong_arguments(span, "levels", "levels(x, { 1: \"male\", 2: \"female\" })");
        let [Argument { name: None, value }, Argument { name: None, value: map }] = arguments else {
            return self.problems.refuse(usage);
        };
        let value = Box::new(self.expression(value));
        let entries = match map.meaning() {
            Form::Map(entries) if !entries.is_empty() => entries,
            Form::Invalid => return self.problems.silently(),
            _ => return self.problems.refuse(usage),
        };
        let mut seen = HashSet::new();
        let levels = entries.iter().map(|(code, level)| {
            let (code_span, code) = (code.span, self.key(code)?);
            if !seen.insert(code.to_string()) {
                return self.problems.refuse(problem::repeated_key(code_span, code));
            }
            Some((code, self.constant(level)?.plain()))
        });
        Some(Node::Levels(value, all(levels)?))
    }

    /// The key of a map, where a name can only be a constant.
    pub(super) fn key(&mut self, key: &Tree) -> Option<Literal> {
        let key = self.expand(key, &Bindings::new());
        self.constant(&key)
    }

    fn bands(&mut self, arguments: &[Argument], span: Span) -> Option<Node> {
        let [Argument { name: None, value }, Argument { name: None, value: list }] = arguments else {
            return self.problems.refuse(problem::wrong_arguments(span, "bands", "bands(age, [45, 65])"));
        };
        let value = Box::new(self.expression(value));
        let cuts = self.constants(list)?.into_iter().map(|cut| match cut {
            Literal::Number(cut) => Some(cut),
            _ => None,
        });
        match all(cuts).filter(|cuts| cuts.is_sorted_by(|low, high| low < high)) {
            Some(cuts) => Some(Node::Bands(value, cuts)),
            None => self.problems.refuse(problem::bad_cuts(list.span)),
        }
    }
}
