use crate::audit::rule::{Check, Concern, Rule};
use crate::audit::wording::models_where;
use crate::lang::{Level, Study};
use crate::schema::Value;

pub const RULE: Rule = Rule {
    name: "stepwise_selection",
    level: Level::Warning,
    summary: "Predictors are selected by significance tests",
    what: "The procedure selects predictors stepwise (`forward`), or by testing each alone (`univariable`). An `l1` \
        penalty does not count, nor does `missing_below`.",
    why: "Tests of one predictor at a time drop those that matter only jointly. The chosen set changes from sample \
        to sample, and its coefficients are too large.",
    mend: "Choose the predictors beforehand from what is known, or let a penalty choose: `logistic(c = tune(0.01, \
        0.1, 1), l1 = 1)`.",
    check: Check::Study(check),
};

fn check(study: &Study) -> Vec<Concern> {
    let by_test =
        |step: &Value| step.call().is_some_and(|call| matches!(call.name.as_str(), "univariable" | "forward"));
    let Some((subject, span)) = models_where(study, |model| model.procedure.list("select").iter().any(by_test)) else {
        return Vec::new();
    };
    let message = format!("significance tests select the predictors of {subject}");
    vec![
        Concern::new(subject, span, message)
            .hint("choose them beforehand, or use a penalty such as `logistic(l1 = 1)`"),
    ]
}
