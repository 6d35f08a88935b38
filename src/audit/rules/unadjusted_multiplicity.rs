use crate::analyses::compare::comparisons;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::{Level, Study};

pub const RULE: Rule = Rule {
    name: "unadjusted_multiplicity",
    level: Level::Warning,
    summary: "Several p-values are not adjusted",
    what: "A `compare` with `adjust = none` gives 3 or more p-values.",
    why: "Among several tests, one is likely to come out below 0.05 by chance. A conclusion that rests on any of \
        them needs p-values that allow for their number.",
    mend: "Write `adjust = holm`. The results keep the unadjusted p-values beside the adjusted ones.",
    check: Check::Study(check),
};

fn check(study: &Study) -> Vec<Concern> {
    let partitions = study.splits.iter().filter(|split| split.test).count().max(1);
    let mut concerns = Vec::new();
    for (name, analysis) in study.analyses.iter().filter(|(_, analysis)| analysis.call.name == "compare") {
        let settings = &analysis.call.settings;
        let tests = partitions * comparisons(settings, study);
        if settings.optional_text("adjust") == Some("none") && tests >= 3 {
            let message = format!("`{name}` gives {tests} p-values with no adjustment for their number");
            concerns.push(Concern::new(name, analysis.span, message).hint("write `adjust = holm`"));
        }
    }
    concerns
}
