//! One estimate from those of several centres, by a random-effects model.

use libm::{exp, log};
use serde::{Deserialize, Serialize};

use super::distribution::critical_value;
use super::root::solve_rising;
use super::totals::total;
use super::{Estimate, Metric, Undefined};
use crate::kernels::{expit, logit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RandomEffects {
    /// With Hartung and Knapp's interval.
    pub mean: Estimate,
    /// The variance between centres, by restricted maximum likelihood.
    pub tau_squared: f64,
    /// From 0 to 1.
    pub i_squared: f64,
    /// The 95% interval for a new centre's true value.
    pub prediction: [f64; 2],
}

/// Needs two centres or more, each with a finite estimate and a positive variance.
pub fn random_effects(estimates: &[f64], variances: &[f64]) -> Result<RandomEffects, Undefined> {
    if estimates.len() < 2 {
        return Err(Undefined::TooFew);
    } else if !estimates
        .iter()
        .zip(variances)
        .all(|(value, &variance)| (value + variance).is_finite() && variance > 0.0)
    {
        return Err(Undefined::NotFinite);
    }
    let at = |tau_squared| Profile::new(estimates, variances, tau_squared);
    // The likelihood can have several peaks, so each one on a wide grid is refined.
    let least = variances.iter().copied().fold(f64::INFINITY, f64::min);
    let grid = std::iter::successors(Some(least / 1000.0), |value| Some(value * 1.2)).take(250);
    let grid: Vec<f64> = std::iter::once(0.0).chain(grid).collect();
    let peaks = grid.windows(2).filter(|ends| at(ends[0]).score > 0.0 && at(ends[1]).score <= 0.0);
    let peaks = peaks.map(|ends| at(solve_rising(ends[0], ends[1], |tau_squared| -at(tau_squared).score)));
    let best = peaks.fold(at(0.0), |best, peak| if peak.likelihood > best.likelihood { peak } else { best });

    let degrees = (estimates.len() - 1) as f64;
    let variance = best.squares / degrees / best.precision;
    let margin = critical_value(Some(degrees)) * (variance + best.tau_squared).sqrt();
    Ok(RandomEffects {
        mean: Estimate::new(best.mean, variance.sqrt(), Some(degrees)),
        tau_squared: best.tau_squared,
        i_squared: best.tau_squared / (best.tau_squared + degrees / at(0.0).trace),
        prediction: [best.mean - margin, best.mean + margin],
    })
}

/// Pools a metric where it is nearest to normal: a share as its logit, and a ratio as its logarithm. Standard errors go
/// there by the delta method, and `tau_squared` stays there. Also gives how many centres have an interval, and so count.
pub fn pool_metric(metric: Metric, centres: &[Estimate]) -> (usize, Result<RandomEffects, Undefined>) {
    type Function = fn(f64) -> f64;
    let (link, derivative, inverse): (Function, Function, Function) = match metric.range() {
        [0.0, 1.0] => (logit, |share| 1.0 / (share * (1.0 - share)), expit),
        [0.0, _] => (log, f64::recip, exp),
        _ => (|value| value, |_| 1.0, |value| value),
    };
    let usable = centres.iter().filter_map(|centre| centre.lower.and(centre.estimate.zip(centre.se)));
    let (estimates, variances): (Vec<f64>, Vec<f64>) = usable
        .map(|(estimate, se)| (link(estimate), (se * derivative(estimate)) * (se * derivative(estimate))))
        .unzip();
    let back = |pooled: RandomEffects| RandomEffects {
        mean: pooled.mean.map(inverse),
        prediction: pooled.prediction.map(inverse),
        ..pooled
    };
    (estimates.len(), random_effects(&estimates, &variances).map(back))
}

/// The fit at one variance between centres. The likelihood and its score are doubled.
struct Profile {
    tau_squared: f64,
    mean: f64,
    precision: f64,
    squares: f64,
    trace: f64,
    likelihood: f64,
    score: f64,
}

impl Profile {
    fn new(estimates: &[f64], variances: &[f64], tau_squared: f64) -> Self {
        let weight: Vec<f64> = variances.iter().map(|variance| 1.0 / (variance + tau_squared)).collect();
        let [precision, sum, squared_weights] = total(&weight, |centre| [1.0, estimates[centre], weight[centre]]);
        let (mean, trace) = (sum / precision, precision - squared_weights / precision);
        let [squares, pull] = total(&weight, |centre| {
            let square = (estimates[centre] - mean) * (estimates[centre] - mean);
            [square, square * weight[centre]]
        });
        let likelihood = weight.iter().map(|&weight| log(weight)).sum::<f64>() - log(precision) - squares;
        Self { tau_squared, mean, precision, squares, trace, likelihood, score: pull - trace }
    }
}
