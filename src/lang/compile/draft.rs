//! The declarations that a variant may change or that depend on those, gathered and filled in.

use super::names::Namespace;
use super::*;
use crate::lang::syntax::{Block, Filter};

#[derive(Clone, Default)]
pub struct Draft {
    pub variables: IndexMap<String, Assignment>,
    pub survey: (Span, Vec<Argument>),
    pub cohort: Vec<Filter>,
    pub outcome: Option<OutcomeDraft>,
    pub procedure: (Span, Vec<Argument>),
    pub scenarios: IndexMap<String, Assignment>,
    /// Each line of `split`, and whether it is a test partition.
    pub splits: Vec<(bool, Assignment)>,
    /// Each with its own procedure settings.
    pub models: IndexMap<String, (Assignment, Vec<Argument>)>,
    pub analyses: Vec<Assignment>,
}

#[derive(Clone)]
pub struct OutcomeDraft {
    pub name: Name,
    pub label: Option<Name>,
    pub settings: Vec<Argument>,
}

fn name_of(argument: &Argument) -> Option<&str> {
    argument.name.as_ref().map(|name| name.value.as_str())
}

/// The base settings that the changes leave alone, and then the changes.
pub fn merge(base: &[Argument], changes: &[Argument]) -> Vec<Argument> {
    let changed: HashSet<_> = changes.iter().map(name_of).collect();
    base.iter().filter(|old| !changed.contains(&name_of(old))).chain(changes).cloned().collect()
}

/// Binds `base.NAME` to each value that a variant may replace.
fn base_values<'a>(values: impl Iterator<Item = (&'a str, &'a Tree)>) -> Bindings {
    values.map(|(name, value)| (format!("base.{name}"), value.clone())).collect()
}

fn base_lines(lines: &IndexMap<String, Assignment>) -> Bindings {
    base_values(lines.iter().map(|(name, line)| (name.as_str(), &line.value)))
}

impl Compiler<'_> {
    /// Applies the blocks to the draft. For the study itself the draft starts empty.
    pub(super) fn apply(&mut self, draft: &mut Draft, blocks: &[Block]) {
        let (mut variables, mut scenarios, mut once) = <(Namespace, Namespace, BTreeMap<_, _>)>::default();
        let (mut base_variables, base_scenarios) = (base_lines(&draft.variables), base_lines(&draft.scenarios));
        for block in blocks {
            match block {
                Block::Variables(lines) => {
                    for line in lines {
                        self.check_not_constant(&line.name);
                        if variables.take(&line.name, "variable", &mut self.problems) {
                            replace(&mut draft.variables, self.expand_variable(line, &mut base_variables));
                        }
                    }
                }
                Block::Scenario(line) if self.in_variant && !draft.scenarios.contains_key(&line.name.value) => {
                    let Name { value: name, span } = &line.name;
                    if !self.broken.names.contains(name) {
                        let known = draft.scenarios.keys().map(String::as_str);
                        self.problems.add(problem::new_in_variant(*span, "scenario", name).suggest(name, known));
                    }
                }
                Block::Scenario(line) => {
                    if scenarios.take(&line.name, "scenario", &mut self.problems) {
                        replace(&mut draft.scenarios, self.expand_assignment(line, &base_scenarios));
                    }
                }
                Block::Cohort(lines) => {
                    for Filter { include, label, condition } in lines {
                        let (label, condition) =
                            (self.expand_label(label, &base_variables), self.expand(condition, &base_variables));
                        draft.cohort.push(Filter { include: *include, label, condition });
                    }
                }
                Block::Survey(span, lines) if self.is_first(&mut once, "survey", *span) => {
                    draft.survey = (*span, self.changed(&draft.survey.1, lines));
                }
                Block::Procedure(span, lines) if self.is_first(&mut once, "procedure", *span) => {
                    draft.procedure = (*span, self.changed(&draft.procedure.1, lines));
                }
                Block::Outcome(new) if self.is_first(&mut once, "outcome", new.name.span) => {
                    let old = draft.outcome.take();
                    if let Some(old) = old.as_ref().filter(|old| old.name.value != new.name.value) {
                        self.problems.add(problem::other_outcome(new.name.span, &old.name.value));
                    }
                    let settings = self.changed(old.as_ref().map_or(&[], |old| &old.settings), &new.settings);
                    let label = self.expand_label(&new.label, &Bindings::new()).or(old.and_then(|old| old.label));
                    draft.outcome = Some(OutcomeDraft { name: new.name.clone(), label, settings });
                }
                Block::Survey(..) | Block::Procedure(..) | Block::Outcome(_) => {}
            }
        }
    }

    fn changed(&mut self, base: &[Argument], lines: &[Assignment]) -> Vec<Argument> {
        let bindings = base_values(base.iter().filter_map(|old| Some((name_of(old)?, &old.value))));
        merge(base, &self.expand_settings(lines, &bindings))
    }

    /// Whether this is the first of a declaration that may come only once.
    pub(super) fn is_first(
        &mut self,
        seen: &mut BTreeMap<&'static str, Span>,
        keyword: &'static str,
        span: Span,
    ) -> bool {
        let first = *seen.entry(keyword).or_insert(span);
        if first != span {
            self.problems.add(problem::repeated_block(span, keyword).related(first, problem::FIRST));
        }
        first == span
    }
}

/// A replacement with no label keeps the old one.
fn replace(lines: &mut IndexMap<String, Assignment>, mut line: Assignment) {
    line.label = line.label.or_else(|| lines.get(&line.name.value)?.label.clone());
    lines.insert(line.name.value.clone(), line);
}
