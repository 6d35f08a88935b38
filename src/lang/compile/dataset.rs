//! Datasets, with every `stack` and `for` unrolled.

use super::names::Namespace;
use super::*;
use crate::lang::syntax::{Binding, DatasetBlock, File, Step};
use crate::lang::{Dataset, Join, JoinKind, MissingCodes, Part, Source};

/// A part, with the values that the variables of its stacks have.
type Placed = (Part, Rc<Bindings>);

impl Compiler<'_> {
    pub(super) fn dataset(&mut self, block: &DatasetBlock) -> Dataset {
        let (before, mut bindings) = (self.problems.count(), Bindings::new());
        self.scope = Scope::default();
        let parts: Vec<_> = self.parts(&block.steps, &Rc::default()).into_iter().map(|(part, _)| part).collect();
        if parts.is_empty() && self.problems.count() == before {
            self.problems.add(problem::nothing_read(block.name.span, &block.name.value));
        }
        let mut joins = parts.iter().flat_map(|part| &part.joins);
        if let Some(join) = joins.find(|join| matches!(join.kind, JoinKind::OneToOne) && block.ids.is_empty()) {
            self.problems.add(problem::join_without_id(join.source.span));
        }
        let missing = block.missing.iter().filter_map(|(codes, columns)| {
            let [codes, columns] = [codes, columns].map(|list| self.expand(list, &bindings));
            let (codes, columns) = (self.codes(&codes), self.column_names(columns.items()));
            Some(MissingCodes { codes: codes?, columns: columns? })
        });
        let missing = missing.collect();
        let (mut names, mut lines) = (Namespace::default(), IndexMap::new());
        for line in &block.variables {
            self.check_not_constant(&line.name);
            if names.take(&line.name, "variable", &mut self.problems) {
                lines.insert(line.name.value.clone(), self.expand_variable(line, &mut bindings));
            }
        }
        self.scope.variables = lines.keys().cloned().collect();
        Dataset {
            name: block.name.value.clone(),
            label: self.label(&block.label, &bindings),
            span: block.name.span,
            id: self.key_column("id", &block.ids),
            person: self.key_column("person", &block.persons),
            parts,
            missing,
            variables: self.variables(&lines),
        }
    }

    fn key_column(&mut self, setting: &str, given: &[Name]) -> Option<Name> {
        if let [first, second, ..] = given {
            self.problems.add(problem::repeated_setting(second.span, setting).related(first.span, problem::FIRST));
        }
        self.column_name(given.first()?, &Bindings::new())
    }

    /// A name where a column is wanted. A constant may stand for it.
    fn column_name(&mut self, name: &Name, bindings: &Bindings) -> Option<Name> {
        let tree = self.expand(&Tree { form: Form::Name(name.value.clone()), span: name.span }, bindings);
        self.column_names(&[tree])?.pop()
    }

    /// A `join`, `summarise` or `rename` reaches the unbroken run of reads above it. `absent` reaches its whole block.
    fn parts(&mut self, steps: &[Step], bindings: &Rc<Bindings>) -> Vec<Placed> {
        let (mut parts, mut run_start, mut run_ended) = (Vec::new(), 0, false);
        let before = self.problems.count();
        for step in steps {
            match step {
                Step::Read(_) | Step::Stack(..) => {
                    if std::mem::take(&mut run_ended) {
                        run_start = parts.len();
                    }
                    parts.extend(self.start_parts(step, bindings));
                }
                Step::Join { file: File { location: Tree { span, .. }, .. }, .. }
                | Step::Rename { from: Name { span, .. }, .. } => {
                    run_ended = true;
                    if parts.is_empty() && self.problems.count() == before {
                        self.problems.add(problem::nothing_above(*span));
                    }
                    self.change_each(step, &mut parts[run_start..]);
                }
                Step::Absent { .. } => {}
            }
        }
        for step in steps.iter().filter(|step| matches!(step, Step::Absent { .. })) {
            self.change_each(step, &mut parts);
        }
        parts
    }

    fn start_parts(&mut self, step: &Step, bindings: &Rc<Bindings>) -> Vec<Placed> {
        let mut parts = Vec::new();
        match step {
            Step::Read(file) => {
                for (read, bindings) in self.sources(file, bindings) {
                    let part = Part { constants: vec![], read, joins: vec![], renames: vec![], absent: vec![] };
                    parts.push((part, bindings));
                }
            }
            Step::Stack(binding, steps) => {
                let name = &binding.names[0];
                for (value, bindings) in self.iterations(binding, bindings).unwrap_or_default() {
                    let before = self.problems.count();
                    let inner = self.parts(steps, &bindings);
                    if inner.is_empty() && self.problems.count() == before {
                        self.problems.add(problem::nothing_read(name.span, "stack"));
                    }
                    for (mut part, bindings) in inner {
                        self.spend(1 + (name.value.len() + value.plain().len()) / 64, name.span);
                        part.constants.insert(0, (name.value.clone(), value.clone()));
                        parts.push((part, bindings));
                    }
                }
            }
            _ => {}
        }
        parts
    }

    /// For each turn of a `stack` or a `for`, the value of its first variable and the names in scope.
    fn iterations(&mut self, binding: &Binding, outer: &Bindings) -> Option<Vec<(Literal, Rc<Bindings>)>> {
        let values = self.expand(&binding.values, outer);
        let rows: Vec<Vec<&Tree>> = match (values.meaning(), binding.names.len()) {
            (Form::List(items), 1) if !items.is_empty() => items.iter().map(|item| vec![item]).collect(),
            (Form::Map(entries), 2) if !entries.is_empty() => {
                entries.iter().map(|(key, value)| vec![key, value]).collect()
            }
            (Form::Invalid, _) => return self.problems.silently(),
            (Form::Name(name), _) => {
                let known = self.definitions.keys().map(String::as_str);
                return self.problems.refuse(problem::bad_repetition(values.span).suggest(name, known));
            }
            _ => return self.problems.refuse(problem::bad_repetition(values.span)),
        };
        let mut names = Namespace::default();
        for name in &binding.names {
            if outer.contains_key(&name.value) {
                self.problems.add(problem::name_taken(name.span, &name.value, "stack variable"));
            }
            names.take(name, "variable", &mut self.problems);
        }
        let mut seen = HashSet::new();
        all(rows.into_iter().map(|row| {
            let first = self.key(row[0])?;
            if !seen.insert(first.to_string()) {
                return self.problems.refuse(problem::repeated_key(row[0].span, first));
            }
            // Copying through `expand` counts the size of what is copied.
            let mut copy = |tree: &Tree| self.expand(tree, &Bindings::new());
            let mut bindings: Bindings = outer.iter().map(|(name, tree)| (name.clone(), copy(tree))).collect();
            let first_tree = Tree { form: Form::Literal(first.clone()), span: row[0].span };
            let trees = [first_tree].into_iter().chain(row.get(1).map(|second| copy(second)));
            bindings.extend(binding.names.iter().map(|name| name.value.clone()).zip(trees));
            let affordable = bindings.keys().all(|name| self.spend_on_text(name, values.span));
            affordable.then(|| (first, Rc::new(bindings)))
        }))
    }

    fn sources(&mut self, file: &File, bindings: &Rc<Bindings>) -> Vec<(Source, Rc<Bindings>)> {
        let turns = match &file.each {
            Some(each) => self.iterations(each, bindings).into_iter().flatten().map(|(_, turn)| turn).collect(),
            None => vec![bindings.clone()],
        };
        turns.into_iter().filter_map(|turn| Some((self.source(file, &turn)?, turn))).collect()
    }

    fn source(&mut self, file: &File, bindings: &Bindings) -> Option<Source> {
        let span = file.location.span;
        self.sources += 1;
        if self.sources > limits::SOURCES {
            self.problems.stop(problem::too_many_sources(span, limits::SOURCES));
        }
        if !self.spend(1, span) {
            return None;
        }
        let options = self.expand_settings(&file.options, bindings);
        let options = self.settings("read", self.registry.read, &options, span, false);
        let location = match self.expand(&file.location, bindings).meaning() {
            Form::Literal(Literal::Text(location)) if !location.trim().is_empty() => location.clone(),
            Form::Invalid => return self.problems.silently(),
            Form::Name(name) => {
                let known = self.definitions.keys().map(String::as_str);
                return self.problems.refuse(problem::unquoted_path(span, name).suggest(name, known));
            }
            _ => return self.problems.refuse(problem::not_a_path(span)),
        };
        Some(Source { location, options: options?, span })
    }

    fn change_each(&mut self, step: &Step, parts: &mut [Placed]) {
        for part in parts {
            if self.problems.is_full() {
                return;
            }
            self.change(step, part);
        }
    }

    fn change(&mut self, step: &Step, (part, bindings): &mut Placed) -> Option<()> {
        match step {
            Step::Join { file, on, summaries } => {
                for (source, bindings) in self.sources(file, bindings) {
                    let kind = match (on, summaries) {
                        (None, _) => JoinKind::OneToOne,
                        (Some(on), None) => JoinKind::ManyToOne { on: self.column_name(on, &bindings)? },
                        (Some(on), Some(lines)) => JoinKind::Summarise {
                            on: self.column_name(on, &bindings)?,
                            summaries: self.summaries(lines, &bindings, source.span)?,
                        },
                    };
                    part.joins.push(Join { source, kind });
                }
            }
            Step::Rename { from, to, when } if self.holds(when, bindings)? => {
                part.renames.push((self.column_name(from, bindings)?, self.column_name(to, bindings)?.value));
            }
            Step::Absent { columns, when } if self.holds(when, bindings)? => {
                let columns = self.expand(columns, bindings);
                part.absent.extend(self.column_names(columns.items())?);
            }
            _ => {}
        }
        Some(())
    }

    fn holds(&mut self, when: &Option<Tree>, bindings: &Bindings) -> Option<bool> {
        let Some(when) = when else { return Some(true) };
        let (when, before) = (self.expand(when, bindings), self.problems.count());
        if let Some(column) = self.expression(&when).columns().first().filter(|_| self.problems.count() == before) {
            let known = bindings.keys().chain(self.definitions.keys()).map(String::as_str);
            return self
                .problems
                .refuse(problem::when_reads_data(column.span, &column.value).suggest(&column.value, known));
        }
        match self.constant(&when)? {
            Literal::Logical(holds) => Some(holds),
            other => self.problems.refuse(problem::value_as_condition(when.span, other)),
        }
    }
}
