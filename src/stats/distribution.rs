//! Tail areas and critical values, on `libm` so that they have the same bits everywhere.
//! Tails are computed directly, never as one minus an area, so small p-values keep their digits.
//! statrs and puruspe call the platform's `exp` and `ln`, and special has only the lower tail of the gamma.

use std::f64::consts::SQRT_2;

use libm::{erfc, exp, lgamma, log, log1p};

use super::root::solve_rising;

/// Past this many degrees of freedom, t is normal to seven digits and the log-gamma terms lose as many.
const NORMAL_FROM: f64 = 1e8;

pub fn normal_cdf(z: f64) -> f64 {
    erfc(-z / SQRT_2) / 2.0
}

/// The two-sided p-value of a t statistic, or of a normal one without degrees of freedom.
pub fn two_sided(statistic: f64, degrees_of_freedom: Option<f64>) -> f64 {
    f_tail(statistic * statistic, 1.0, degrees_of_freedom)
}

/// The multiple of a standard error that gives a 95% interval.
pub fn critical_value(degrees_of_freedom: Option<f64>) -> f64 {
    solve_rising(0.0, 1.0, |t| 0.05 - two_sided(t, degrees_of_freedom))
}

pub fn chi_squared_tail(statistic: f64, degrees_of_freedom: f64) -> f64 {
    let x = statistic / 2.0;
    if x <= 0.0 || x.is_infinite() {
        return f64::from(x <= 0.0);
    } else if degrees_of_freedom == 1.0 {
        return erfc(x.sqrt());
    }
    exp(log_chi_squared_tail(statistic, degrees_of_freedom))
}

/// Of a finite statistic. It tells apart tails that are too small for a number to hold.
pub fn log_chi_squared_tail(statistic: f64, degrees_of_freedom: f64) -> f64 {
    if statistic <= 0.0 {
        return 0.0;
    }
    let (a, x) = (degrees_of_freedom / 2.0, statistic / 2.0);
    let front = a * log(x) - x - lgamma(a);
    if x < a + 1.0 {
        let terms = (1..).scan(1.0 / a, |term, n| Some(std::mem::replace(term, *term * x / (a + f64::from(n)))));
        log1p(-exp(front) * terms.take_while(|term| term * a > 1e-17).sum::<f64>())
    } else {
        front - log(continued_fraction(x + 1.0 - a, |n| (n * (a - n), x + 1.0 - a + 2.0 * n)))
    }
}

/// The upper tail of F. Without `denominator` it is the limit, a chi-squared over its degrees of freedom.
pub fn f_tail(statistic: f64, numerator: f64, denominator: Option<f64>) -> f64 {
    match denominator.filter(|&degrees| degrees < NORMAL_FROM) {
        Some(denominator) => incomplete_beta(denominator / 2.0, numerator / 2.0, denominator / (numerator * statistic)),
        None => chi_squared_tail(statistic * numerator, numerator),
    }
}

/// The regularised incomplete beta function at the point whose odds are given.
fn incomplete_beta(a: f64, b: f64, odds: f64) -> f64 {
    if odds > (a + 1.0) / (b + 1.0) { 1.0 - beta_below_mean(b, a, 1.0 / odds) } else { beta_below_mean(a, b, odds) }
}

fn beta_below_mean(a: f64, b: f64, odds: f64) -> f64 {
    let x = odds / (1.0 + odds);
    let front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) - a * log1p(1.0 / odds) - b * log1p(odds)) / a;
    let term = |n: f64| {
        let m = (n / 2.0).floor();
        let numerator = if n == 2.0 * m { m * (b - m) } else { -(a + m) * (a + b + m) };
        (numerator * x / ((a + n - 1.0) * (a + n)), 1.0)
    };
    front / continued_fraction(1.0, term)
}

/// `first + a₁ / (b₁ + a₂ / (b₂ + …))`, by Lentz's method.
fn continued_fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let nonzero = |value: f64| if value == 0.0 { 1e-300 } else { value };
    let (mut value, mut c, mut d) = (nonzero(first), nonzero(first), 0.0);
    for n in 1..100_000 {
        let (a, b) = term(f64::from(n));
        (c, d) = (nonzero(b + a / c), 1.0 / nonzero(b + a * d));
        value *= c * d;
        if (c * d - 1.0).abs() < 1e-15 || value.is_nan() {
            break;
        }
    }
    value
}
