use crate::audit::evidence::Fits;
use crate::audit::rule::{Check, Concern, Rule};
use crate::audit::wording::model;
use crate::lang::Level;

pub const RULE: Rule = Rule {
    name: "collapsed_probabilities",
    level: Level::Warning,
    summary: "A model's probabilities are all alike, or all extreme",
    what: "In a reported partition, a model's 99th percentile of probability is under 1.1 times its 1st, or over \
        half of its probabilities lie within 10⁻⁶ of 0 or 1.",
    why: "The model gives everyone much the same risk, or claims a certainty that no data support. Its AUC can \
        look ordinary all the same, since that depends only on the ranks.",
    mend: "For flat probabilities, weaken the penalty or widen the tuning grid. For extreme ones, add a penalty or \
        `calibrate = sigmoid`, and look for a predictor that gives the outcome away.",
    check: Check::Fits(check),
};

const NEAR: f64 = 1e-6;

fn check(fits: &Fits) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for fit in fits.fits {
        for (partition, probabilities) in fit.probabilities.iter().filter(|(_, probabilities)| probabilities.len() > 1)
        {
            let mut values = probabilities.clone();
            let last = values.len() - 1;
            let tail = (last as f64 / 100.0).round() as usize;
            let [low, high] = [tail, last - tail].map(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1);
            let extreme = values.iter().filter(|&&value| value <= NEAR || value >= 1.0 - NEAR).count();
            let (problem, hint) = if 2 * extreme > values.len() {
                ("most rows a probability of all but 0 or 1".to_owned(), "add a penalty, or `calibrate = sigmoid`")
            } else if high < 1.1 * low {
                (
                    format!("nearly every row a probability close to {low:.3}"),
                    "weaken its penalty, or widen its tuning grid",
                )
            } else {
                continue;
            };
            let subject = format!("on `{partition}`, {}", model(&fit.scenario, &fit.model));
            concerns
                .push(Concern::new(&subject, fits.span(&fit.model), format!("{subject} gives {problem}")).hint(hint));
        }
    }
    concerns
}
