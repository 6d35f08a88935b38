//! Questions that other layers ask of a study.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::{
    Criterion, Dataset, Expression, Join, JoinKind, Literal, Located, Model, ModelKind, Node, Outcome, OutcomeRule,
    Part, Scenario, SingleCluster, Source, Span, SplitRule, Study, Summary, Survey, Term, Variable, written,
};
use crate::schema::{Call, commas};

/// One body for shared and for mutable references.
macro_rules! children {
    ($node:expr, $iter:ident, $as_deref:ident) => {
        match $node {
            Node::Literal(_) | Node::Column(_) | Node::Variable(_) => Vec::new(),
            Node::Not(inner)
            | Node::Negate(inner)
            | Node::In(inner, _)
            | Node::Levels(inner, _)
            | Node::Bands(inner, _)
            | Node::Applied { body: inner, .. } => vec![inner],
            Node::Binary(_, left, right) => vec![left, right],
            Node::Case { branches, otherwise } => branches
                .$iter()
                .flat_map(|(condition, value)| [condition, value])
                .chain(otherwise.$as_deref())
                .collect(),
            Node::Function { arguments, .. } => arguments.$iter().collect(),
        }
    };
}

impl Expression {
    /// The expressions that its value is computed from. For a call to a `let` function, that is the body.
    pub fn children(&self) -> Vec<&Expression> {
        children!(&self.node, iter, as_deref)
    }

    pub fn children_mut(&mut self) -> Vec<&mut Expression> {
        children!(&mut self.node, iter_mut, as_deref_mut)
    }

    /// This expression and all those inside it, in written order.
    pub fn walk(&self) -> impl Iterator<Item = &Expression> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// The distinct columns that it names. Variables are not followed.
    pub fn columns(&self) -> Vec<Located<String>> {
        distinct_columns([self])
    }

    /// The column or variable that it is.
    pub fn name(&self) -> Option<&str> {
        match &self.node {
            Node::Column(name) | Node::Variable(name) => Some(name),
            _ => None,
        }
    }

    /// Its value, if it is a written one.
    pub fn literal(&self) -> Option<&Literal> {
        match &self.node {
            Node::Literal(literal) => Some(literal),
            Node::Applied { body, .. } => body.literal(),
            _ => None,
        }
    }
}

impl Literal {
    /// The number that stands for it in a row. `read` gives that of a text.
    pub fn number(&self, read: fn(&str) -> Option<f64>) -> Option<f64> {
        match self {
            Self::Number(number) | Self::Date(number) => Some(*number),
            Self::Logical(logical) => Some(f64::from(*logical)),
            Self::Text(text) => read(text).filter(|number| number.is_finite()),
            Self::Missing => None,
        }
    }
}

/// The columns that they name, each at its first use.
pub fn distinct_columns<'a>(expressions: impl IntoIterator<Item = &'a Expression>) -> Vec<Located<String>> {
    let mut first_uses = IndexMap::new();
    for expression in expressions.into_iter().flat_map(Expression::walk) {
        if let Node::Column(name) = &expression.node {
            first_uses.entry(name).or_insert(expression.span);
        }
    }
    first_uses.into_iter().map(|(name, span)| Located { value: name.clone(), span }).collect()
}

impl Study {
    /// The study, and then each variant's.
    pub fn with_variants(&self) -> impl Iterator<Item = &Study> {
        std::iter::once(self).chain(self.variants.values().map(|variant| &variant.study))
    }

    /// Every `read`, `join` and `summarise`.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.datasets.iter().flat_map(|dataset| &dataset.parts).flat_map(Part::sources)
    }

    /// The variables of this dataset, or else the study's own.
    pub fn variables_in(&self, dataset: Option<usize>) -> &IndexMap<String, Variable> {
        dataset.map_or(&self.variables, |dataset| &self.datasets[dataset].variables)
    }

    /// The models that are fitted, each with its call.
    pub fn learners(&self) -> impl Iterator<Item = (&String, &Model, &Call)> {
        self.models.iter().filter_map(|(name, model)| match &model.kind {
            ModelKind::Learner(call) => Some((name, model, call)),
            _ => None,
        })
    }

    /// The paths and addresses of its sources, and then of its `saved` models.
    pub fn locations(&self) -> impl Iterator<Item = &str> {
        let saved = self.models.values().filter_map(|model| match &model.kind {
            ModelKind::Saved(path) => Some(&path.value),
            _ => None,
        });
        self.sources().map(|source| &source.location).chain(saved).map(String::as_str)
    }

    /// Every expression outside the datasets and the variants.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        (self.variables.values().map(|variable| &variable.expression))
            .chain(self.survey.expressions())
            .chain(self.cohort.iter().map(|criterion| &criterion.condition))
            .chain(self.outcome.expressions())
            .chain(self.split_conditions())
            .chain(self.columns.values())
    }

    /// Whether it has a test partition.
    pub fn is_tested(&self) -> bool {
        self.splits.iter().any(|split| split.test)
    }

    /// Whether its outcome is a time to event.
    pub fn has_time(&self) -> bool {
        matches!(self.outcome.rule, OutcomeRule::TimeToEvent { .. })
    }

    /// Whether it has survey weights, strata or clusters.
    pub fn has_design(&self) -> bool {
        self.survey.expressions().next().is_some()
    }

    pub fn is_weighted(&self) -> bool {
        self.survey.weight.is_some()
    }

    pub fn waives(&self, finding: &str) -> bool {
        self.waivers.iter().any(|waiver| waiver.finding.value == finding)
    }

    pub fn has_persons(&self) -> bool {
        self.datasets.iter().any(|dataset| dataset.person.is_some())
    }

    /// The least count above zero that its outputs may show.
    pub fn least_shown(&self) -> usize {
        if self.public { 1 } else { self.suppress_below.max(1) as usize }
    }

    pub fn split_conditions(&self) -> impl Iterator<Item = &Expression> {
        self.splits.iter().filter_map(|split| match &split.rule {
            SplitRule::When(condition) => Some(condition),
            SplitRule::Random { .. } => None,
        })
    }

    /// The columns of the appended table that the study and its variants name, each at its first use.
    pub fn named_columns(&self) -> Vec<Located<String>> {
        distinct_columns(self.with_variants().flat_map(Study::expressions))
    }

    /// Each `columns(except = […])`, with the span of its scenario.
    pub fn exceptions(&self) -> Vec<(&[String], Span)> {
        let scenarios = self.with_variants().flat_map(|study| study.scenarios.values());
        let terms = scenarios.flat_map(|scenario| scenario.terms.iter().map(|term| (term, scenario.span)));
        terms
            .filter_map(|(term, span)| if let Term::AllExcept(names) = term { Some((&names[..], span)) } else { None })
            .collect()
    }

    /// Whether it or a variant has `columns(except = …)`, whose predictors only the data can tell.
    pub fn needs_every_column(&self) -> bool {
        !self.exceptions().is_empty()
    }
}

impl Dataset {
    /// The summaries of every part. One that reaches several parts comes once for each.
    pub fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.parts.iter().flat_map(|part| &part.joins).flat_map(Join::summaries)
    }

    /// Its `id` and its `person`.
    pub fn row_keys(&self) -> impl Iterator<Item = &String> {
        self.id.iter().chain(&self.person).map(|key| &key.value)
    }
}

impl Join {
    /// The column that it matches on, unless that is the dataset's `id`.
    pub fn on(&self) -> Option<&Located<String>> {
        match &self.kind {
            JoinKind::OneToOne => None,
            JoinKind::ManyToOne { on } | JoinKind::Summarise { on, .. } => Some(on),
        }
    }

    /// Those of a `summarise`, which has at least one.
    pub fn summaries(&self) -> &[Summary] {
        if let JoinKind::Summarise { summaries, .. } = &self.kind { summaries } else { &[] }
    }
}

impl Part {
    /// Its `read`, and then what is joined to that.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        std::iter::once(&self.read).chain(self.joins.iter().map(|join| &join.source))
    }
}

impl Summary {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        [&self.value, &self.by, &self.when].into_iter().flatten()
    }

    /// As a study would write it, with each expression as `spell` gives it.
    pub fn written(&self, spell: fn(&Expression) -> String) -> String {
        let named = [("", &self.value), ("by = ", &self.by), ("when = ", &self.when)];
        let arguments = named.into_iter().filter_map(|(name, rule)| Some(format!("{name}{}", spell(rule.as_ref()?))));
        format!("{} = {}({})", written(&self.name), format!("{:?}", self.reducer).to_lowercase(), commas(arguments))
    }
}

impl Survey {
    /// Each setting that takes an expression, by its name.
    pub fn rules(&self) -> [(&'static str, Option<&Expression>); 3] {
        [("weight", self.weight.as_ref()), ("strata", self.strata.as_ref()), ("cluster", self.cluster.as_ref())]
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.rules().into_iter().filter_map(|(_, rule)| rule)
    }

    pub fn single_cluster_word(&self) -> Option<&'static str> {
        self.single_cluster.map(|rule| if rule == SingleCluster::Merge { "merge" } else { "certainty" })
    }
}

impl Criterion {
    /// Its label, or else its condition.
    pub fn title(&self) -> String {
        self.label.clone().unwrap_or_else(|| self.condition.to_string())
    }
}

impl Outcome {
    /// Each setting that takes an expression, by its name.
    pub fn rules(&self) -> Vec<(&'static str, Option<&Expression>)> {
        match &self.rule {
            OutcomeRule::Binary { positive, negative } => {
                vec![("positive", Some(positive)), ("negative", negative.as_ref())]
            }
            OutcomeRule::TimeToEvent { time, event, competing, .. } => {
                vec![("time", Some(time)), ("event", Some(event)), ("competing", competing.as_ref())]
            }
        }
    }

    pub fn expressions(&self) -> Vec<&Expression> {
        self.rules().into_iter().filter_map(|(_, rule)| rule).collect()
    }

    pub fn horizon(&self) -> Option<f64> {
        if let OutcomeRule::TimeToEvent { horizon, .. } = self.rule { Some(horizon) } else { None }
    }
}

impl Term {
    /// The keys of the study's `columns` that it reads.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Plain(column) | Self::Spline { column, .. } => vec![column],
            Self::Interaction(first, second) => vec![first, second],
            Self::AllExcept(_) => Vec::new(),
        }
    }
}

impl Scenario {
    /// The distinct keys of the study's `columns` that it reads, in order.
    pub fn predictors(&self) -> Vec<&str> {
        self.terms.iter().flat_map(Term::columns).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The terms without any that another already holds. A spline holds its straight line.
    pub(super) fn distinct(terms: Vec<Term>) -> Vec<Term> {
        let splines = terms.iter().filter(|term| matches!(term, Term::Spline { .. }));
        let mut held: HashSet<_> = splines.flat_map(Term::columns).map(|key| Term::Plain(key.to_owned())).collect();
        let mut is_new = |term: &Term| match term {
            Term::Interaction(first, second) if first > second => {
                held.insert(Term::Interaction(second.clone(), first.clone()))
            }
            _ => held.insert(term.clone()),
        };
        terms.into_iter().filter(|term| is_new(term)).collect()
    }
}
