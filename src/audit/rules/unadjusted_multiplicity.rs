use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::{Level, ModelKind, Study};
use crate::schema::{Settings, Value};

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
        let tests = partitions * comparisons(study, settings);
        if settings.optional_text("adjust") == Some("none") && tests >= 3 {
            let message = format!("`{name}` gives {tests} p-values with no adjustment for their number");
            concerns.push(Concern::new(name, analysis.span, message).hint("write `adjust = holm`"));
        }
    }
    concerns
}

/// In one partition.
fn comparisons(study: &Study, settings: &Settings) -> usize {
    let (scenarios, fitted) = (study.scenarios.len(), study.learners().count());
    let in_every_scenario = |model: &Value| matches!(model, Value::Model(name) if study.models.get(name).is_some_and(|model| matches!(model.kind, ModelKind::Learner(_))));
    let runs = |model: &Value| if in_every_scenario(model) { scenarios } else { 1 };
    let pairs = settings.list("pairs").iter().filter_map(|pair| pair.items().iter().map(runs).max());
    let against = match settings.get("against") {
        None => 0,
        Some(Value::Scenario(_)) => fitted * scenarios.saturating_sub(1),
        Some(model) => (fitted * scenarios + study.models.len() - fitted).saturating_sub(runs(model)),
    };
    against + pairs.sum::<usize>()
}
