use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::data::{Column, Levels};
use crate::lang::Level;
use crate::stats;

pub const RULE: Rule = Rule {
    name: "near_perfect_predictor",
    level: Level::Warning,
    summary: "One predictor alone nearly gives the outcome",
    what: "One predictor alone has an AUC of at least 0.95, in either direction, on the development rows where it \
        is known. A category scores each level by its share of cases.",
    why: "Few real predictors are that good. It may be the outcome under another name, or a consequence of it, \
        such as a treatment that only cases receive.",
    mend: "Check when and how it was recorded. Leave it out unless it would be known at the moment of prediction.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for predictor in &data.predictors {
        let auc = match &**predictor.column {
            Column::Number(values) => of_numbers(values, &data.labelled),
            other => of_levels(&other.to_levels(), &data.labelled),
        };
        if let Some(auc) = auc.map(|auc| auc.max(1.0 - auc)).filter(|&auc| auc >= 0.95 - 1e-12) {
            let message = format!("`{}` alone has an AUC of {auc:.2} on the development rows", predictor.name);
            let hint = "check that it is known before the outcome, and is no proxy for it";
            concerns.push(Concern::new(predictor.name, predictor.expression.span, message).hint(hint));
        }
    }
    concerns
}

fn of_numbers(values: &[f64], labelled: &[(usize, bool)]) -> Option<f64> {
    let known = labelled.iter().map(|&(row, case)| (case, values[row])).filter(|(_, value)| !value.is_nan());
    let (cases, scores): (Vec<bool>, Vec<f64>) = known.unzip();
    stats::auc(&cases, &scores, &vec![1.0; cases.len()])
}

/// Each level stands as two rows, weighted by its numbers of non-cases and cases.
fn of_levels(levels: &Levels, labelled: &[(usize, bool)]) -> Option<f64> {
    let mut counts = vec![[0.0; 2]; levels.names.len()];
    for &(row, case) in labelled {
        if let Some(counts) = counts.get_mut(levels.rows[row] as usize) {
            counts[usize::from(case)] += 1.0;
        }
    }
    counts.retain(|counts| *counts != [0.0; 2]);
    let scores: Vec<f64> = counts.iter().flat_map(|[others, cases]| [cases / (others + cases); 2]).collect();
    stats::auc(&[false, true].repeat(counts.len()), &scores, counts.as_flattened())
}
