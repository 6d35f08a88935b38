//! Values that are known without data, and the `let`s and overrides that name them.

use std::cmp::Ordering;

use super::*;
use crate::lang::print::quoted;
use crate::lang::types::{Typer, Types};
use crate::lang::words::alternatives;
use crate::lang::{Function, Operator, written};
use crate::schema::commas;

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

fn reads_data(expression: &Expression) -> bool {
    matches!(expression.node, Node::Column(_) | Node::Variable(_))
}

fn number(expression: &Expression) -> Option<f64> {
    match fold(expression)? {
        Literal::Number(number) => Some(number),
        Literal::Logical(logical) => Some(f64::from(logical)),
        _ => None,
    }
}

fn truth(expression: &Expression) -> Option<bool> {
    Some(number(expression)? != 0.0)
}

fn order(left: &Literal, right: &Literal) -> Option<Ordering> {
    match (left, right) {
        (Literal::Number(left), Literal::Number(right)) | (Literal::Date(left), Literal::Date(right)) => {
            left.partial_cmp(right)
        }
        (Literal::Text(left), Literal::Text(right)) => Some(left.cmp(right)),
        (Literal::Logical(left), _) => order(&Literal::Number(f64::from(*left)), right),
        (_, Literal::Logical(right)) => order(left, &Literal::Number(f64::from(*right))),
        _ => None,
    }
}

/// Computes a well-typed expression over known values.
fn fold(expression: &Expression) -> Option<Literal> {
    // Adding zero turns minus zero into zero.
    let finite = |number: f64| number.is_finite().then_some(Literal::Number(number + 0.0));
    match &expression.node {
        Node::Literal(Literal::Missing) => None,
        Node::Literal(literal) => Some(literal.clone()),
        Node::Applied { body, .. } => fold(body),
        Node::Not(inner) => Some(Literal::Logical(!truth(inner)?)),
        Node::Negate(inner) => finite(-number(inner)?),
        Node::In(value, items) => {
            let value = fold(value)?;
            Some(Literal::Logical(items.iter().any(|item| order(&value, item) == Some(Ordering::Equal))))
        }
        Node::Binary(operator, left, right) => {
            let compare =
                |test: fn(Ordering) -> bool| Some(Literal::Logical(test(order(&fold(left)?, &fold(right)?)?)));
            match operator {
                Operator::Or => Some(Literal::Logical(truth(left)? || truth(right)?)),
                Operator::And => Some(Literal::Logical(truth(left)? && truth(right)?)),
                Operator::Equal => compare(Ordering::is_eq),
                Operator::Unequal => compare(Ordering::is_ne),
                Operator::Less => compare(Ordering::is_lt),
                Operator::AtMost => compare(Ordering::is_le),
                Operator::Greater => compare(Ordering::is_gt),
                Operator::AtLeast => compare(Ordering::is_ge),
                Operator::Add => finite(number(left)? + number(right)?),
                Operator::Subtract => finite(number(left)? - number(right)?),
                Operator::Multiply => finite(number(left)? * number(right)?),
                Operator::Divide => finite(number(left)? / number(right)?),
                Operator::Power => finite(libm::pow(number(left)?, number(right)?)),
            }
        }
        Node::Case { branches, otherwise } => {
            for (condition, value) in branches {
                if truth(condition)? {
                    return fold(value);
                }
            }
            fold(otherwise.as_ref()?)
        }
        Node::Function { function, arguments, .. } => {
            let numbers: Vec<_> = arguments.iter().map(number).collect::<Option<_>>()?;
            let first = *numbers.first()?;
            finite(match function {
                Function::Min => numbers.into_iter().fold(first, f64::min),
                Function::Max => numbers.into_iter().fold(first, f64::max),
                Function::Ln => libm::log(first),
                Function::Exp => libm::exp(first),
                Function::Sqrt => first.sqrt(),
                Function::Round => first.round(),
                Function::Floor => first.floor(),
                _ => return None,
            })
        }
        _ => None,
    }
}
