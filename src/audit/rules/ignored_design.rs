use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::audit::wording::names;
use crate::lang::Level;
use crate::words::alternatives;

pub const RULE: Rule = Rule {
    name: "ignored_design",
    level: Level::Warning,
    summary: "A survey design is there, and is not used",
    what: "A source has one of NHANES's design columns (`WTINT…`, `WTMEC…`, `SDMVSTRA` or `SDMVPSU`) and `survey` \
        lacks the matching setting; or a study with a design compares models with `test = delong`.",
    why: "Without the weights, estimates describe the sample and not the population. Without the strata and \
        clusters, standard errors are wrong, and most often too small.",
    mend: "Set `weight`, `strata` and `cluster` in `survey`, and compare with `test = bootstrap`. If the study is \
        about the sample alone, say so in a waiver.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let survey = &data.study.survey;
    let settings = [
        ("weight", &survey.weight, &["WTMEC", "WTINT"][..]),
        ("strata", &survey.strata, &["SDMVSTRA"]),
        ("cluster", &survey.cluster, &["SDMVPSU"]),
    ];
    let find = |prefix: &&str| {
        let mut columns = data.table.files.iter().flat_map(|file| file.header.iter().map(move |column| (file, column)));
        columns.find(|(_, column)| column.to_uppercase().starts_with(prefix))
    };
    let unset = settings.into_iter().filter(|(_, expression, _)| expression.is_none());
    let unused: Vec<_> =
        unset.filter_map(|(setting, _, prefixes)| Some((setting, prefixes.iter().find_map(find)?))).collect();

    let mut concerns = Vec::new();
    if let Some((_, (file, _))) = unused.first() {
        let columns = names(unused.iter().map(|(_, (_, column))| column));
        let lacking = alternatives(unused.iter().map(|(setting, _)| setting));
        let lines: Vec<String> = unused.iter().map(|(setting, (_, column))| format!("{setting} = {column}")).collect();
        let message = format!("the data have {columns} for a survey design, but the study sets no {lacking}");
        concerns
            .push(Concern::new(lacking, file.span, message).hint(format!("write `survey {{ {} }}`", lines.join(", "))));
    }
    for (name, analysis) in data.study.analyses.iter().filter(|_| data.study.has_design()) {
        if analysis.call.name == "compare" && analysis.call.settings.optional_text("test") == Some("delong") {
            let message = format!("`{name}` uses DeLong's test, which ignores the survey design");
            concerns.push(Concern::new(name, analysis.span, message).hint("write `test = bootstrap`"));
        }
    }
    concerns
}
