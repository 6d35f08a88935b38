use crate::audit::evidence::Data;
use crate::audit::reading::{Site, sites, values};
use crate::audit::rule::{Check, Concern, Rule};
use crate::audit::wording::names;
use crate::lang::{Expression, Level, Node, Operator};

pub const RULE: Rule = Rule {
    name: "dichotomised_predictor",
    level: Level::Note,
    summary: "A predictor cuts a number into groups",
    what: "A predictor cuts a number that has over 20 distinct values, by a comparison or by `bands`, and that \
        number is not itself in the scenario.",
    why: "Cutting throws information away. People just either side of the cut get different risks, and people far \
        apart on one side get the same.",
    mend: "Use the number itself, or `spline(x)` where its effect is not a straight line.",
    check: Check::Data(check),
};

const MANY: usize = 20;

fn check(data: &Data) -> Vec<Concern> {
    let study = data.study;
    // The columns whose amounts survive in a value.
    let amounts = |site| sites(study, site, uncut).into_iter().filter_map(|site| site.column(study));
    let mut concerns: Vec<Concern> = Vec::new();
    for scenario in study.scenarios.values() {
        let members = scenario.predictors();
        let predictors = || data.predictors.iter().filter(|predictor| members.contains(&predictor.name));
        let whole: Vec<&str> = predictors().flat_map(|predictor| amounts(Site::new(predictor.expression))).collect();
        for predictor in predictors() {
            let cuts = sites(study, Site::new(predictor.expression), Expression::children).into_iter();
            let cuts = cuts.filter_map(|site| Some(Site { expression: cut(site.expression)?, ..site }));
            let lost = cuts.filter(|&number| !amounts(number).all(|column| whole.contains(&column)));
            let varied = |number: &Site| {
                let inspected = data.table.inspect(study, number.dataset, number.expression, &data.cohort.source_rows);
                inspected.is_some_and(|(_, column)| column.distinct() > MANY)
            };
            let numbers: indexmap::IndexSet<String> =
                lost.filter(varied).map(|number| number.expression.to_string()).collect();
            if !numbers.is_empty() && concerns.iter().all(|concern| concern.subject != predictor.name) {
                let message = format!("the predictor `{}` cuts {} into groups", predictor.name, names(numbers));
                concerns.push(
                    Concern::new(predictor.name, predictor.expression.span, message)
                        .hint("use the number itself, or a `spline` of it"),
                );
            }
        }
    }
    concerns
}

/// The number that this expression cuts.
fn cut(expression: &Expression) -> Option<&Expression> {
    match &expression.node {
        Node::Bands(number, _) => Some(number),
        Node::Binary(Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast, left, right) => {
            Some(if left.literal().is_some() { right } else { left })
        }
        _ => None,
    }
}

fn uncut(expression: &Expression) -> Vec<&Expression> {
    if cut(expression).is_some() { Vec::new() } else { values(expression) }
}
