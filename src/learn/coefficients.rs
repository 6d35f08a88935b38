//! A regression's equation on the predictors' own scale, and the parts of it that have no finite estimate.

use serde::{Deserialize, Serialize};

use super::{Encoded, Factor, Fit, Fitted, Lesson};
use crate::stats::regression::{Equation, variance_of};

/// After encoding, a coefficient beyond this suggests separation.
const SUSPECT: f64 = 10.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    pub intercept: Coefficient,
    /// One for each of the encoder's columns.
    pub coefficients: Vec<Coefficient>,
    /// The features that show signs of separation.
    pub separated: Vec<usize>,
}

/// Pooled over imputations by Rubin's rules.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Coefficient {
    /// None where it is infinite, or where other columns determine its own.
    pub estimate: Option<f64>,
    pub standard_error: Option<f64>,
}

impl Regression {
    /// None unless the fit is a regression.
    pub fn of(fit: &Fit, lesson: &Lesson) -> Option<Self> {
        let equations: Vec<Equation> = fit.models.iter().map(Fitted::equation).collect::<Option<_>>()?;
        let columns = &fit.encoder.columns;
        let unpenalised = equations[0].covariance.is_some();
        let competing: Vec<Equation> = fit.models.iter().filter_map(Fitted::competing_equation).collect();
        let (suspect, infinite) =
            if unpenalised { separation(&equations, &competing, columns, lesson) } else { Default::default() };
        let mut intercept = vec![1.0];
        intercept.extend(columns.iter().map(|column| -column.centre / column.spread));
        let coefficient = |(position, column): (usize, &Encoded)| {
            let is_lost = column.factors.iter().any(|factor| infinite.contains(&factor.feature()))
                || equations.iter().all(|equation| equation.aliased.contains(&position));
            if is_lost { Coefficient::default() } else { pooled(&equations, &[(position + 1, 1.0 / column.spread)]) }
        };
        let intercept: Vec<(usize, f64)> = intercept.into_iter().enumerate().collect();
        let mut intercept = if infinite.is_empty() { pooled(&equations, &intercept) } else { Coefficient::default() };
        // The covariance knows nothing of the uncertainty of a baseline hazard.
        intercept.standard_error.take_if(|_| fit.time_to_event);
        Some(Self {
            intercept,
            coefficients: columns.iter().enumerate().map(coefficient).collect(),
            separated: suspect,
        })
    }
}

/// A weighted sum of the encoded intercept and coefficients, given as positions with their multipliers.
fn pooled(equations: &[Equation], sum: &[(usize, f64)]) -> Coefficient {
    let estimate = |equation: &Equation| {
        let value =
            |position: usize| if position == 0 { equation.intercept } else { equation.coefficients[position - 1] };
        sum.iter().map(|&(position, multiplier)| multiplier * value(position)).sum::<f64>()
    };
    let variance = |equation: &Equation| Some(variance_of(equation.covariance.as_ref()?, sum));
    let estimates: Vec<f64> = equations.iter().map(estimate).collect();
    let variances: Option<Vec<f64>> = equations.iter().map(variance).collect();
    let standard_error = variances.map(|variances| match variances[..] {
        [only] => only.sqrt(),
        _ => crate::stats::rubin_standard_error(&estimates, &variances),
    });
    Coefficient { estimate: Some(estimates.iter().sum::<f64>() / estimates.len() as f64), standard_error }
}

/// The features that look separated, and those among them whose estimates are truly infinite.
/// A competing event has an equation of its own, whose divergence leaves these estimates sound.
fn separation(
    equations: &[Equation],
    competing: &[Equation],
    columns: &[Encoded],
    lesson: &Lesson,
) -> (Vec<usize>, Vec<usize>) {
    let size =
        |position: usize| equations.iter().map(|equation| equation.coefficients[position].abs()).fold(0.0, f64::max);
    let features = |position: usize| columns[position].factors.iter().map(Factor::feature);
    let mut suspect: Vec<usize> =
        (0..columns.len()).filter(|&position| size(position) > SUSPECT).flat_map(features).collect();
    let mut infinite: Vec<usize> = (0..columns.len()).flat_map(features).collect();
    infinite.dedup();
    infinite.retain(|&feature| has_one_sided_level(lesson, feature));
    infinite.extend(equations.iter().flat_map(diverging).flat_map(features));
    suspect.extend(competing.iter().flat_map(diverging).flat_map(features));
    suspect.extend(&infinite);
    suspect.sort_unstable();
    suspect.dedup();
    (suspect, infinite)
}

/// The columns that head for infinity, or all of them where a fit that did not converge names none.
fn diverging(equation: &Equation) -> Vec<usize> {
    let is_unexplained = !equation.converged && equation.diverging.is_empty();
    if is_unexplained { (0..equation.coefficients.len()).collect() } else { equation.diverging.clone() }
}

/// Whether some level holds only cases or none. In follow-up, only a level with no event has no finite estimate.
fn has_one_sided_level(lesson: &Lesson, feature: usize) -> bool {
    let Some(levels) = lesson.preparation.encoder.scales[feature].levels() else { return false };
    let mut seen = vec![[false; 2]; levels];
    for table in 0..lesson.preparation.tables() {
        for (row, value) in lesson.preparation.completed(lesson.view, table, feature).into_iter().enumerate() {
            if let Some(seen) = seen.get_mut(value as usize) {
                seen[usize::from(lesson.subjects.outcome.is_event(row))] |= lesson.subjects.weight[row] > 0.0;
            }
        }
    }
    let is_binary = matches!(lesson.subjects.outcome, crate::stats::Outcome::Binary(_));
    seen.iter().any(|&[others, events]| others != events && (others || is_binary))
}
