//! `and` written for `or`, or the reverse, so that a condition takes every row or none.

use super::Typer;
use crate::lang::{Expression, Literal, Node, Operator, problem};

/// A name compared with a written value.
struct Test<'a> {
    name: &'a str,
    operator: Operator,
    value: &'a Literal,
    whole: &'a Expression,
}

impl Typer<'_, '_> {
    pub(super) fn refuse_futile(&mut self, joint: Operator, left: &Expression, right: &Expression) {
        let Some(last) = tests(joint, right).pop() else { return };
        let is_or = joint == Operator::Or;
        if let Some(first) = tests(joint, left).iter().find(|first| is_futile(is_or, first, &last)) {
            let span = first.whole.span.to(last.whole.span);
            // In a longer chain, the mistake is one.
            self.problems.add_once(&format!("tests from {}", first.whole.span.start), || match is_or {
                true => problem::always_true(span, last.name),
                false => problem::never_true(span, last.name),
            });
        }
    }
}

/// The tests in a chain of `and`s, or of `or`s.
fn tests(joint: Operator, whole: &Expression) -> Vec<Test<'_>> {
    let (mut pending, mut found) = (vec![whole], Vec::new());
    while let Some(whole) = pending.pop() {
        let Node::Binary(operator, left, right) = &whole.node else { continue };
        match (&left.node, right.literal()) {
            _ if *operator == joint => pending.extend([&**right, &**left]),
            (Node::Column(name) | Node::Variable(name), Some(value)) if operator.compares() => {
                found.push(Test { name, operator: *operator, value, whole });
            }
            _ => {}
        }
    }
    found
}

fn is_futile(is_or: bool, first: &Test, second: &Test) -> bool {
    if first.name != second.name || first.value == second.value {
        return false;
    }
    match (first.value, second.value) {
        (Literal::Number(one), Literal::Number(other)) => {
            let probes = [f64::MIN, *one, one.midpoint(*other), *other, f64::MAX];
            let settles = |test: &Test, probe, limit| test.operator.apply(probe, limit) == f64::from(is_or);
            probes.into_iter().all(|probe| settles(first, probe, *one) || settles(second, probe, *other))
        }
        (Literal::Text(_), Literal::Text(_)) => {
            [first.operator, second.operator] == [if is_or { Operator::Unequal } else { Operator::Equal }; 2]
        }
        _ => false,
    }
}
