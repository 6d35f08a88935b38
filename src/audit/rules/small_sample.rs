use crate::analyses::sample_size::{UNINFORMED, frequency, parameters};
use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::Level;
use crate::stats::sample_size::development;
use crate::tasks::Population;
use crate::words::{counted, thousands};

pub const RULE: Rule = Rule {
    name: "small_sample",
    level: Level::Warning,
    summary: "There are too few rows for the model's parameters",
    what: "The `fit` rows are fewer than Riley's minimum for a scenario's parameters: expected shrinkage of at \
        least 0.9, optimism in Nagelkerke's R² of at most 0.05, and the overall risk within ±0.05. The Cox–Snell \
        R² is taken as 15% of its maximum.",
    why: "A model with too many parameters for its data fits their noise. Its risks are too extreme, and they \
        change from one sample to the next. Flexible learners need more rows still.",
    mend: "Use fewer predictors, levels and knots, chosen without looking at the outcome. Validate by resampling in \
        place of holding rows out. The analysis `sample_size` gives the minimum for the performance that you \
        expect.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let cohort = data.cohort;
    let Some(fit) = cohort.partition("fit").filter(|_| data.study.learners().next().is_some()) else {
        return Vec::new();
    };
    let (frequency, events) = (frequency(cohort, &fit.rows), cohort.outcome.events_in(&fit.rows));
    let population = Population { variant: None, study: data.study, cohort };
    let mut concerns = Vec::new();
    for (name, scenario) in &data.study.scenarios {
        let parameters = parameters(population, name, &fit.rows);
        let Ok(needed) = development(frequency, parameters, UNINFORMED) else { continue };
        if needed.rows > fit.rows.len() as u64 {
            // The minimum follows from the number of cases, and would give a small one away.
            let least = match data.counts.share(events, fit.rows.len()) {
                Some(_) => format!("at least {} rows", thousands(needed.rows as usize)),
                None => "more rows".to_owned(),
            };

            let message = format!(
                "`{name}` has {} and by Riley's criteria needs {least}, but `fit` has {}",
                counted(parameters, "parameter"),
                data.counts.of(fit.rows.len(), "row")
            );
            let hint = match data.study.splits.is_empty() {
                true => {
                    "use fewer predictors, or add `analysis size = sample_size(expected_auc = …)` with the AUC of earlier work"
                }
                false => "use fewer predictors, or hold fewer rows out",
            };
            concerns.push(Concern::new(name, scenario.span, message).hint(hint));
        }
    }
    concerns
}
