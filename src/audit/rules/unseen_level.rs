use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::data::Column;
use crate::lang::Level;
use crate::words::list;

pub const RULE: Rule = Rule {
    name: "unseen_level",
    level: Level::Warning,
    summary: "A test partition has a level that no model saw",
    what: "A test partition has a level of a predictor that the development rows lack.",
    why: "No model has learned anything of that level. It is encoded as none of the known levels, which an \
        unpenalised regression takes for its reference level. Often it is a known level under another spelling.",
    mend: "Map the spellings to one level with `levels`, or merge rare levels into one.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let mut concerns = Vec::new();
    let grouped = data.predictors.iter().filter(|predictor| !matches!(**predictor.column, Column::Number(_)));
    for predictor in grouped.filter(|_| !data.development.is_empty()) {
        let levels = predictor.column.to_levels();
        let seen = levels.tally(data.development.iter().copied());
        for partition in data.cohort.test_partitions() {
            let counts = levels.tally(partition.rows.iter().copied());
            let unseen: Vec<usize> =
                (0..levels.names.len()).filter(|&level| counts[level] > 0 && seen[level] == 0).collect();
            if unseen.is_empty() {
                continue;
            }
            // Free text that few rows share could identify them.
            let is_text = matches!(**predictor.column, Column::Text(_));
            let shown = unseen.iter().filter(|&&level| !is_text || !data.counts.is_small(counts[level]));
            let shown: Vec<String> = shown.map(|&level| format!("\"{}\"", levels.names[level])).collect();
            let which = if shown.is_empty() { String::new() } else { format!(": {}", list(shown, "and")) };
            let rows = data.counts.among(unseen.iter().map(|&level| counts[level]).sum(), partition.rows.len(), "row");
            let (name, test) = (predictor.name, &partition.name);
            let message = format!("in {rows} of `{test}`, `{name}` has a level that the development rows lack{which}");
            let concern = Concern::new(format!("{name} {test}"), predictor.expression.span, message);
            concerns.push(concern.hint("give it a known level with `levels(…)` or `case`"));
        }
    }
    concerns
}
