use crate::audit::rule::{Check, Concern, Rule};
use crate::audit::wording::models_where;
use crate::lang::{Level, Model, Study};
use crate::schema::Value;

pub const RULE: Rule = Rule {
    name: "threshold_on_fit",
    level: Level::Warning,
    summary: "A threshold is chosen on the model's own rows",
    what: "A threshold is chosen from a model's predictions for the rows that it learned from (`on = fit`).",
    why: "A model separates its own rows better than new ones, so the threshold that suits them misses its target \
        elsewhere.",
    mend: "Remove `on = fit`. The threshold then comes from the `calibration` partition, or from out-of-fold \
        predictions.",
    check: Check::Study(check),
};

fn check(study: &Study) -> Vec<Concern> {
    let on_fit = |model: &Model| {
        let rule = model.procedure.get("threshold").and_then(Value::call);
        rule.is_some_and(|rule| rule.settings.optional_text("on") == Some("fit"))
    };
    let Some((subject, span)) = models_where(study, on_fit) else { return Vec::new() };
    let message = format!("the threshold of {subject} is chosen on the rows that the model learned from");
    vec![Concern::new(subject, span, message).hint("remove `on = fit` from `threshold`")]
}
