//! Scenarios: lists of predictors, added to and taken from one another.

use super::*;
use crate::lang::{Operator, Scenario, Term};

const DEFAULT_KNOTS: usize = 4;

impl Compiler<'_> {
    pub(super) fn scenario(&mut self, line: &Assignment) -> Scenario {
        let (name, span) = (line.name.value.as_str(), line.name.span);
        let terms = self.entering(("scenario", name), span, |this| {
            let items = this.scenario_items(&line.value)?;
            if items.is_empty() {
                return this.problems.refuse(problem::empty_scenario(span));
            }
            all(items.iter().map(|item| this.term(item)))
        });
        let label = line.label.as_ref().map(|label| label.value.clone());
        Scenario { label, span, terms: Scenario::distinct(terms.unwrap_or_default()) }
    }

    /// Where a value for each row is wanted, a variable comes first. So does a column after which a scenario is
    /// named, as in `scenario age = [age]`.
    pub(super) fn is_scenario_in_rows(&self, name: &str) -> bool {
        !self.scope.variables.contains(name) && self.scope.scenarios.get(name).is_some_and(|(_, namesake)| !namesake)
    }

    pub(super) fn names_scenario(&self, tree: &Tree) -> bool {
        tree.name().is_some_and(|name| self.is_scenario_in_rows(name))
    }

    /// The items of a scenario's definition.
    fn scenario_items(&mut self, tree: &Tree) -> Option<Vec<Tree>> {
        self.nested(tree.span, |this| match tree.meaning() {
            Form::Binary(Operator::Add, left, right) => {
                Some(all([left, right].map(|side| this.scenario_items(side)))?.into_iter().flatten().collect())
            }
            Form::Binary(Operator::Subtract, left, right) => {
                let [kept, dropped] = [left, right].map(|side| this.scenario_items(side));
                this.without(kept?, &dropped?)
            }
            Form::Name(name) if this.scope.scenarios.contains_key(name) => this.named_items(name, tree.span),
            Form::Name(name) if this.broken.names.contains(name) => this.problems.silently(),
            Form::Name(name) if !this.scope.variables.contains(name) => {
                let known = this.scope.scenarios.keys().map(String::as_str);
                // In `age + sex + bmi`, the mistake is one.
                let subject = format!("items of {:?}", this.active.last());
                this.problems.add_once(&subject, || problem::not_a_scenario(tree.span, name).suggest(name, known));
                None
            }
            Form::List(items) => Some(all(items.iter().map(|item| this.item(item)))?.into_iter().flatten().collect()),
            _ => Some(vec![this.expand(tree, &Bindings::new())]),
        })
    }

    /// What one item of a list stands for.
    fn item(&mut self, tree: &Tree) -> Option<Vec<Tree>> {
        match self.is_one_value(tree) || matches!(tree.meaning(), Form::Map(_)) {
            true => Some(vec![self.expand(tree, &Bindings::new())]),
            false => self.scenario_items(tree),
        }
    }

    fn named_items(&mut self, name: &str, span: Span) -> Option<Vec<Tree>> {
        let (definition, _) = self.scope.scenarios[name].clone();
        self.entering(("scenario", name), span, |this| this.scenario_items(&definition))
    }

    fn without(&mut self, kept: Vec<Tree>, dropped: &[Tree]) -> Option<Vec<Tree>> {
        // Terms are made here only to be compared, so the columns that they ask for are forgotten.
        let asked = self.scope.columns.len();
        let [terms, unwanted] = [&kept[..], dropped].map(|items| all(items.iter().map(|item| self.term(item))));
        self.scope.columns.truncate(asked);
        let (terms, unwanted) = (terms?, unwanted?);
        let present: HashSet<_> = terms.iter().collect();
        if let Some((term, tree)) = unwanted.iter().zip(dropped).find(|(term, _)| !present.contains(term)) {
            return self.problems.refuse(problem::not_in_scenario(tree.span, term));
        }
        let unwanted: HashSet<_> = unwanted.iter().collect();
        Some(kept.into_iter().zip(&terms).filter(|(_, term)| !unwanted.contains(term)).map(|(tree, _)| tree).collect())
    }

    fn term(&mut self, tree: &Tree) -> Option<Term> {
        let (span, meaning) = (tree.span, &tree.form);
        if let Some(arguments) = tree.call_to("spline") {
            let slots = self.slots("spline", &["predictor", "knots"], arguments)?;
            let usage = || problem::wrong_arguments(span, "spline", "spline(age, knots = 4)");
            let predictor = slots[0].or_else(|| self.problems.refuse(usage()))?;
            let column = self.predictor(predictor);
            let knots = slots[1].map_or(Some(DEFAULT_KNOTS), |knots| self.whole("knots", knots, 3, 7));
            Some(Term::Spline { column: column?, knots: knots? })
        } else if let Some(arguments) = tree.call_to("interaction") {
            let pair = self.required_arguments("interaction", &["first", "second"], arguments, span)?;
            let [first, second] = [0, 1].map(|index| self.predictor(pair[index]));
            Some(Term::Interaction(first?, second?))
        } else if let Some(arguments) = tree.call_to("columns") {
            let listed = match self.slots("columns", &["except"], arguments)?[0] {
                Some(list) => self.spread(list).and_then(|items| self.column_names(&items))?,
                None => Vec::new(),
            };
            Some(Term::AllExcept(listed.into_iter().map(|name| name.value).collect()))
        } else if let Form::Binary(Operator::Add | Operator::Multiply, ..) = meaning {
            self.problems.refuse(problem::formula_term(span))
        } else if let Form::Binary(Operator::Subtract, ..) | Form::Negate(_) = meaning {
            self.problems.refuse(problem::minus_term(span))
        } else if let Form::Literal(Literal::Number(_) | Literal::Logical(_) | Literal::Missing) = meaning {
            self.problems.refuse(problem::constant_term(span))
        } else {
            self.predictor(tree).map(Term::Plain)
        }
    }

    /// One tree for each value that a list, a scenario or a single value stands for.
    pub(super) fn spread(&mut self, tree: &Tree) -> Option<Vec<Tree>> {
        let mut values = Vec::new();
        let mut seen = HashSet::new();
        let from_scenario = self.names_scenario(tree);
        for item in self.item(tree)? {
            let terms = [("spline", 1), ("interaction", 2)];
            // Named arguments come in any order, so `knots` may stand before the predictor.
            let is_value = |argument: &&Argument| argument.name.as_ref().is_none_or(|name| name.value != "knots");
            match terms
                .into_iter()
                .find_map(|(name, count)| Some(item.call_to(name)?.iter().filter(is_value).take(count)))
            {
                Some(arguments) => values.extend(arguments.map(|argument| argument.value.clone())),
                None if item.call_to("columns").is_some() => {
                    return self.problems.refuse(problem::spread_columns(tree.span));
                }
                None => values.push(item),
            }
        }
        values.retain(|value| !from_scenario || value.name().is_none_or(|name| seen.insert(name.to_owned())));
        Some(values)
    }

    pub(super) fn column_names(&mut self, items: &[Tree]) -> Option<Vec<Name>> {
        all(items.iter().map(|item| match item.meaning() {
            Form::Name(name) | Form::Column(name) | Form::Literal(Literal::Text(name)) => {
                Some(Name { value: name.clone(), span: item.span })
            }
            Form::Invalid => self.problems.silently(),
            _ => self.problems.refuse(problem::not_a_name(item.span)),
        }))
    }
}

/// Whether a scenario's definition lists the column after which the scenario is named.
pub fn lists_namesake(tree: &Tree, own: &str, listed: bool) -> bool {
    match tree.meaning() {
        Form::Name(name) => listed && name == own,
        Form::List(items) => items.iter().any(|item| lists_namesake(item, own, true)),
        Form::Binary(_, left, right) => lists_namesake(left, own, listed) || lists_namesake(right, own, listed),
        Form::Call(_, arguments) => arguments.iter().any(|argument| lists_namesake(&argument.value, own, true)),
        _ => false,
    }
}
