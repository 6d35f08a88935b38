//! The lines of `summarise`.

use super::names::Namespace;
use super::*;
use crate::lang::{Reducer, Summary};
use crate::words::alternatives;

const REDUCERS: [(&str, Reducer); 8] = [
    ("first", Reducer::First),
    ("last", Reducer::Last),
    ("min", Reducer::Min),
    ("max", Reducer::Max),
    ("mean", Reducer::Mean),
    ("sum", Reducer::Sum),
    ("count", Reducer::Count),
    ("any", Reducer::Any),
];

impl Compiler<'_> {
    pub(super) fn summaries(&mut self, lines: &[Assignment], bindings: &Bindings, span: Span) -> Option<Vec<Summary>> {
        if lines.is_empty() {
            return self.problems.refuse(problem::empty_summary(span));
        }
        let mut names = Namespace::default();
        all(lines.iter().map(|line| {
            names.take(&line.name, "summary", &mut self.problems);
            self.check_not_constant(&line.name);
            let line = self.expand_assignment(line, bindings);
            self.summary(line)
        }))
    }

    fn summary(&mut self, Assignment { name, label, value: call }: Assignment) -> Option<Summary> {
        let found = REDUCERS.iter().find_map(|&(word, reducer)| Some((word, reducer, call.call_to(word)?)));
        let (word, reducer, arguments) = match (found, call.meaning()) {
            (Some(found), _) => found,
            (None, Form::Invalid) => return self.problems.silently(),
            (None, _) => {
                return self
                    .problems
                    .refuse(problem::not_a_summary(call.span, alternatives(REDUCERS.map(|(word, _)| word))));
            }
        };
        let ordered = matches!(reducer, Reducer::First | Reducer::Last);
        let names: &[&str] = if ordered { &["value", "when", "by"] } else { &["value", "when"] };
        let slots = self.slots(word, names, arguments)?;
        let unnamed = arguments.iter().filter(|argument| argument.name.is_none()).count();
        if slots[0].is_none() && reducer != Reducer::Count || unnamed > 1 {
            let example =
                format!("{word}(value{}, when = taken < admitted)", if ordered { ", by = taken" } else { "" });
            return self.problems.refuse(problem::wrong_arguments(call.span, word, example));
        }
        let [value, when, by] = [0, 1, 2].map(|index| Some(self.expression((*slots.get(index)?)?)));
        Some(Summary {
            long_columns: None,
            name: name.value,
            label: label.map(|label| label.value),
            span: name.span,
            reducer,
            value,
            by,
            when,
        })
    }
}
