//! `columns(except = …)`, filled in once the data's columns are known.

use indexmap::IndexSet;

use super::problem::{self, Problems};
use super::types::Types;
use super::{DATASET, Dataset, Expression, Node, Scenario, Study, Term, Type};

/// Replaces each `Term::AllExcept` by plain terms.
pub fn fill_in_columns(study: &mut Study, columns: &Types, header: &[String], problems: &mut Problems) {
    if !study.needs_every_column() {
        return;
    }
    let withheld = withheld(study);
    let Study { scenarios, variables, columns: used, .. } = study;
    for scenario in scenarios.values_mut() {
        let (span, mut terms) = (scenario.span, Vec::new());
        for term in std::mem::take(&mut scenario.terms) {
            let Term::AllExcept(listed) = term else {
                terms.push(term);
                continue;
            };
            let known = || columns.keys().chain(variables.keys()).chain(header).map(String::as_str);
            for name in listed.iter().filter(|name| !columns.contains_key(*name)) {
                if variables.contains_key(name) {
                    problems.add(problem::variable_as_exception(span, name));
                } else if !header.contains(name) {
                    problems.add_once(name, || problem::unknown_column(span, name).suggest(name, known()));
                }
            }
            let listed: IndexSet<_> = listed.iter().collect();
            for (name, found) in columns.iter().filter(|(name, _)| !withheld.contains(*name) && !listed.contains(name))
            {
                let node = match variables.contains_key(name) {
                    true => Node::Variable(name.clone()),
                    false if *found == Type::Date => {
                        problems.add(problem::date_among_columns(span, name));
                        continue;
                    }
                    false => Node::Column(name.clone()),
                };
                used.entry(name.clone()).or_insert(Expression { node, span });
                terms.push(Term::Plain(name.clone()));
            }
        }
        scenario.terms = Scenario::distinct(terms);
        if scenario.terms.is_empty() && problems.count() == 0 {
            problems.add(problem::empty_scenario(span));
        }
    }
}

/// The columns that `columns(except = …)` never takes.
fn withheld(study: &Study) -> IndexSet<String> {
    let read =
        study.outcome.expressions().into_iter().chain(study.survey.expressions()).chain(study.split_conditions());
    let mut names = study.names_behind(read);
    names.extend(study.datasets.iter().flat_map(Dataset::row_keys).cloned().chain([DATASET.to_owned()]));
    names
}
