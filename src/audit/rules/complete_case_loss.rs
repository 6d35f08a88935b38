use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::Level;

pub const RULE: Rule = Rule {
    name: "complete_case_loss",
    level: Level::Warning,
    summary: "A step removes many rows for missing values",
    what: "One cohort step removes over 10% of the rows that reach it for missing values: by `complete` or \
        `missing`, because an `include` is unknown, or because the outcome is.",
    why: "People with complete records differ from the rest, so the cohort may no longer stand for those in whom \
        the model will be used. It is smaller, too.",
    mend: "Keep rows that lack only predictors, and let `impute` fill those in. Otherwise describe who was lost, \
        and add a variant that keeps them.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for step in data.cohort.flow.steps.iter().filter(|step| 10 * step.incomplete > step.removed + step.remaining) {
        let rows = data.removed_by(step, step.incomplete, "row").unwrap_or("over 10% of its rows".into());
        let message = format!("the step \"{}\" removes {rows} for missing values", step.label);
        let hint = "keep rows that lack only predictors, since those are imputed; report how the others differ";
        concerns.push(Concern::new(&step.label, step.span, message).hint(hint));
    }
    concerns
}
