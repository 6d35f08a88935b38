use crate::audit::evidence::Fits;
use crate::audit::rule::{Check, Concern, Rule};
use crate::audit::wording::model;
use crate::lang::Level;
use crate::results::{Estimate, each};
use crate::words::fixed;

pub const RULE: Rule = Rule {
    name: "miscalibration",
    level: Level::Warning,
    summary: "A model's risks are wrong",
    what: "In a reported partition, `slope` or `oe_ratio` is outside 0.8 to 1.25, and its interval excludes 1.",
    why: "Decisions rest on the risk, and not on the rank. A slope under 1 means risks that are too extreme, and \
        one over 1 risks that are too moderate. An O:E ratio under 1 means risks that are too high on the whole.",
    mend: "Report it, with the calibration plot. Before the model is used in such a population, recalibrate it \
        there. If the test rows are like the development rows, `calibrate = sigmoid` usually mends it.",
    check: Check::Fits(check),
};

fn check(fits: &Fits) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for (partition, scenarios) in &fits.results.performance {
        for (scenario, name, metrics) in each(scenarios) {
            let measures = [("slope", "a calibration slope"), ("oe_ratio", "an O:E ratio")];
            let faults: Vec<String> = measures
                .iter()
                .filter_map(|(key, words)| Some(format!("{words} of {}", off(metrics.get(*key)?)?)))
                .collect();
            if !faults.is_empty() {
                let subject = format!("on `{partition}`, {}", model(scenario, name));
                let message = format!("{subject} has {}", faults.join(" and "));
                concerns.push(
                    Concern::new(subject, fits.span(name), message)
                        .hint("recalibrate it before its risks are used there"),
                );
            }
        }
    }
    concerns
}

/// The estimate with its interval, if it is far from 1 and surely not 1.
fn off(measure: &Estimate) -> Option<String> {
    let (estimate, lower, upper) = (measure.estimate?, measure.lower?, measure.upper?);
    let is_off = !(0.8..=1.25).contains(&estimate) && !(lower..=upper).contains(&1.0);

    is_off.then(|| format!("{} ({} to {})", fixed(estimate, 2), fixed(lower, 2), fixed(upper, 2)))
}
