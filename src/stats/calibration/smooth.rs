//! A smooth calibration curve: the logistic regression of the outcome on a spline of the logit of risk.

use serde::{Deserialize, Serialize};

use crate::kernels::{Matrix, expit, expit_slice};
use crate::stats::metrics::check;
use crate::stats::metrics::recalibration::logits;
use crate::stats::prevalence::known_weights;
use crate::stats::totals::positive;
use crate::stats::{Estimate, Inference, Outcome, Resampling, Undefined, describe, spline};

/// With this many rows in the smaller class the spline has four knots, and otherwise three.
const FOR_FOUR_KNOTS: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Smooth {
    /// Round values of predicted risk between its 1st and 99th centiles, each with the observed risk and its band.
    pub points: Vec<(f64, Estimate)>,
    /// The weighted mean distance between a row's risk and the curve: the integrated calibration index.
    pub mean_error: f64,
}

/// The band is pointwise, and linearised under the design. A time to event is read at the horizon, with censoring weights.
pub fn smooth(outcome: &Outcome, risks: &[f64], weight: &[f64], design: &Resampling) -> Result<Smooth, Undefined> {
    check(risks, weight, true)?;
    let (known, cases, logit) = (known_weights(outcome, weight)?, outcome.cases(), logits(risks, weight));
    let count = |wanted: bool| positive(&known).filter(|&row| cases[row] == wanted).count();
    let knots = if count(true).min(count(false)) >= FOR_FOUR_KNOTS { 4 } else { 3 };
    // Too few distinct risks for a spline leave a straight line.
    let knots = spline::knots(&positive(weight).map(|row| logit[row]).collect::<Vec<_>>(), knots).unwrap_or_default();
    let columns = knots.len().max(2) - 1;
    let column = |logit: f64, column: usize| if column == 0 { logit } else { spline::basis(logit, &knots, column - 1) };
    let x = Matrix::from_fn(risks.len(), columns, |row, index| column(logit[row], index));

    let mut fit = Inference::new(&x, &Outcome::Binary(cases), &known, Some(design))?;
    fit.degrees_of_freedom = design.degrees_of_freedom();
    let coefficients: Result<Vec<f64>, _> = fit.coefficients.iter().copied().collect();
    let coefficients = coefficients.map_err(|reason| match reason {
        Undefined::Aliased => Undefined::Constant,
        _ => Undefined::Separation,
    })?;
    let mut errors = x.linear(coefficients[0], &coefficients[1..]);
    expit_slice(&mut errors);
    errors.iter_mut().zip(risks).for_each(|(error, risk)| *error = (*error - risk).abs());

    let grid = grid(describe::quantiles(risks, weight, [0.01, 0.99]).ok_or(Undefined::NoRows)?);
    let observed = |logit: f64| {
        let parts: Vec<_> =
            std::iter::once(1.0).chain((0..columns).map(|index| column(logit, index))).enumerate().collect();
        fit.combination(&parts).map(expit)
    };
    let observed = logits(&grid, &vec![1.0; grid.len()]).into_iter().map(observed);
    let mean_error = describe::mean(&errors, weight).ok_or(Undefined::NoRows)?;
    Ok(Smooth { points: grid.iter().copied().zip(observed).collect(), mean_error })
}

/// The multiples of a power of ten, from 20 to 200 of them, so that no point gives away a row's risk.
fn grid([low, high]: [f64; 2]) -> Vec<f64> {
    let mut scale = 100.0;
    while (high - low) * scale < 20.0 && scale < 1e9 {
        scale *= 10.0;
    }
    ((low * scale).ceil() as u32..=(high * scale).floor() as u32).map(|step| f64::from(step) / scale).collect()
}
