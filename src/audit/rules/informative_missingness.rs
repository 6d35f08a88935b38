use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::Level;

pub const RULE: Rule = Rule {
    name: "informative_missingness",
    level: Level::Warning,
    summary: "Whether a predictor is missing tells of the outcome",
    what: "On the development rows, a predictor is missing in at least 20 and known in at least 20, and the two \
        shares of cases differ by 0.30 or more.",
    why: "A flexible model learns to recognise the imputed value, and so predicts from how the data were \
        collected. That will not hold where they are collected in another way. Often the outcome's own \
        definition is the cause.",
    mend: "Find out why the value is missing. Add a variant whose cohort has the predictor recorded, and compare \
        the results.",
    check: Check::Data(check),
};

const LEAST_ROWS: usize = 20;

fn check(data: &Data) -> Vec<Concern> {
    let all_cases = data.labelled.iter().filter(|(_, case)| *case).count();
    let mut concerns = Vec::new();
    for predictor in &data.predictors {
        let gaps = data.labelled.iter().filter(|(row, _)| predictor.column.is_missing(*row));
        let (missing, cases) = gaps.fold((0, 0), |(rows, cases), &(_, case)| (rows + 1, cases + usize::from(case)));
        let (known, other_cases) = (data.labelled.len() - missing, all_cases - cases);
        // In whole numbers, so that a difference of exactly 0.30 counts.
        if missing.min(known) < LEAST_ROWS || 10 * (cases * known).abs_diff(other_cases * missing) < 3 * missing * known
        {
            continue;
        }
        let shares = match (data.counts.share(cases, missing), data.counts.share(other_cases, known)) {
            (Some(here), Some(elsewhere)) => format!("{here} of those are cases, against {elsewhere} of the rest"),
            _ => "their share of cases differs from that of the rest by 0.30 or more".to_owned(),
        };
        let rows = data.counts.among(missing, data.labelled.len(), "development row");
        let message = format!("`{}` is missing in {rows}, and {shares}", predictor.name);
        let hint = format!(
            "to see what rests on it, add `variant known {{ cohort {{ include when not missing({}) }} }}` and \
             `analysis robustness = refit(under = [known])`",
            predictor.expression
        );
        concerns.push(Concern::new(predictor.name, predictor.expression.span, message).hint(hint));
    }
    concerns
}
