use indexmap::IndexSet;

use crate::audit::evidence::Fits;
use crate::audit::rule::{Check, Concern, Rule};
use crate::audit::wording::{model, names};
use crate::lang::{Level, OutcomeRule};

pub const RULE: Rule = Rule {
    name: "separation",
    level: Level::Warning,
    summary: "A coefficient has no finite estimate",
    what: "An unpenalised `logistic` or `cox`, or `odds_ratios`, has a level with only one outcome, fails to converge, \
        or has a coefficient beyond ±10 after encoding.",
    why: "The best-fitting coefficient is infinite, and the one at which the fit stopped is arbitrary. The model \
        gives some people a risk of exactly 0 or 1, on the strength of a few rows.",
    mend: "Merge the sparse level with another, leave the predictor out, or add a penalty: `logistic(c = 1)`.",
    check: Check::Fits(check),
};

fn check(fits: &Fits) -> Vec<Concern> {
    let mut concerns = Vec::new();
    // A Cox model has an equation for each, and either may be the one that diverges.
    let has_competing = matches!(fits.study.outcome.rule, OutcomeRule::TimeToEvent { competing: Some(_), .. });
    let cause = if has_competing { ", for the event or for the competing event" } else { "" };
    for fit in fits.fits.iter().filter(|fit| !fit.separated.is_empty()) {
        let subject = model(&fit.scenario, &fit.model);
        let message = format!(
            "{subject} has no finite coefficient for {}, where the outcomes are separated{cause}",
            names(&fit.separated)
        );
        let hint = "merge sparse levels, or add a penalty such as `c = 1`";
        concerns.push(Concern::new(subject, fits.span(&fit.model), message).hint(hint));
    }
    for (name, analysis) in fits.results.analyses.iter().filter(|(_, analysis)| analysis.kind == "odds_ratios") {
        let separated = analysis.rows.iter().filter(|row| row.get("separated").is_some_and(|flag| flag == true));
        let predictors: IndexSet<&str> = separated.filter_map(|row| row.get("predictor")?.as_str()).collect();
        if let Some(declared) = fits.study.analyses.get(name).filter(|_| !predictors.is_empty()) {
            let message = format!(
                "`{name}` has no finite {} ratio for {}, where the outcomes are separated",
                if fits.study.has_time() { "hazard" } else { "odds" },
                names(predictors)
            );
            concerns.push(
                Concern::new(name, declared.span, message).hint("merge sparse levels, or leave the predictor out"),
            );
        }
    }
    concerns
}
