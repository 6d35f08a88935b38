use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::{Level, Study};
use crate::learn::learners::traits;

pub const RULE: Rule = Rule {
    name: "unweighted_learner",
    level: Level::Warning,
    summary: "A learner ignores the survey weights",
    what: "The study has a `weight`, and a model, or an ensemble's member, is a learner that cannot use weights.",
    why: "The model is fitted to the sample and judged on the population. Where the survey oversamples some \
        groups, it learns them too well, and its comparison with weighted models is not like for like.",
    mend: "Choose a learner that uses weights. Otherwise `calibrate = sigmoid`, which is weighted, corrects at \
        least the level of its risks.",
    check: Check::Study(check),
};

fn check(study: &Study) -> Vec<Concern> {
    let Some(weight) = &study.survey.weight else { return Vec::new() };
    let unweighted =
        study.learners().filter(|(_, _, call)| call.candidates().iter().any(|call| !traits(call).uses_weights));
    unweighted
        .map(|(name, model, _)| {
            Concern::new(
                name,
                model.span,
                format!("`{name}` cannot use weights, so it is fitted as if every row weighed the same"),
            )
            .related(weight.span, "the study's weight")
            .hint("choose a learner that uses weights, such as `logistic`, `forest` or `boosting`")
        })
        .collect()
}
