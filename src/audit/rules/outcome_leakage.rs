use std::collections::HashSet;

use indexmap::IndexMap;

use crate::audit::evidence::predictors;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::{Chain, Expression, Level, LinkKind, ModelKind, Study};

pub const RULE: Rule = Rule {
    name: "outcome_leakage",
    level: Level::Error,
    summary: "A predictor derives from a column that defines the outcome",
    what: "A predictor, or an input of a given model, derives from a column that defines the outcome, through \
        any chain of variables, functions and summaries. A condition or a call to `missing` counts. Sharing a \
        `cohort` condition, a file or a join key does not.",
    why: "The model is handed the answer. Its performance here says nothing of how it would do before the outcome \
        is known.",
    mend: "Take the predictor out of the scenario, or define it without that column. If the shared column is known \
        at the moment of prediction, as the date of admission is, waive the finding and say so.",
    check: Check::Study(check),
};

fn check(study: &Study) -> Vec<Concern> {
    let defining = study.outcome.expressions().into_iter().rev().flat_map(|expression| study.lineage(expression));
    let key = |chain: &Chain| (chain.table.clone(), study.column_identity(&chain.column));
    let defining: IndexMap<_, Chain> = defining.map(|chain| (key(&chain), chain)).collect();
    let predictors = predictors(study).map(|(name, expression)| (format!("the predictor `{name}`"), expression));
    let given = study.models.iter().flat_map(|(name, model)| {
        let reads = move |(key, expression): &(&String, &Expression)| match &model.kind {
            ModelKind::Risk(own) | ModelKind::Score(own) => own == *key,
            // Loading a saved model asks for its predictors at the place of its path.
            ModelKind::Saved(path) => path.span == expression.span,
            ModelKind::Learner(_) => false,
        };
        study.columns.iter().filter(reads).map(move |(_, expression)| (format!("the model `{name}`"), expression))
    });
    let mut concerns = Vec::new();
    for (subject, expression) in predictors.chain(given) {
        // The long tables of stacked parts repeat one another, and each column is told once.
        let mut told = HashSet::new();
        for chain in study.lineage(expression) {
            let Some(outcome) = defining.get(&key(&chain)).filter(|_| told.insert(chain.column.clone())) else {
                continue;
            };
            let column = &chain.column;
            let route = if chain.links.is_empty() { String::new() } else { format!(": {}", route(&chain)) };
            let message = format!("{subject} reads `{column}`, which defines the outcome{route}");
            let mut concern = Concern::new(format!("{subject} {column}"), expression.span, message);
            for link in &chain.links {
                concern = concern.related(link.span, format!("through `{}`", link.name));
            }
            if chain.span != expression.span {
                concern = concern.related(chain.span, format!("which reads `{column}`"));
            }
            let concern = concern.related(outcome.span, format!("the outcome reads `{column}` here"));
            concerns.push(concern.hint(format!("leave it out, or define it without `{column}`")));
        }
    }
    concerns
}

fn route(chain: &Chain) -> String {
    let links = chain.links.iter().map(|link| match link.kind {
        LinkKind::Function => format!("{}(…)", link.name),
        _ => link.name.clone(),
    });
    links.chain([chain.column.clone()]).collect::<Vec<_>>().join(" → ")
}
