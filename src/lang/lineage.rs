//! Which columns of the files a value comes from, and by what route.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::{IndexMap, IndexSet};

use super::{Expression, Node, Span, Study, Summary};

/// A shortest route from an expression to a column of the files.
#[derive(Debug, Clone, PartialEq)]
pub struct Chain {
    pub column: String,
    /// Where the column is named.
    pub span: Span,
    /// From the expression towards the column.
    pub links: Vec<Link>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub kind: LinkKind,
    pub name: String,
    /// Of a variable's or a summary's definition, or of the call to a function.
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LinkKind {
    Variable,
    Function,
    Summary,
}

impl Study {
    /// One chain for each column of the files that the expression depends on.
    pub fn lineage(&self, expression: &Expression) -> Vec<Chain> {
        let search = Search::run(self, [expression]);
        let chain = |(column, &(span, last)): (&&str, _)| {
            let route = std::iter::successors(last, |&index: &usize| search.links[index].1);
            let mut links: Vec<_> = route.map(|index| search.links[index].0.clone()).collect();
            links.reverse();
            Chain { column: (*column).to_owned(), span, links }
        };
        search.columns.iter().map(chain).collect()
    }

    /// Every column, variable and summary that the expressions depend on.
    pub fn names_behind<'a>(&'a self, expressions: impl IntoIterator<Item = &'a Expression>) -> IndexSet<String> {
        let search = Search::run(self, expressions);
        let links = search.links.into_iter().map(|(link, _)| link).filter(|link| link.kind != LinkKind::Function);
        links.map(|link| link.name).chain(search.columns.keys().map(|&name| name.to_owned())).collect()
    }
}

/// The dataset whose names an expression uses, or `None` for the study's.
type Scope = Option<usize>;
/// An index into the search's links.
type Route = Option<usize>;

/// A breadth-first search that follows each definition once.
#[derive(Default)]
struct Search<'a> {
    summaries: HashMap<(usize, &'a str), Vec<&'a Summary>>,
    pending: VecDeque<(&'a Expression, Scope, Route)>,
    followed: HashSet<(LinkKind, Scope, &'a str)>,
    /// Each with the link before it.
    links: Vec<(Link, Route)>,
    columns: IndexMap<&'a str, (Span, Route)>,
}

impl<'a> Search<'a> {
    fn run(study: &'a Study, expressions: impl IntoIterator<Item = &'a Expression>) -> Self {
        let mut search = Self::default();
        for (index, dataset) in study.datasets.iter().enumerate() {
            for summary in dataset.summaries() {
                search.summaries.entry((index, &summary.name)).or_default().push(summary);
            }
        }
        search.pending.extend(expressions.into_iter().map(|expression| (expression, None, None)));
        while let Some((expression, scope, route)) = search.pending.pop_front() {
            match (&expression.node, scope) {
                (Node::Variable(name), _) => {
                    search.variable(study, name, scope, route);
                }
                (Node::Column(name), Some(dataset)) => search.column(name, expression.span, dataset, route),
                (Node::Column(name), None) => {
                    for dataset in 0..study.datasets.len() {
                        if !search.variable(study, name, Some(dataset), route) {
                            search.column(name, expression.span, dataset, route);
                        }
                    }
                }
                (Node::Applied { name, body, .. }, _) => {
                    let route = search.link(LinkKind::Function, name, expression.span, route);
                    search.pending.push_back((body, scope, route));
                }
                _ => search.pending.extend(expression.children().into_iter().map(|child| (child, scope, route))),
            }
        }
        search
    }

    fn link(&mut self, kind: LinkKind, name: &str, span: Span, route: Route) -> Route {
        self.links.push((Link { kind, name: name.to_owned(), span }, route));
        Some(self.links.len() - 1)
    }

    /// Follows the variable, and says whether the scope has one of this name.
    fn variable(&mut self, study: &'a Study, name: &'a str, scope: Scope, route: Route) -> bool {
        let variables = scope.map_or(&study.variables, |dataset| &study.datasets[dataset].variables);
        let Some(variable) = variables.get(name) else { return false };
        if self.followed.insert((LinkKind::Variable, scope, name)) {
            let route = self.link(LinkKind::Variable, name, variable.span, route);
            self.pending.push_back((&variable.expression, scope, route));
        }
        true
    }

    fn column(&mut self, name: &'a str, span: Span, dataset: usize, route: Route) {
        // Inside its own definition, a summary's name means the long table's column.
        let inside = |(link, _): &(Link, Route)| link.kind == LinkKind::Summary && link.name == name;
        let own = || std::iter::successors(route, |&index| self.links[index].1).any(|index| inside(&self.links[index]));
        if !self.summaries.contains_key(&(dataset, name)) || own() {
            self.columns.entry(name).or_insert((span, route));
        } else if self.followed.insert((LinkKind::Summary, Some(dataset), name)) {
            for summary in self.summaries[&(dataset, name)].clone() {
                let route = self.link(LinkKind::Summary, name, summary.span, route);
                self.pending.extend(summary.expressions().map(|expression| (expression, Some(dataset), route)));
            }
        }
    }
}
