use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::Level;

pub const RULE: Rule = Rule {
    name: "few_test_events",
    level: Level::Warning,
    summary: "There are too few events to validate on",
    what: "A test partition, or `cv`, has under 100 events or under 100 non-events.",
    why: "With fewer, the AUC is imprecise and calibration can hardly be judged, so neither a good result nor a \
        bad one means much.",
    mend: "Get more rows for the test. If the split is random, drop it: with no test partition the whole procedure \
        is cross-validated on every row.",
    check: Check::Data(check),
};

const ENOUGH: usize = 100;

fn check(data: &Data) -> Vec<Concern> {
    let tests = data.cohort.test_partitions().map(|test| (format!("`{}`", test.name), &test.rows, data.span(test)));
    let mut reported: Vec<_> = tests.collect();
    if reported.is_empty() {
        reported.push(("the cohort".to_owned(), &data.development, data.study.outcome.span));
    } else if data.blind {
        return Vec::new();
    }
    let mut concerns = Vec::new();
    for (name, rows, span) in reported {
        let events = data.cohort.outcome.events_in(rows);
        let (count, noun) = (events, "event").min((rows.len() - events, "non-event"));
        if count < ENOUGH {
            let message = format!("{name} has {}, and validation needs at least {ENOUGH}", data.counts.of(count, noun));
            concerns.push(
                Concern::new(name, span, message)
                    .hint("validate on more rows, and read the intervals before the estimates"),
            );
        }
    }
    concerns
}
