//! DeLong's variance of an AUC, for unweighted and independent rows. Ties count half.

use super::describe::mean_and_variance;
use super::metrics::check;
use super::order::{rising, ties};
use super::{Estimate, Undefined};

pub fn auc(cases: &[bool], scores: &[f64]) -> Estimate {
    placements(cases, scores).map_or_else(Estimate::from, |placements| mean(cases, &placements).within([0.0, 1.0]))
}

/// The AUC of `scores` less that of `against`, on the same rows. Its `p_value(None)` is DeLong's paired test.
pub fn difference(cases: &[bool], scores: &[f64], against: &[f64]) -> Estimate {
    match (placements(cases, scores), placements(cases, against)) {
        (Ok(left), Ok(right)) => {
            let differences: Vec<f64> = left.iter().zip(right).map(|(left, right)| left - right).collect();
            mean(cases, &differences).within([-1.0, 1.0])
        }
        (Err(reason), _) | (_, Err(reason)) => reason.into(),
    }
}

/// For each row, the share of its pairs that are in the right order.
fn placements(cases: &[bool], scores: &[f64]) -> Result<Vec<f64>, Undefined> {
    let ones = vec![1.0; cases.len()];
    check(scores, &ones, false)?;
    let all_cases = cases.iter().filter(|&&case| case).count() as f64;
    let all_others = cases.len() as f64 - all_cases;
    Undefined::unless_both(all_cases, all_others)?;
    let (mut placements, mut cases_above, mut others_below) = (vec![0.0; cases.len()], all_cases, 0.0);
    for tie in ties(&rising(scores, &ones), scores) {
        let tied_cases = tie.iter().filter(|&&row| cases[row as usize]).count() as f64;
        let tied_others = tie.len() as f64 - tied_cases;
        cases_above -= tied_cases;
        let shares = [(cases_above + tied_cases / 2.0) / all_cases, (others_below + tied_others / 2.0) / all_others];
        tie.iter().for_each(|&row| placements[row as usize] = shares[usize::from(cases[row as usize])]);
        others_below += tied_others;
    }
    Ok(placements)
}

/// Both groups' placements have the same mean, and each adds the variance of its own.
fn mean(cases: &[bool], placements: &[f64]) -> Estimate {
    let [(mean, among_cases), (_, among_others)] = [true, false].map(|group| {
        let rows = placements.iter().zip(cases).filter(|&(_, &case)| case == group);
        let values: Vec<f64> = rows.map(|(&value, _)| value).collect();
        let (mean, variance) = mean_and_variance(&values);
        (mean, variance / values.len() as f64)
    });
    Estimate::new(mean, (among_cases + among_others).sqrt(), None)
}
