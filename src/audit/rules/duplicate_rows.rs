use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::data::Column;
use crate::lang::Level;
use crate::stats::Outcome;

pub const RULE: Rule = Rule {
    name: "duplicate_rows",
    level: Level::Warning,
    summary: "Test rows repeat development rows",
    what: "Over 1% of a test partition's rows equal a development row in the outcome and in all of a scenario's \
        predictors. The rule is skipped where chance matches are likely: where the product of the predictors' \
        numbers of distinct values is under the square of the number of rows.",
    why: "The model has seen its test. Repeats come from merged exports, from oversampling before the split, and \
        from one person's several visits.",
    mend: "Remove the repeats from the source, or declare `person` so that rows which belong together stay on one \
        side.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let cohort = data.cohort;
    if data.blind || cohort.test_partitions().next().is_none() {
        return Vec::new();
    }
    let mut outcomes: Vec<u64> = (0..cohort.rows()).map(|row| cohort.outcome.is_event(row).into()).collect();
    if let Outcome::TimeToEvent { time, .. } = &cohort.outcome {
        Column::Number(time.clone()).hash_into(&mut outcomes);
    }
    let mut concerns = Vec::new();
    for (name, scenario) in &data.study.scenarios {
        let columns: Vec<_> = scenario.predictors().into_iter().filter_map(|name| cohort.columns.get(name)).collect();
        let mut hashes = outcomes.clone();
        columns.iter().for_each(|column| column.hash_into(&mut hashes));
        let mut seen: Vec<u64> = data.development.iter().map(|&row| hashes[row as usize]).collect();
        seen.sort_unstable();
        let by_chance =
            || columns.iter().map(|column| column.distinct() as f64).product::<f64>() < (cohort.rows() as f64).powi(2);
        for partition in cohort.test_partitions() {
            let repeats =
                partition.rows.iter().filter(|&&row| seen.binary_search(&hashes[row as usize]).is_ok()).count();
            if 100 * repeats > partition.rows.len() && !by_chance() {
                let (test, rows) = (&partition.name, data.counts.among(repeats, partition.rows.len(), "row"));
                let message =
                    format!("in `{test}`, a development row has the same outcome and `{name}` predictors as {rows}");
                let concern = Concern::new(format!("{test} {name}"), data.span(partition), message);
                concerns.push(concern.hint("remove the repeats, or declare `person = COLUMN` in the dataset"));
            }
        }
    }
    concerns
}
