//! Values that are known without data.

use super::*;
use crate::lang::types::{Typer, Types};
use crate::lang::{Across, Function, Operator, as_truth, dates};

impl Compiler<'_> {
    /// The value of an expression that reads no column.
    pub(super) fn constant(&mut self, tree: &Tree) -> Option<Literal> {
        let expression = self.checked(tree)?;
        if let Some(column) = expression.walk().find(|part| reads_data(part)) {
            let name = column.to_string();
            let known = self.definitions.keys().map(String::as_str);
            return self.problems.refuse(problem::not_constant(column.span, &name).suggest(&name, known));
        }
        fold(&expression).or_else(|| self.problems.refuse(problem::not_computable(tree.span, &expression)))
    }

    /// Like `constant`, but says nothing where the tree is of another kind.
    pub(super) fn optional_constant(&mut self, tree: &Tree) -> Option<Literal> {
        match tree.meaning() {
            Form::Name(_) | Form::Column(_) | Form::List(_) | Form::Map(_) => None,
            Form::Call(name, _) if !function::is_built_in(&name.value) => None,
            _ => self.constant(tree),
        }
    }

    /// The expression, if it has no error of names or types.
    fn checked(&mut self, tree: &Tree) -> Option<Expression> {
        let before = self.problems.count();
        let expression = self.expression(tree);
        let none = Types::new();
        Typer { columns: &none, variables: &none, header: None, problems: &mut self.problems }.check(&expression);
        (self.problems.count() == before).then_some(expression)
    }
}

fn reads_data(expression: &Expression) -> bool {
    matches!(expression.node, Node::Column(_) | Node::Variable(_))
}

/// A value as operators take it: NaN where it is missing, and a date in days even where it is written as text.
fn as_number(value: Option<&Literal>) -> f64 {
    value.and_then(|value| value.number(dates::parse)).unwrap_or(f64::NAN)
}

fn number(expression: &Expression) -> f64 {
    as_number(fold(expression).as_ref())
}

fn apply(operator: Operator, left: Option<&Literal>, right: Option<&Literal>) -> f64 {
    match (left, right) {
        // Texts have no order, and are only equal or not.
        (Some(Literal::Text(left)), Some(Literal::Text(right))) => operator.apply(f64::from(left != right), 0.0),
        _ => operator.apply(as_number(left), as_number(right)),
    }
}

/// Computes a well-typed expression over known values, unless it is missing or undefined.
fn fold(expression: &Expression) -> Option<Literal> {
    // Adding zero turns minus zero into zero.
    let finite = |number: f64| number.is_finite().then_some(Literal::Number(number + 0.0));
    match &expression.node {
        Node::Literal(Literal::Missing) => None,
        Node::Literal(literal) => Some(literal.clone()),
        Node::Applied { body, .. } => fold(body),
        Node::Not(inner) => Some(Literal::Logical(!as_truth(number(inner))?)),
        Node::Negate(inner) => finite(-number(inner)),
        Node::In(value, items) => {
            let value = fold(value)?;
            Some(Literal::Logical(items.iter().any(|item| apply(Operator::Equal, Some(&value), Some(item)) == 1.0)))
        }
        Node::Binary(operator, left, right) => {
            let result = apply(*operator, fold(left).as_ref(), fold(right).as_ref());
            let is_logical = operator.compares() || matches!(operator, Operator::And | Operator::Or);
            if is_logical { as_truth(result).map(Literal::Logical) } else { finite(result) }
        }
        Node::Case { branches, otherwise } => {
            for (condition, value) in branches {
                if as_truth(number(condition))? {
                    return fold(value);
                }
            }
            fold(otherwise.as_ref()?)
        }
        Node::Function { function: Function::Days, arguments, .. } => {
            finite(number(&arguments[1]) - number(&arguments[0]))
        }
        Node::Function { function, arguments, .. } if function.works_across() => {
            let values: Vec<Literal> = arguments.iter().map(fold).collect::<Option<_>>()?;
            let all = values.iter().fold(Across::default(), |all, value| all.with(*function, as_number(Some(value))));
            let result = all.result(*function, values.len())?;
            if matches!(values[0], Literal::Date(_)) { Some(Literal::Date(result)) } else { finite(result) }
        }
        Node::Function { function, arguments, .. } => finite(function.of_one()?(number(&arguments[0]))),
        _ => None,
    }
}
