use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::audit::wording::names;
use crate::lang::Level;

pub const RULE: Rule = Rule {
    name: "subsample_weight",
    level: Level::Warning,
    summary: "A subsample is weighted as the whole sample",
    what: "A weighted study uses a column from a file that has a subsample weight of its own (`WTS…` in NHANES), \
        and `weight` derives from no such column.",
    why: "Only some participants were asked for that measurement, and not all of them gave it. The subsample's \
        weights allow for both, and the whole sample's do not.",
    mend: "Use the weight of the smallest subsample that the study needs, and keep only the rows that have it.",
    check: Check::Data(check),
};

fn check(Data { study, table, .. }: &Data) -> Vec<Concern> {
    let is_subsample_weight = |column: &&String| column.to_uppercase().starts_with("WTS");
    let Some(weight) = &study.survey.weight else { return Vec::new() };
    if study.lineage(weight).iter().any(|chain| is_subsample_weight(&&chain.column)) {
        return Vec::new();
    }
    let criteria = study.cohort.iter().map(|criterion| &criterion.condition);
    let used = study.names_behind(study.columns.values().chain(study.outcome.expressions()).chain(criteria));
    let mut concerns: Vec<Concern> = Vec::new();
    for file in &table.files {
        let Some(own) = file.header.iter().find(is_subsample_weight) else { continue };
        let columns: Vec<_> =
            file.supplies.iter().filter(|column| used.contains(*column) && !is_subsample_weight(column)).collect();
        let subject = names(&columns);
        if !columns.is_empty() && concerns.iter().all(|concern| concern.subject != subject) {
            let message =
                format!("the study uses {subject} from {}, a subsample with its own weight `{own}`", file.name);
            let concern = Concern::new(subject, weight.span, message).related(file.span, "the subsample");
            concerns.push(concern.hint(format!("write `weight = {own}`")));
        }
    }
    concerns
}
