use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::{Level, written};
use crate::words::list;

pub const RULE: Rule = Rule {
    name: "outcome_unknown",
    level: Level::Error,
    summary: "The outcome is unknown in some rows",
    what: "The outcome has `positive` alone, and that is unknown in a cohort row. If the finding is waived, those \
        rows leave the cohort as a counted step.",
    why: "Unknown is not false. With `a or b`, a case needs one known value and a non-case needs both, so dropping \
        the unknown rows removes mostly non-cases and can raise the prevalence severalfold.",
    mend: "Say who is a non-case with a `negative` rule, or remove the rows in a `cohort` line, so that the choice \
        is stated and counted.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let (Some(unknown), Some(step)) = (&data.cohort.unknown_outcome, data.cohort.flow.steps.last()) else {
        return Vec::new();
    };
    let rows = data.removed_by(step, unknown.rows, "row").unwrap_or_else(|| data.counts.of(unknown.rows, "row"));
    let mut message = format!("the outcome is unknown in {rows}");
    let gap = |(name, count): &(String, usize)| match *count == unknown.rows {
        true => format!("`{name}` in all"),
        false => format!("`{name}` in {}", data.counts.among(*count, unknown.rows, "row")),
    };
    let mut hint = "say who is a non-case with `negative = …`".to_owned();
    if !unknown.columns.is_empty() {
        message += &format!("; missing there: {}", list(unknown.columns.iter().map(gap).collect(), "and"));
        let columns: Vec<_> = unknown.columns.iter().map(|(name, _)| written(name)).collect();
        hint += &format!(", or add to `cohort`: `include \"outcome known\" when complete([{}])`", columns.join(", "));
    }
    vec![Concern::new("", data.study.outcome.span, message).hint(hint)]
}
