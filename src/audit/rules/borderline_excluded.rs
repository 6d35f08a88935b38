use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::Level;

pub const RULE: Rule = Rule {
    name: "borderline_excluded",
    level: Level::Warning,
    summary: "Rows between positive and negative are dropped",
    what: "`positive` and `negative` are both false, and not unknown, in over 5% of the eligible rows.",
    why: "The rows between the two rules are the hardest to classify. Without them the model looks better than it \
        will in practice, where nobody can set them aside beforehand.",
    mend: "Count them as non-cases by widening `negative`, at least in a variant.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let Some(step) = data.cohort.flow.steps.iter().find(|step| step.criterion.is_none()) else { return Vec::new() };
    let (between, eligible) = (step.removed - step.unknown, step.removed + step.remaining);
    if 20 * between <= eligible {
        return Vec::new();
    }
    let rows = data.removed_by(step, between, "eligible row").unwrap_or("over 5% of the eligible rows".into());
    let message = format!("the outcome is known to be neither positive nor negative in {rows}, which are left out");
    vec![Concern::new("", step.span, message).hint("widen `negative` to take them in, at least in a variant")]
}
