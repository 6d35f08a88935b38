//! What may be compared with what.

use super::{Typer, is_word};
use crate::lang::print::quoted;
use crate::lang::{Expression, Literal, Node, Operator, Type, dates, problem};
use crate::words::{list, nearest};

impl Typer<'_, '_> {
    pub(super) fn comparison(&mut self, operator: Operator, left: &Expression, right: &Expression) {
        let found = self.check(left);
        if let Node::Column(name) = &right.node
            && self.header.is_some()
            && !self.columns.contains_key(name)
            && found.levels().is_some_and(|levels| levels.contains(name))
        {
            return self.problems.add(problem::unquoted_level(right.span, name, quoted(name)));
        }
        let types = (found, self.check(right));
        let (left, right) = ((left, &*types.0), (right, &*types.1));
        match left.0.literal() {
            Some(_) if right.0.literal() != Some(&Literal::Missing) => self.compare(operator, right, left),
            _ => self.compare(operator, left, right),
        }
    }

    /// Where only one side is a written value, it is the second.
    pub(super) fn compare(
        &mut self,
        operator: Operator,
        (value, found): (&Expression, &Type),
        other: (&Expression, &Type),
    ) {
        let (span, both) = (other.0.span, value.span.to(other.0.span));
        let ordered = !matches!(operator, Operator::Equal | Operator::Unequal);
        let not = if operator == Operator::Unequal { "not " } else { "" };
        let problem = match (found, other.1, other.0.literal()) {
            _ if self.problems.is_full() => return,
            (_, _, Some(Literal::Missing)) => problem::compared_with_unknown(both, not, value),
            (Type::Number | Type::Date, _, Some(Literal::Text(text))) if text.is_empty() && !ordered => {
                problem::foreign_missing_test(both, not, value)
            }
            (Type::Unknown, ..) | (_, Type::Unknown, _) | (Type::Date, Type::Date, _) => return,
            (Type::Date, _, Some(Literal::Text(text))) if dates::parse(text).is_some() => return,
            (Type::Date, _, Some(Literal::Text(_))) => problem::bad_date(span, other.0),
            (Type::Category { .. } | Type::Text { .. }, ..) if ordered => problem::unordered(both, value, found.noun()),
            (_, Type::Category { .. }, _) if ordered => problem::unordered(both, other.0, other.1.noun()),
            (Type::Logical, _, Some(Literal::Number(number))) if *number != 0.0 && *number != 1.0 => {
                problem::logical_with_number(both, value, number)
            }
            (Type::Number, _, Some(Literal::Logical(_))) => problem::not_a_condition(both, value, found.noun(), "== 1"),
            _ if found.is_numeric() && other.1.is_numeric() => return,
            (Type::Number, _, Some(word)) if !ordered && is_word(word) => problem::word_for_code(both, value, word),
            (Type::Category { levels, .. } | Type::Text { values: levels }, _, Some(written)) => {
                let text = written.plain();
                let fits = levels.is_empty() || value.literal().is_some() || levels.contains(&text);
                if fits && matches!(written, Literal::Text(_)) {
                    return;
                }
                let choices = list(levels.iter().map(|level| quoted(level)).collect(), "and");
                let problem = problem::unknown_level(span, value, written, choices);
                match nearest(&text, levels.iter().map(String::as_str)) {
                    Some(near) => problem.hint(format!("did you mean {}?", quoted(near))),
                    None => problem,
                }
            }
            _ if found.levels().is_some() && other.1.levels().is_some() => return,
            _ => problem::incomparable(both, value, found.noun(), other.0, other.1.noun()),
        };
        self.problems.add(problem);
    }
}
