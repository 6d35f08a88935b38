//! Newton's method with step halving, for a concave log-likelihood with an elastic-net penalty.

use super::likelihood::{Columns, Information, Point};
use super::{Fit, Options};
use crate::kernels::{Cholesky, Matrix, add_scaled, dot};

const ITERATIONS: usize = 100;
const HALVINGS: usize = 40;
/// A step that moves no linear predictor by more than this is the last. The error after it is about its square.
const SETTLED: f64 = 1e-5;
/// A gain below this, for each unit of weight, is none. Long steps that gain nothing mean that there is no maximum.
const FLAT: f64 = 1e-11;
const FLAT_STEPS: usize = 3;

pub fn maximise(columns: &Columns, at: impl Fn(&[f64]) -> Point, intercept: f64, total: f64, options: &Options) -> Fit {
    let mut parameters = vec![0.0; columns.centre.len() + 1];
    parameters[0] = intercept;
    let start = options.start.filter(|start| start.converged);
    if let Some(start) = start {
        parameters[1..][..start.coefficients.len()].copy_from_slice(&start.coefficients);
        parameters[0] = start.intercept + dot(&parameters[1..], &columns.centre);
    }
    let mut point = at(&parameters);
    let mut information = penalised(&point, columns, options);
    let aliased = find_aliased(&information, columns, options);
    let (mut converged, mut flat_steps, mut last_step) = (false, 0, vec![0.0; parameters.len()]);
    for _ in 0..ITERATIONS {
        let mut gradient = point.gradient.clone();
        add_scaled(&mut gradient[1..], -options.l2, &parameters[1..]);
        let step = if options.l1 > 0.0 {
            descend(&information.matrix, &gradient, &parameters, &aliased, columns, options.l1)
        } else {
            let factor = factor(&information, &aliased);
            if (0..aliased.len()).any(|index| factor.is_aliased(index) != aliased[index]) {
                break;
            }
            factor.solve(&gradient)
        };
        let settled = movements(&step, columns).fold(step[0].abs(), f64::max) < SETTLED;
        flat_steps += usize::from(dot(&step, &information.matrix.linear(0.0, &step)) < FLAT * total);
        let Some(next) = halve(&at, &parameters, &point, &step, total, options) else { break };
        (parameters, point, last_step, converged) = (next.0, next.1, step, settled && total > f64::MIN_POSITIVE);
        if settled || flat_steps > FLAT_STEPS {
            break;
        }
        information = penalised(&point, columns, options);
    }
    // A poor start must not change the answer.
    if start.is_some() && (!converged || (1..aliased.len()).any(|index| aliased[index] && parameters[index] != 0.0)) {
        return maximise(columns, at, intercept, total, &Options { start: None, ..*options });
    }
    let covariance = || uncentred(factor(&penalised(&point, columns, options), &aliased).inverse(), columns);
    Fit {
        intercept: columns.intercept(&parameters),
        coefficients: parameters[1..].to_vec(),
        covariance: options.covariance.then(covariance),
        aliased: (0..columns.centre.len()).filter(|column| aliased[column + 1]).collect(),
        converged,
        diverging: if converged { Vec::new() } else { diverging(&last_step, columns) },
        log_likelihood: point.log_likelihood,
    }
}

fn penalised(point: &Point, columns: &Columns, options: &Options) -> Information {
    let mut information = point.information(columns);
    (1..information.scale.len()).for_each(|index| information.matrix[(index, index)] += options.l2);
    information
}

/// Decided once, at the start: later a vanishing pivot means separation. The lasso chooses among columns itself.
fn find_aliased(information: &Information, columns: &Columns, options: &Options) -> Vec<bool> {
    let floor = |index: usize| Cholesky::TOLERANCE * information.scale[index];
    let factor = Cholesky::with_floors(&information.matrix, floor);
    let is_aliased = |index: usize| {
        let determined = if options.l1 > 0.0 {
            information.matrix[(index, index)] <= floor(index)
        } else {
            factor.is_aliased(index)
        };
        determined || index > 0 && columns.reach[index - 1] == 0.0
    };
    (0..information.scale.len()).map(is_aliased).collect()
}

fn factor(information: &Information, aliased: &[bool]) -> Cholesky {
    let floor = |index: usize| if aliased[index] { f64::INFINITY } else { 1e-14 * information.scale[index] };
    Cholesky::with_floors(&information.matrix, floor)
}

/// The most that each column's part of the step moves a linear predictor.
fn movements(step: &[f64], columns: &Columns) -> impl Iterator<Item = f64> {
    step[1..].iter().zip(&columns.reach).map(|(step, reach)| step.abs() * reach)
}

fn diverging(step: &[f64], columns: &Columns) -> Vec<usize> {
    let floor = (movements(step, columns).fold(0.0, f64::max) / 10.0).max(SETTLED);
    movements(step, columns).enumerate().filter(|&(_, movement)| movement >= floor).map(|(column, _)| column).collect()
}

/// Takes the longest of the step, its half, its quarter… that loses no more than rounding can.
fn halve(
    at: impl Fn(&[f64]) -> Point,
    parameters: &[f64],
    point: &Point,
    step: &[f64],
    total: f64,
    options: &Options,
) -> Option<(Vec<f64>, Point)> {
    let objective = |parameters: &[f64], point: &Point| {
        let penalty = |value: &f64| options.l2 / 2.0 * value * value + options.l1 * value.abs();
        point.log_likelihood - parameters[1..].iter().map(penalty).sum::<f64>()
    };
    let floor = objective(parameters, point) - FLAT * (total + point.log_likelihood.abs());
    std::iter::successors(Some(1.0), |share| Some(share / 2.0)).take(HALVINGS).find_map(|share| {
        let mut next = parameters.to_vec();
        add_scaled(&mut next, share, step);
        let point = at(&next);
        (objective(&next, &point) >= floor && point.gradient.iter().all(|slope| slope.is_finite()))
            .then_some((next, point))
    })
}

/// The step to the maximum of the quadratic model less the lasso penalty, by coordinate descent.
fn descend(
    information: &Matrix,
    gradient: &[f64],
    parameters: &[f64],
    aliased: &[bool],
    columns: &Columns,
    l1: f64,
) -> Vec<f64> {
    let (mut slope, mut next) = (gradient.to_vec(), parameters.to_vec());
    for _ in 0..20_000 {
        let mut moved: f64 = 0.0;
        for index in (0..next.len()).filter(|&index| !aliased[index]) {
            let (penalty, reach) = if index == 0 { (0.0, 1.0) } else { (l1, columns.reach[index - 1]) };
            let pull = slope[index] + information[(index, index)] * next[index];
            let value = (pull - pull.clamp(-penalty, penalty)) / information[(index, index)];
            if value != next[index] {
                add_scaled(&mut slope, next[index] - value, information.column(index));
                moved = moved.max((value - next[index]).abs() * reach);
                next[index] = value;
            }
        }
        if moved < SETTLED * SETTLED {
            break;
        }
    }
    add_scaled(&mut next, -1.0, parameters);
    next
}

/// The covariance for the columns as they were given. A model with no intercept keeps its zeros.
fn uncentred(mut covariance: Matrix, columns: &Columns) -> Vec<f64> {
    if covariance[(0, 0)] > 0.0 {
        let mut first: Vec<f64> =
            (0..covariance.rows()).map(|index| columns.intercept(covariance.column(index))).collect();
        first[0] = columns.intercept(&first);
        for (index, value) in first.into_iter().enumerate() {
            (covariance[(0, index)], covariance[(index, 0)]) = (value, value);
        }
    }
    covariance.values().to_vec()
}
