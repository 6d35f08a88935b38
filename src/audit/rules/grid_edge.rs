use crate::audit::evidence::Fits;
use crate::audit::rule::{Check, Concern, Rule};
use crate::audit::wording::model;
use crate::lang::Level;
use crate::learn::learners::declarations;
use crate::schema::{Call, Kind, Value};

pub const RULE: Rule = Rule {
    name: "grid_edge",
    level: Level::Note,
    summary: "Tuning chose the end of its grid",
    what: "Tuning picks the smallest or the largest of 3 or more numeric candidates, and the setting could go \
        further.",
    why: "A better value may lie beyond the grid, so a comparison of models may be unfair to this one. Where the \
        candidates' scores hardly differ, it matters little.",
    mend: "Extend `tune(…)` in that direction. The cache keeps the old candidates, so only the new ones are fitted.",
    check: Check::Fits(check),
};

fn check(fits: &Fits) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for (scenario, models) in &fits.results.models {
        for (name, declared, call) in fits.study.learners() {
            let Some(fitted) = models.get(name) else { continue };
            let Some(winner) = fitted.tuning.iter().find(|candidate| Some(candidate.score) == fitted.tuning_score)
            else {
                continue;
            };
            for (setting, chosen) in &winner.settings {
                let candidates = fitted.tuning.iter().filter_map(|candidate| candidate.settings.get(setting));
                let mut numbers: Vec<f64> = candidates.clone().filter_map(|value| value.as_f64()).collect();
                numbers.sort_by(f64::total_cmp);
                numbers.dedup();
                let (Some(chosen), &[smallest, _, .., largest]) = (chosen.as_f64(), &numbers[..]) else { continue };
                let Some((lowest, highest)) = limits_of(call, setting.rsplit('.').next().unwrap_or(setting)) else {
                    continue;
                };
                // `none` is no limit at all, and so lies beyond every number.
                let unlimited = candidates.clone().any(|value| value == "none");
                let end = match chosen {
                    _ if chosen == smallest && chosen > lowest => "smallest",
                    _ if chosen == largest && chosen < highest && !unlimited => "largest",
                    _ => continue,
                };
                let subject = model(scenario, name);
                let message = format!("tuning chose `{setting} = {chosen}` for {subject}, the {end} of its candidates");
                let hint = format!("add a value beyond {chosen} to its `tune(…)`");
                concerns.push(Concern::new(format!("{subject} {setting}"), declared.span, message).hint(hint));
            }
        }
    }
    concerns
}

/// Of a searched setting of this learner, or of one inside it.
fn limits_of(call: &Call, setting: &str) -> Option<(f64, f64)> {
    if !matches!(call.settings.get(setting), Some(Value::Tune(_))) {
        return call.settings.0.values().filter_map(Value::call).find_map(|inner| limits_of(inner, setting));
    }
    let declaration = declarations().into_iter().find(|declaration| declaration.name == call.name)?;
    limits(&declaration.settings.iter().find(|declared| declared.name == setting)?.kind)
}

fn limits(kind: &Kind) -> Option<(f64, f64)> {
    match *kind {
        Kind::Within(low, high) | Kind::Between(low, high) | Kind::Above(low, high) => Some((low, high)),
        Kind::Whole(low, high) => Some((low.into(), high.into())),
        Kind::Either(kinds) => kinds.iter().filter_map(limits).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))),
        _ => None,
    }
}
