//! From the syntax tree to a `Study`: names are resolved, constants filled in and settings checked.

mod constant;
mod dataset;
mod dataset_order;
mod draft;
mod expand;
mod expression;
mod function;
mod kind;
mod model;
mod names;
mod overrides;
mod population;
mod scenario;
mod settings;
mod study;
mod summary;
mod value;
mod variant;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

pub use self::kind::{describe_fallback, describe_kind};
pub use self::study::{BLOCK_SETTINGS, INTERVALS};
use super::problem::{self, Problems};
use super::syntax::{self, Argument, Assignment, Definition, Form, Name, Tree};
use super::{Diagnostic, Expression, Literal, Located, Node, Span, Study, bind, limits};
use crate::schema::Registry;

/// The study that the text means, or every error that can be found without its data. Each override is the name
/// of a constant and a value for it.
pub fn compile(text: &str, registry: &Registry, overrides: &[(String, String)]) -> Result<Study, Vec<Diagnostic>> {
    let mut problems = Problems::default();
    let declarations = syntax::parse(text, &mut problems);
    if declarations.is_empty() && problems.count() > 0 {
        return Err(problems.into_sorted());
    }
    let mut compiler = Compiler {
        registry,
        problems,
        definitions: IndexMap::new(),
        broken: Broken::default(),
        active: Vec::new(),
        in_variant: false,
        depth: 0,
        steps: 0,
        sources: 0,
        scope: Scope::default(),
    };
    let mut study = compiler.study(declarations, overrides);
    dataset_order::settle(&mut study);
    let mut problems = compiler.problems;
    bind::check_without_data(&study, &mut problems);
    problems.or(study)
}

/// After an error it carries on with a stand-in, so that the other errors are found too.
struct Compiler<'a> {
    registry: &'a Registry,
    problems: Problems,
    definitions: IndexMap<String, Rc<Definition>>,
    broken: Broken,
    /// The definitions being filled in, innermost last.
    active: Vec<(&'static str, String)>,
    /// Whether a variant's changes are being filled in, where `base.NAME` must name a replaced value.
    in_variant: bool,
    depth: usize,
    steps: usize,
    sources: usize,
    scope: Scope,
}

/// What the declarations with syntax errors would have declared.
#[derive(Default)]
struct Broken {
    keywords: HashSet<&'static str>,
    names: HashSet<String>,
    constants: HashSet<String>,
}

/// The names that expressions and settings can use, and the per-row values that they have asked for.
#[derive(Default)]
struct Scope {
    variables: IndexSet<String>,
    /// Each definition, and whether it lists a column of the scenario's own name.
    scenarios: IndexMap<String, (Rc<Tree>, bool)>,
    models: IndexMap<String, Rc<Tree>>,
    variants: IndexSet<String>,
    outcome: Option<String>,
    columns: IndexMap<String, Expression>,
    conditions: IndexSet<String>,
}

/// Names that stand for trees: a function's parameters, a stack's variables, or `base.NAME`.
type Bindings = BTreeMap<String, Tree>;

impl Compiler<'_> {
    /// Counts work against the limit on expansion, and says whether to go on.
    fn spend(&mut self, steps: usize, span: Span) -> bool {
        self.steps += steps;
        if self.steps > limits::EXPANSION {
            self.problems.stop(problem::expands_too_far(span, limits::EXPANSION));
        }
        !self.problems.is_full()
    }

    /// Runs one step of a recursion, within the limits.
    fn nested<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        // The margin is for the calls and lists around an expression that is as deep as the parser allows.
        if self.depth > limits::DEPTH + 10 {
            self.problems.stop(problem::expression_too_deep(span, limits::DEPTH));
        }
        if !self.spend(1, span) {
            return None;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// Fills in a definition, unless that is already under way.
    fn entering<T>(
        &mut self,
        (kind, name): (&'static str, &str),
        span: Span,
        step: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if let Some(start) = self.active.iter().position(|active| active.0 == kind && active.1 == name) {
            let mut members: Vec<_> = self.active[start..].iter().map(|(_, name)| name.as_str()).collect();
            let circle = problem::circle(span, name, members.join(" → "));
            members.sort_unstable();
            self.problems.add_once(&format!("{kind} {members:?}"), || circle);
            return None;
        }
        self.active.push((kind, name.to_owned()));
        let result = self.nested(span, step);
        self.active.pop();
        result
    }
}

/// Like collecting into an `Option`, but every item is made, so that each reports its errors.
fn all<T>(items: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.into_iter().collect::<Vec<_>>().into_iter().collect()
}
