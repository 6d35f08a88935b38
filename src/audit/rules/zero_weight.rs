use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::Level;

pub const RULE: Rule = Rule {
    name: "zero_weight",
    level: Level::Error,
    summary: "Cohort rows have no survey weight",
    what: "At least one cohort row has a survey weight that is zero or missing.",
    why: "Such a row counts in n, and in no weighted estimate. The study then looks larger than it is, and its \
        counts describe other people than its results do.",
    mend: "Keep only weighted rows, with a `cohort` line such as `include \"examined\" when weight > 0`, so that the \
        flow diagram shows them leaving. Check also that the weight is the one for the measurements that you \
        use.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let Data { cohort, counts, .. } = data;
    let rows: Vec<u32> = (0..cohort.rows() as u32).filter(|&row| cohort.weight[row as usize] == 0.0).collect();
    let Some(weight) = data.study.survey.weight.as_ref().filter(|_| !rows.is_empty()) else { return Vec::new() };
    let mut message =
        format!("the survey weight is zero or missing in {}", counts.among(rows.len(), cohort.rows(), "cohort row"));
    if !data.blind && rows.len() > 1 && !counts.is_small(rows.len()) && cohort.outcome.events_in(&rows) == rows.len() {
        message += ", all of them cases";
    }
    let hint = format!("add to `cohort`: `include \"weight above zero\" when {weight} > 0`");
    vec![Concern::new("", weight.span, message).hint(hint)]
}
