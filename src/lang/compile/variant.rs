//! Variants: the study again, with some blocks changed.

use super::draft::Draft;
use super::*;
use crate::lang::syntax::Block;
use crate::lang::{Intervals, Variant};

/// A variant's name, label and changes.
pub type Written = (Name, Option<Name>, Vec<Block>);

impl Compiler<'_> {
    pub(super) fn variants(
        &mut self,
        base: &Study,
        draft: &Draft,
        written: &[Written],
        names: &IndexSet<String>,
    ) -> IndexMap<String, Variant> {
        // Each variant is a whole copy of the study, and counts as much.
        let cost = self.steps;
        let variants = written.iter().filter_map(|(name, label, changes)| {
            if changes.is_empty() {
                self.problems.add(problem::empty_variant(name.span));
            }
            let study = self.spend(cost, name.span).then(|| self.variant(base, draft.clone(), changes, names))?;
            Some((name.value.clone(), Variant { label: self.label(label, &Bindings::new()), span: name.span, study }))
        });
        variants.collect()
    }

    fn variant(&mut self, base: &Study, mut draft: Draft, changes: &[Block], names: &IndexSet<String>) -> Study {
        self.in_variant = true;
        self.apply(&mut draft, changes);
        self.in_variant = false;
        let changed = self.lower(&draft, names);
        self.check_new_variables(base, &changed);
        Study {
            intervals: Intervals { rao_wu: study::calls_for_rao_wu(&changed.survey), ..base.intervals },
            variables: changed.variables,
            columns: changed.columns,
            conditions: changed.conditions,
            survey: changed.survey,
            cohort: changed.cohort,
            outcome: changed.outcome,
            scenarios: changed.scenarios,
            splits: changed.splits,
            models: changed.models,
            analyses: IndexMap::new(),
            ..base.clone()
        }
    }

    /// A misspelt replacement would leave the variant the same as the study, and so seem to confirm it.
    fn check_new_variables(&mut self, base: &Study, changed: &Study) {
        if changed.needs_every_column() || self.problems.count() > 0 || !self.broken.keywords.is_empty() {
            return;
        }
        let used = changed.expressions().flat_map(Expression::walk).filter_map(|part| match &part.node {
            Node::Variable(name) => Some(name),
            _ => None,
        });
        let known: HashSet<_> = used.chain(base.variables.keys()).collect();
        if let Some((name, variable)) = changed.variables.iter().find(|(name, _)| !known.contains(name)) {
            let replaceable = base.variables.keys().chain(base.columns.keys()).map(String::as_str);
            self.problems.add(problem::unused_in_variant(variable.span, name).suggest(name, replaceable));
        }
    }
}
