use indexmap::IndexMap;

use crate::audit::evidence::predictors;
use crate::audit::reading::{Site, sites, values};
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::{Level, Study};

pub const RULE: Rule = Rule {
    name: "design_predictor",
    level: Level::Error,
    summary: "A predictor derives from an id or from the survey design",
    what: "A predictor is, or derives from, the `id`, `person`, `weight`, `strata` or `cluster` column. A column \
        that only chooses among branches of the design, as `cycle` does in `if cycle < 2015 then 4 else 2`, does \
        not count.",
    why: "These columns tell how a row came into the sample, and a new patient has none. They can still predict \
        well, because ids follow the order of recruitment and weights follow the sampling of cases.",
    mend: "Take the predictor out of the scenario. If it is also a real characteristic, such as the sex by which a \
        survey was stratified, waive the finding and say so.",
    check: Check::Study(check),
};

fn check(study: &Study) -> Vec<Concern> {
    let mut design = IndexMap::new();
    for dataset in &study.datasets {
        for (role, key) in [("the `id`", &dataset.id), ("the `person`", &dataset.person)] {
            design.extend(key.as_ref().map(|key| (key.value.as_str(), (role.to_owned(), key.span))));
        }
    }
    for (setting, expression) in study.survey.rules() {
        let role = format!("the survey's `{setting}`");
        let sites = expression.into_iter().flat_map(|expression| sites(study, Site::new(expression), values));
        design.extend(sites.filter_map(|site| Some((site.expression.name()?, (role.clone(), site.expression.span)))));
    }
    let concern = |(name, expression)| {
        let behind = study.names_behind([expression]);
        let respelled = || {
            let columns: Vec<_> =
                study.lineage(expression).iter().map(|chain| study.column_identity(&chain.column)).collect();
            design.iter().find(|(column, _)| columns.contains(&study.column_identity(column)))
        };
        let exact = behind.iter().find_map(|column| design.get_key_value(column.as_str()));
        let (column, (role, span)) = exact.or_else(respelled)?;
        let message = match name == *column {
            true => format!("the predictor `{name}` gives {role}"),
            false => format!("the predictor `{name}` derives from `{column}`, which gives {role}"),
        };
        Some(Concern::new(name, expression.span, message).related(*span, role).hint("leave it out of the scenario"))
    };
    predictors(study).filter_map(concern).collect()
}
