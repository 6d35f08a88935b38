//! Which columns of the files a value comes from, and by what route.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::{IndexMap, IndexSet};

use super::{Dataset, Expression, JoinKind, Node, Span, Study, Summary};

/// A shortest route from an expression to a column of the files.
#[derive(Debug, Clone, PartialEq)]
pub struct Chain {
    pub column: String,
    /// The source of the long table that has the column. `None` is the table of the study's own rows.
    pub table: Option<String>,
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

/// What the spellings of a column's name in every letter case have in common.
pub fn folded(name: &str) -> String {
    name.to_lowercase()
}

impl Study {
    /// One chain for each column of the files that the expression depends on.
    pub fn lineage(&self, expression: &Expression) -> Vec<Chain> {
        let search = Search::run(self, [expression]);
        let chain = |(&(table, column), &(span, last)): (&(Option<&str>, &str), _)| {
            let route = std::iter::successors(last, |&index: &usize| search.links[index].1);
            let mut links: Vec<_> = route.map(|index| search.links[index].0.clone()).collect();
            links.reverse();
            Chain { column: column.to_owned(), table: table.map(str::to_owned), span, links }
        };
        search.columns.iter().map(chain).collect()
    }

    /// The study, once its data are known to have the columns that it names.
    pub fn loaded(mut self) -> Self {
        self.is_loaded = true;
        self.variants.values_mut().for_each(|variant| variant.study.is_loaded = true);
        self
    }

    /// What tells one column from another. Loading never reads a column under two spellings, so with the data they are
    /// two columns. Without the data they count as one.
    pub fn column_identity(&self, name: &str) -> String {
        if self.is_loaded { name.to_owned() } else { folded(name) }
    }

    /// Every column, variable and summary that the expressions depend on.
    pub fn names_behind<'a>(&'a self, expressions: impl IntoIterator<Item = &'a Expression>) -> IndexSet<String> {
        let search = Search::run(self, expressions);
        let links = search.links.into_iter().map(|(link, _)| link).filter(|link| link.kind != LinkKind::Function);
        links.map(|link| link.name).chain(search.columns.keys().map(|&(_, name)| name.to_owned())).collect()
    }

    /// Records which columns each summary takes from its long table. `headers` has one for each `read`, `join` and
    /// `summarise`, in the study's order.
    pub fn note_long_columns(&mut self, headers: &[&[String]]) {
        let mut headers_left = headers.iter();
        for part in self.datasets.iter_mut().flat_map(|dataset| &mut dataset.parts) {
            headers_left.next();
            for (join, header) in part.joins.iter_mut().zip(&mut headers_left) {
                let JoinKind::Summarise { summaries, .. } = &mut join.kind else { continue };
                for summary in summaries {
                    let named = summary.expressions().flat_map(Expression::columns).map(|name| name.value);
                    summary.long_columns = Some(named.filter(|name| header.contains(name)).collect());
                }
            }
        }
        self.variants.values_mut().for_each(|variant| variant.study.note_long_columns(headers));
    }

    /// The columns that are named outside every summary, and so belong to the study's own rows.
    fn row_columns(&self) -> HashSet<&str> {
        let own = self.datasets.iter().flat_map(|dataset| dataset.variables.values()).map(|own| &own.expression);
        let named = self.expressions().chain(own).flat_map(Expression::walk).filter_map(|part| match &part.node {
            Node::Column(name) => Some(name.as_str()),
            _ => None,
        });
        let keys = self.datasets.iter().flat_map(Dataset::row_keys);
        named.chain(keys.map(String::as_str)).collect()
    }
}

/// The dataset whose names an expression uses, or `None` for the study's.
type Scope = Option<usize>;
/// An index into the search's links.
type Route = Option<usize>;

/// A summary with the source of its long table, which is `None` where the study's rows come from that file too.
type Sourced<'a> = (&'a Summary, Option<&'a str>);

/// A breadth-first search that follows each definition once.
#[derive(Default)]
struct Search<'a> {
    summaries: HashMap<(usize, &'a str), Vec<Sourced<'a>>>,
    row_columns: HashSet<&'a str>,
    /// The summary that each link of that kind leads into.
    entered: HashMap<Route, Sourced<'a>>,
    pending: VecDeque<(&'a Expression, Scope, Route)>,
    followed: HashSet<(LinkKind, Scope, &'a str)>,
    /// Each with the link before it.
    links: Vec<(Link, Route)>,
    columns: IndexMap<(Option<&'a str>, &'a str), (Span, Route)>,
}

impl<'a> Search<'a> {
    fn run(study: &'a Study, expressions: impl IntoIterator<Item = &'a Expression>) -> Self {
        let mut search = Self::default();
        for (index, dataset) in study.datasets.iter().enumerate() {
            for (part, join) in dataset.parts.iter().flat_map(|part| part.joins.iter().map(move |join| (part, join))) {
                let JoinKind::Summarise { summaries, .. } = &join.kind else { continue };
                let joined = part.joins.iter().filter(|join| !matches!(join.kind, JoinKind::Summarise { .. }));
                let mut of_rows = joined.map(|join| &join.source).chain([&part.read]);
                let source = join.source.location.as_str();
                let table = of_rows.all(|own| own.location != source).then_some(source);
                for summary in summaries {
                    search.summaries.entry((index, &summary.name)).or_default().push((summary, table));
                }
            }
        }
        if !search.summaries.is_empty() {
            search.row_columns = study.row_columns();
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
        let Some(variable) = study.variables_in(scope).get(name) else { return false };
        if self.followed.insert((LinkKind::Variable, scope, name)) {
            let route = self.link(LinkKind::Variable, name, variable.span, route);
            self.pending.push_back((&variable.expression, scope, route));
        }
        true
    }

    fn column(&mut self, name: &'a str, span: Span, dataset: usize, route: Route) {
        let mut routes = std::iter::successors(route, |&index| self.links[index].1);
        let enclosing = routes.find_map(|index| self.entered.get(&Some(index)).copied());
        let is_summary = self.summaries.contains_key(&(dataset, name));
        // Without the data, a name in a summary is the long table's unless the study shows it to be the row's. Inside
        // its own definition, a summary's name means the long table's column.
        let long = enclosing.filter(|(summary, _)| match &summary.long_columns {
            Some(columns) => columns.iter().any(|column| column == name),
            None => summary.name == name || !is_summary && !self.row_columns.contains(name),
        });
        if long.is_some() || !is_summary {
            self.columns.entry((long.and_then(|(_, table)| table), name)).or_insert((span, route));
        } else if self.followed.insert((LinkKind::Summary, Some(dataset), name)) {
            for sourced @ (summary, _) in self.summaries[&(dataset, name)].clone() {
                let route = self.link(LinkKind::Summary, name, summary.span, route);
                self.entered.insert(route, sourced);
                self.pending.extend(summary.expressions().map(|expression| (expression, Some(dataset), route)));
            }
        }
    }
}
