//! Fills in constants, `let` functions and the `{name}`s in strings.

use super::*;
use crate::lang::Operator;
use crate::lang::syntax::tokens::is_identifier;

impl Compiler<'_> {
    pub(super) fn expand(&mut self, tree: &Tree, bindings: &Bindings) -> Tree {
        let form = self.nested(tree.span, |this| this.expand_form(tree, bindings));
        Tree { form: form.unwrap_or(Form::Invalid), span: tree.span }
    }

    fn expand_form(&mut self, tree: &Tree, bindings: &Bindings) -> Option<Form> {
        let mut boxed = |tree: &Tree| Box::new(self.expand(tree, bindings));
        Some(match &tree.form {
            Form::Name(name) => return self.expand_name(name, tree.span, bindings),
            Form::Call(name, arguments) => return self.expand_call(name, arguments, tree.span, bindings),
            Form::Template(text) => Form::Literal(Literal::Text(self.interpolate(text, tree.span, bindings)?)),
            Form::List(items) => Form::List(items.iter().map(|item| *boxed(item)).collect()),
            Form::Map(entries) => {
                // A key that is a name stays one, so that `{ lipids: lipids }` means what it seems to.
                let entries = entries.iter().map(|(key, value)| match key.form {
                    Form::Name(_) => (key.clone(), *boxed(value)),
                    _ => (*boxed(key), *boxed(value)),
                });
                Form::Map(entries.collect())
            }
            Form::Not(inner) => Form::Not(boxed(inner)),
            Form::Negate(inner) => Form::Negate(boxed(inner)),
            Form::Binary(operator, left, right) => match (operator, boxed(left), boxed(right)) {
                (Operator::Add, left, right)
                    if [&left, &right].iter().all(|side| matches!(side.form, Form::List(_))) =>
                {
                    Form::List([left.items(), right.items()].concat())
                }
                (_, left, right) => Form::Binary(*operator, left, right),
            },
            Form::In(value, list) => Form::In(boxed(value), boxed(list)),
            Form::Case(branches, otherwise) => Form::Case(
                branches.iter().map(|(condition, value)| (*boxed(condition), *boxed(value))).collect(),
                otherwise.as_deref().map(boxed),
            ),
            Form::Applied(name, arguments, body) => {
                Form::Applied(name.clone(), arguments.iter().map(|argument| *boxed(argument)).collect(), boxed(body))
            }
            Form::Literal(Literal::Text(text)) | Form::Column(text) => return self.copy(tree, text),
            Form::Literal(_) | Form::Invalid => tree.form.clone(),
        })
    }

    fn copy(&mut self, tree: &Tree, text: &str) -> Option<Form> {
        self.spend_on_text(text, tree.span).then(|| tree.form.clone())
    }

    /// Long names and strings count for more, as each use copies them.
    pub(super) fn spend_on_text(&mut self, text: &str, span: Span) -> bool {
        self.spend(text.len() / 64, span)
    }

    fn expand_name(&mut self, name: &str, span: Span, bindings: &Bindings) -> Option<Form> {
        if let Some(bound) = bindings.get(name) {
            // It is filled in already. Walking it again counts its size and depth.
            let in_variant = std::mem::take(&mut self.in_variant);
            let copy = self.expand_form(bound, &Bindings::new());
            self.in_variant = in_variant;
            return copy;
        }
        match self.definitions.get(name).filter(|definition| definition.parameters.is_none()).cloned() {
            Some(constant) => {
                self.entering(("let", name), span, |this| this.expand_form(&constant.value, &Bindings::new()))
            }
            None if self.broken.constants.contains(name) => self.problems.silently(),
            None if self.in_variant && name.starts_with("base.") => match self.broken.keywords.is_empty() {
                true => self
                    .problems
                    .refuse(problem::unknown_base(span, name).suggest(name, bindings.keys().map(String::as_str))),
                false => self.problems.silently(),
            },
            None => self.spend_on_text(name, span).then(|| Form::Name(name.to_owned())),
        }
    }

    fn expand_call(&mut self, name: &Name, arguments: &[Argument], span: Span, bindings: &Bindings) -> Option<Form> {
        let expanded = arguments.iter().map(|argument| {
            self.spend_on_text(argument.name.as_ref().map_or("", |name| &name.value), span);
            Argument { name: argument.name.clone(), value: self.expand(&argument.value, bindings) }
        });
        let mut arguments: Vec<_> = expanded.collect();
        // The keys of `levels` are values, so they alone may be a function's parameters.
        if let ("levels", [_, Argument { value: Tree { form: Form::Map(entries), .. }, .. }]) =
            (name.value.as_str(), &mut arguments[..])
        {
            for (key, _) in entries.iter_mut().filter(|(key, _)| matches!(key.form, Form::Name(_))) {
                *key = self.expand(key, bindings);
            }
        }
        let function = self.definitions.get(&name.value).filter(|definition| definition.parameters.is_some()).cloned();
        self.spend_on_text(&name.value, span);
        let Some(function) = function else {
            return match self.broken.constants.contains(&name.value) {
                true => self.problems.silently(),
                false => Some(Form::Call(name.clone(), arguments)),
            };
        };
        let parameters: Vec<_> = function.parameters.iter().flatten().map(|name| name.value.as_str()).collect();
        let values = self.required_arguments(&name.value, &parameters, &arguments, span)?;
        let values: Vec<_> = values.into_iter().cloned().collect();
        let bindings = parameters.iter().map(|&name| name.to_owned()).zip(values.clone()).collect();
        let body = self.entering(("let", &name.value), span, |this| this.expand_form(&function.value, &bindings))?;
        Some(Form::Applied(name.value.clone(), values, Box::new(Tree { form: body, span })))
    }

    /// Replaces each `{name}` by the constant's value. A doubled brace is one brace. Any other stays as it is,
    /// unless it opens what looks like a calculation with a constant.
    fn interpolate(&mut self, template: &str, span: Span, bindings: &Bindings) -> Option<String> {
        let (mut text, mut rest) = (String::new(), template);
        while let Some(position) = rest.find(['{', '}']).filter(|_| text.len() <= limits::TEXT_BYTES) {
            let (brace, after) = rest[position..].split_at(1);
            text.push_str(&rest[..position]);
            let length = after.find(['{', '}']).unwrap_or(0);
            let name = &after[..length];
            let is_enclosed = brace == "{" && after[length..].starts_with('}');
            let first = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or(name);
            if is_enclosed && is_identifier(name) {
                text.push_str(&self.placeholder(name, span, bindings)?);
                rest = &after[length + 1..];
            } else if is_enclosed && (bindings.contains_key(first) || self.definitions.contains_key(first)) {
                return self.problems.refuse(problem::computed_placeholder(span, name));
            } else {
                text.push_str(brace);
                rest = after.strip_prefix(brace).unwrap_or(after);
            }
        }
        if text.len() + rest.len() > limits::TEXT_BYTES {
            return self.problems.refuse(problem::text_too_long(span, limits::TEXT_BYTES));
        }
        self.spend_on_text(template, span);
        self.spend_on_text(&text, span).then(|| text + rest)
    }

    fn placeholder(&mut self, name: &str, span: Span, bindings: &Bindings) -> Option<String> {
        let tree = self.expand(&Tree { form: Form::Name(name.to_owned()), span }, bindings);
        match tree.meaning() {
            Form::Name(word) if word == name && !bindings.contains_key(name) => {
                let known = self.definitions.keys().chain(bindings.keys()).map(String::as_str);
                self.problems.refuse(problem::unknown_placeholder(span, name).suggest(name, known))
            }
            Form::Name(word) => Some(word.clone()),
            _ => Some(self.constant(&tree)?.plain()),
        }
    }

    pub(super) fn label(&mut self, label: &Option<Name>, bindings: &Bindings) -> Option<String> {
        label.as_ref().and_then(|label| self.interpolate(&label.value, label.span, bindings))
    }

    pub(super) fn expand_label(&mut self, label: &Option<Name>, bindings: &Bindings) -> Option<Name> {
        Some(Name { span: label.as_ref()?.span, value: self.label(label, bindings)? })
    }

    pub(super) fn expand_assignment(&mut self, assignment: &Assignment, bindings: &Bindings) -> Assignment {
        self.spend_on_text(&assignment.name.value, assignment.name.span);
        Assignment {
            name: assignment.name.clone(),
            label: self.expand_label(&assignment.label, bindings),
            value: self.expand(&assignment.value, bindings),
        }
    }

    /// For a variable, whose own name means the column.
    pub(super) fn expand_variable(&mut self, assignment: &Assignment, bindings: &mut Bindings) -> Assignment {
        let Name { value: name, span } = &assignment.name;
        let hidden = bindings.insert(name.clone(), Tree { form: Form::Column(name.clone()), span: *span });
        let expanded = self.expand_assignment(assignment, bindings);
        match hidden {
            Some(hidden) => bindings.insert(name.clone(), hidden),
            None => bindings.remove(name),
        };
        expanded
    }

    /// The lines of a block of settings, as the arguments of a call.
    pub(super) fn expand_settings(&mut self, block: &[Assignment], bindings: &Bindings) -> Vec<Argument> {
        let argument = |line: &Assignment| {
            if let Some(label) = &line.label {
                self.problems.add(problem::labelled_setting(label.span, &line.name.value));
            }
            Argument { name: Some(line.name.clone()), value: self.expand_assignment(line, bindings).value }
        };
        block.iter().map(argument).collect()
    }
}
