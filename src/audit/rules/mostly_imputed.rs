use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::Level;

pub const RULE: Rule = Rule {
    name: "mostly_imputed",
    level: Level::Warning,
    summary: "A predictor is missing in most of a partition",
    what: "A predictor is missing in over half of a partition.",
    why: "Most of its values there are imputed ones, so the results say more about the imputation than about the \
        predictor.",
    mend: "Leave the predictor out, or give it a scenario of its own so that its worth can be seen.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for predictor in &data.predictors {
        for partition in &data.cohort.partitions {
            let missing = partition.rows.iter().filter(|&&row| predictor.column.is_missing(row as usize)).count();
            if 2 * missing > partition.rows.len() {
                let rows = data.counts.among(missing, partition.rows.len(), "row");
                let message = format!("`{}` is missing in most of `{}`: in {rows}", predictor.name, partition.name);
                let concern =
                    Concern::new(format!("{} {}", predictor.name, partition.name), predictor.expression.span, message);
                concerns.push(concern.hint("leave it out, or give it a scenario of its own"));
            }
        }
    }
    concerns
}
