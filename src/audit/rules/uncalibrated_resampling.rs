use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::{Level, Study};
use crate::learn::learners::{is_calibrated, traits};

pub const RULE: Rule = Rule {
    name: "uncalibrated_resampling",
    level: Level::Error,
    summary: "A model of rebalanced classes reports its own probabilities",
    what: "A model that learns from rebalanced classes, such as `easy_ensemble`, reports probabilities with no \
        calibration on rows of the natural balance. Calibration inside a rebalanced member does not count.",
    why: "A model that sees as many cases as non-cases takes the prevalence for one half. Its risks are far too \
        high, however well they rank.",
    mend: "Write `calibrate = sigmoid` in `procedure`, or after the model. If the study reports only ranks, waive \
        the finding.",
    check: Check::Study(check),
};

fn check(study: &Study) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for (name, model, call) in study.learners() {
        let candidates = call.candidates();
        if candidates.iter().any(|candidate| traits(candidate).rebalances)
            && !is_calibrated(&candidates, &model.procedure)
        {
            let message =
                format!("`{name}` learns from rebalanced classes and is not calibrated, so its risks are too high");
            concerns
                .push(Concern::new(name, model.span, message).hint("write `{ calibrate = sigmoid }` after the model"));
        }
    }
    concerns
}
