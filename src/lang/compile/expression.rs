//! Turns a filled-in tree into an expression over one row, and orders the variables.

use super::*;
use crate::lang::{Operator, Variable};

impl Compiler<'_> {
    /// After an error this is an empty `case`, which fits anywhere.
    pub(super) fn expression(&mut self, tree: &Tree) -> Expression {
        let node = self.nested(tree.span, |this| this.node(tree));
        // A stand-in must not read as a written `unknown`, which some places refuse.
        let stand_in = || Node::Case { branches: Vec::new(), otherwise: None };
        Expression { node: node.unwrap_or_else(stand_in), span: tree.span }
    }

    fn node(&mut self, tree: &Tree) -> Option<Node> {
        if let Form::Literal(Literal::Text(text)) | Form::Name(text) | Form::Column(text) = &tree.form {
            self.spend_on_text(text, tree.span);
        }
        let mut boxed = |tree: &Tree| Box::new(self.expression(tree));
        Some(match &tree.form {
            Form::Literal(literal) => Node::Literal(literal.clone()),
            Form::Column(name) => Node::Column(name.clone()),
            Form::Name(name) => return self.row_name(name, tree.span),
            Form::Call(name, arguments) => return self.function(name, arguments, tree.span),
            Form::Not(inner) => Node::Not(boxed(inner)),
            Form::Negate(inner) => match *boxed(inner) {
                Expression { node: Node::Literal(Literal::Number(number)), .. } => {
                    Node::Literal(Literal::Number(0.0 - number))
                }
                inner => Node::Negate(Box::new(inner)),
            },
            Form::Binary(operator, left, right) => Node::Binary(*operator, boxed(left), boxed(right)),
            Form::In(value, list) => Node::In(boxed(value), self.codes(list)?),
            Form::Case(branches, _) if branches.is_empty() => {
                return self.problems.refuse(problem::empty_case(tree.span));
            }
            Form::Case(branches, otherwise) => Node::Case {
                branches: branches.iter().map(|(condition, value)| (*boxed(condition), *boxed(value))).collect(),
                otherwise: otherwise.as_deref().map(boxed),
            },
            Form::Applied(name, arguments, body) => {
                // Only plain values can be kept as arguments. With a list among them, the body stands alone.
                if !arguments.iter().all(|argument| self.is_one_value(argument)) {
                    return Some(self.expression(body).node);
                }
                let arguments = arguments.iter().map(|argument| self.expression(argument)).collect();
                Node::Applied { name: name.clone(), arguments, body: Box::new(self.expression(body)) }
            }
            Form::List(_) => return self.problems.refuse(problem::list_as_value(tree.span)),
            Form::Map(_) => return self.problems.refuse(problem::map_as_value(tree.span)),
            Form::Template(_) | Form::Invalid => return self.problems.silently(),
        })
    }

    pub(super) fn is_one_value(&self, tree: &Tree) -> bool {
        !matches!(tree.meaning(), Form::List(_) | Form::Map(_)) && !self.names_scenario(tree)
    }

    fn row_name(&mut self, name: &str, span: Span) -> Option<Node> {
        if self.scope.variables.contains(name) {
            Some(Node::Variable(name.to_owned()))
        } else if self.is_scenario_in_rows(name) {
            self.problems.refuse(problem::scenario_as_value(span, name))
        } else {
            Some(Node::Column(name.to_owned()))
        }
    }

    /// Values to look for. Among them `1-3` and Stata's `1/3` are meant as ranges, and not as arithmetic.
    pub(super) fn codes(&mut self, list: &Tree) -> Option<Vec<Literal>> {
        for item in list.items() {
            if let Form::Binary(Operator::Subtract | Operator::Divide, from, to) = &item.form
                && let (Some(from), Some(to)) = (written_number(from), written_number(to))
                && from < to
            {
                return self.problems.refuse(problem::range_of_codes(item.span, from, to));
            }
        }
        self.constants(list)
    }

    /// The values of a list that may not be empty.
    pub(super) fn constants(&mut self, list: &Tree) -> Option<Vec<Literal>> {
        if list.items().is_empty() {
            return self.problems.refuse(problem::empty_list(list.span));
        }
        all(list.items().iter().map(|item| match item.meaning() {
            Form::Literal(Literal::Missing) => self.problems.refuse(problem::compared_with_unknown(item.span, "", "x")),
            _ => self.constant(item),
        }))
    }

    /// Asks for a value in each row, and gives its key among the study's `columns`.
    pub(super) fn column(&mut self, tree: &Tree) -> Option<String> {
        let before = self.problems.count();
        let expression = self.expression(tree);
        let key = match &expression.node {
            _ if self.problems.count() > before => return None,
            Node::Literal(Literal::Text(text)) => {
                // In `["age", "sex"]`, the mistake is one.
                let subject = self.active.last().map_or_else(|| text.clone(), |definition| format!("{definition:?}"));
                let quoted = || problem::quoted_name(tree.span, crate::lang::written(text));
                self.problems.add_once(&format!("quoted {subject}"), quoted);
                return None;
            }
            Node::Column(name) | Node::Variable(name) => name.clone(),
            _ => expression.to_string(),
        };
        match self.scope.columns.get(&key) {
            Some(other) if std::mem::discriminant(&other.node) != std::mem::discriminant(&expression.node) => {
                return self.problems.refuse(problem::ambiguous_column(tree.span, &key));
            }
            Some(_) => {}
            None => drop(self.scope.columns.insert(key.clone(), expression)),
        }
        Some(key)
    }

    /// Like `column`, for a place where the outcome may not stand.
    pub(super) fn predictor(&mut self, tree: &Tree) -> Option<String> {
        match tree.name().filter(|name| Some(*name) == self.scope.outcome.as_deref()) {
            Some(name) => self.problems.refuse(problem::outcome_as_column(tree.span, name)),
            None => self.column(tree),
        }
    }

    /// The variables of the current scope, each after those that it uses.
    pub(super) fn variables(&mut self, lines: &IndexMap<String, Assignment>) -> IndexMap<String, Variable> {
        let variable = |(name, line): (&String, &Assignment)| {
            let label = line.label.as_ref().map(|label| label.value.clone());
            (name.clone(), Variable { label, expression: self.expression(&line.value), span: line.name.span })
        };
        let mut variables: IndexMap<_, _> = lines.iter().map(variable).collect();
        let mut order = Order { variables: &variables, path: Vec::new(), heights: IndexMap::new() };
        for (name, variable) in &variables {
            order.visit(name, variable.span, &mut self.problems);
        }
        let places: IndexSet<String> = order.heights.into_keys().map(str::to_owned).collect();
        variables.sort_by_cached_key(|name, _| places.get_index_of(name));
        variables
    }
}

struct Order<'a> {
    variables: &'a IndexMap<String, Variable>,
    path: Vec<&'a str>,
    /// The variables placed so far, each with the length of the longest chain of variables that ends in it.
    heights: IndexMap<&'a str, usize>,
}

impl<'a> Order<'a> {
    fn visit(&mut self, name: &'a str, span: Span, problems: &mut Problems) -> usize {
        if let Some(height) = self.heights.get(name) {
            return *height;
        }
        if let Some(start) = self.path.iter().position(|other| *other == name) {
            problems.add(problem::circle(span, name, self.path[start..].join(" → ")));
            return 0;
        }
        self.path.push(name);
        let mut height = 1;
        for part in self.variables[name].expression.walk() {
            if let Node::Variable(used) = &part.node
                && !problems.is_full()
            {
                let below = if self.path.len() < limits::DERIVATION {
                    self.visit(used, part.span, problems)
                } else {
                    limits::DERIVATION
                };
                height = height.max(below + 1);
            }
        }
        if height > limits::DERIVATION {
            problems.stop(problem::derived_too_deeply(self.variables[name].span, name, limits::DERIVATION));
        }
        self.path.pop();
        self.heights.insert(name, height);
        height
    }
}

fn written_number(tree: &Tree) -> Option<f64> {
    match &tree.form {
        Form::Literal(Literal::Number(number)) => Some(*number),
        Form::Negate(inner) => written_number(inner).map(|number| -number),
        _ => None,
    }
}
