//! Newton's method with step halving, for a concave log-likelihood with an elastic-net penalty.

use super::likelihood::{Columns, Information, Point};
use super::{Equation, Options, lasso};
use crate::kernels::{Cholesky, Matrix, add_scaled, dot};

const ITERATIONS: usize = 100;
const HALVINGS: usize = 40;
/// A step that moves no linear predictor by more than this is the last. The error after it is about its square.
const SETTLED: f64 = 1e-5;
/// The same for a secant step, which leaves an error of about its own size.
const EXACT: f64 = 1e-7;
/// A gain below this, for each unit of weight, is none. Long steps that gain nothing mean that there is no maximum.
const FLAT: f64 = 1e-11;
const FLAT_STEPS: usize = 3;
/// From this many columns on, the information costs so much more than the gradient that secant steps come first.
const WIDE: usize = 48;

pub struct Problem<'a> {
    pub columns: &'a Columns<'a>,
    pub at: &'a dyn Fn(&[f64]) -> Point,
    /// The weight of all terms of the likelihood.
    pub total: f64,
    pub options: Options<'a>,
}

struct State {
    parameters: Vec<f64>,
    point: Point,
    /// The last step, before any halving.
    step: Vec<f64>,
}

impl Problem<'_> {
    pub fn maximise(&self, intercept: f64) -> Equation {
        let (columns, start) = (self.columns, self.options.start.filter(|start| start.converged));
        let mut parameters = vec![0.0; columns.centre.len() + 1];
        parameters[0] = intercept;
        if let Some(start) = start {
            parameters[1..][..start.coefficients.len()].copy_from_slice(&start.coefficients);
            parameters[0] = start.intercept + dot(&parameters[1..], &columns.centre);
        }
        let mut state = State { point: (self.at)(&parameters), step: vec![0.0; parameters.len()], parameters };
        let mut information = self.information(&state);
        let first = Cholesky::with_floors(&information.matrix, |index| self.floor(&information, index));
        // Decided once, since later a vanishing pivot means separation. The lasso chooses among columns itself.
        let is_aliased = |index: usize| match self.options.l1 > 0.0 {
            true => information.matrix[(index, index)] <= self.floor(&information, index),
            false => first.is_aliased(index),
        };
        let aliased: Vec<bool> = (0..state.parameters.len()).map(is_aliased).collect();
        let mut converged = false;
        if columns.centre.len() >= WIDE && self.options.l1 == 0.0 {
            converged = self.approach(&mut state, &first);
            if !converged || self.options.covariance {
                information = self.information(&state);
            }
        }
        converged = (converged || self.climb(&mut state, &mut information, &aliased)) && self.total > 0.0;
        let State { parameters, step, .. } = &state;
        // A poor start must not change the answer.
        if start.is_some() && (!converged || (1..aliased.len()).any(|index| aliased[index] && parameters[index] != 0.0))
        {
            return Problem { options: Options { start: None, ..self.options }, ..*self }.maximise(intercept);
        }
        if self.options.covariance && self.length(step) > EXACT {
            information = self.information(&state);
        }
        Equation {
            intercept: columns.intercept(parameters),
            coefficients: parameters[1..].to_vec(),
            covariance: self.options.covariance.then(|| uncentred(factor(&information, &aliased).inverse(), columns)),
            aliased: (0..columns.centre.len()).filter(|column| aliased[column + 1]).collect(),
            converged,
            diverging: if converged { Vec::new() } else { self.diverging(step) },
        }
    }

    /// Takes Newton's steps, and says whether they reached a maximum.
    fn climb(&self, state: &mut State, information: &mut Information, aliased: &[bool]) -> bool {
        let mut flat_steps = 0;
        for _ in 0..ITERATIONS {
            let gradient = self.gradient(state);
            let step = if self.options.l1 > 0.0 {
                lasso::step(
                    &information.matrix,
                    &gradient,
                    &state.parameters,
                    aliased,
                    &self.columns.reach,
                    self.options.l1,
                )
            } else {
                let factor = factor(information, aliased);
                if (0..aliased.len()).any(|index| factor.is_aliased(index) != aliased[index]) {
                    return false;
                }
                factor.solve(&gradient)
            };
            flat_steps += usize::from(dot(&step, &information.matrix.linear(0.0, &step)) < FLAT * self.total);
            let moved = self.advance(state, step);
            let settled = moved && self.length(&state.step) < SETTLED;
            if settled || !moved || flat_steps > FLAT_STEPS {
                return settled;
            }
            *information = self.information(state);
        }
        false
    }

    /// Takes BFGS steps that start from the first information, and says whether they reached a maximum.
    /// Without a penalty there may be none, which only Newton's steps can tell, so it stops short.
    fn approach(&self, state: &mut State, first: &Cholesky) -> bool {
        // Each step, the fall in the gradient over it, and their product.
        let mut history: Vec<(Vec<f64>, Vec<f64>, f64)> = Vec::new();
        for _ in 0..self.columns.centre.len().min(ITERATIONS) / 2 {
            let (mut moved, mut fall) = (state.parameters.clone(), self.gradient(state));
            let (mut step, mut shares) = (fall.clone(), Vec::new());
            for (moved, fall, product) in history.iter().rev() {
                shares.push(dot(moved, &step) / product);
                add_scaled(&mut step, -shares[shares.len() - 1], fall);
            }
            let scale = history.last().map_or(1.0, |(_, fall, product)| product / dot(fall, &first.solve(fall)));
            let mut step: Vec<f64> = first.solve(&step).iter().map(|value| value * scale).collect();
            for ((moved, fall, product), share) in history.iter().zip(shares.iter().rev()) {
                let change = share - dot(fall, &step) / product;
                add_scaled(&mut step, change, moved);
            }
            if self.options.l2 == 0.0 && dot(&step, &fall) < 10.0 * FLAT * self.total || !self.advance(state, step) {
                return false;
            }
            if self.length(&state.step) < EXACT {
                return self.options.l2 > 0.0;
            }
            moved.iter_mut().zip(&state.parameters).for_each(|(before, after)| *before = after - *before);
            add_scaled(&mut fall, -1.0, &self.gradient(state));
            let product = dot(&moved, &fall);
            history.extend((product > 0.0).then_some((moved, fall, product)));
        }
        false
    }

    /// Takes the longest of the step, its half, its quarter… that loses no more than rounding can.
    fn advance(&self, state: &mut State, step: Vec<f64>) -> bool {
        let objective = |parameters: &[f64], point: &Point| {
            let penalty = |value: &f64| self.options.l2 / 2.0 * value * value + self.options.l1 * value.abs();
            point.log_likelihood - parameters[1..].iter().map(penalty).sum::<f64>()
        };
        let floor = objective(&state.parameters, &state.point) - FLAT * (self.total + state.point.log_likelihood.abs());
        for share in std::iter::successors(Some(1.0), |share| Some(share / 2.0)).take(HALVINGS) {
            let mut parameters = state.parameters.clone();
            add_scaled(&mut parameters, share, &step);
            let point = (self.at)(&parameters);
            if objective(&parameters, &point) >= floor && point.gradient.iter().all(|slope| slope.is_finite()) {
                *state = State { parameters, point, step };
                return true;
            }
        }
        false
    }

    fn gradient(&self, state: &State) -> Vec<f64> {
        let mut gradient = state.point.gradient.clone();
        add_scaled(&mut gradient[1..], -self.options.l2, &state.parameters[1..]);
        gradient
    }

    fn information(&self, state: &State) -> Information {
        let mut information = state.point.information(self.columns);
        (1..information.scale.len()).for_each(|index| information.matrix[(index, index)] += self.options.l2);
        information
    }

    /// The pivot at or below which a parameter is aliased. A constant column is, even under a penalty.
    fn floor(&self, information: &Information, index: usize) -> f64 {
        let is_constant = index > 0 && self.columns.reach[index - 1] == 0.0;
        if is_constant { f64::INFINITY } else { Cholesky::TOLERANCE * information.scale[index] }
    }

    /// The most that each column's part of the step moves a linear predictor.
    fn movements(&self, step: &[f64]) -> impl Iterator<Item = f64> {
        step[1..].iter().zip(&self.columns.reach).map(|(step, reach)| step.abs() * reach)
    }

    fn length(&self, step: &[f64]) -> f64 {
        self.movements(step).fold(step[0].abs(), f64::max)
    }

    fn diverging(&self, step: &[f64]) -> Vec<usize> {
        let floor = (self.movements(step).fold(0.0, f64::max) / 10.0).max(SETTLED);
        self.movements(step).enumerate().filter(|&(_, movement)| movement >= floor).map(|(column, _)| column).collect()
    }
}

fn factor(information: &Information, aliased: &[bool]) -> Cholesky {
    let floor = |index: usize| if aliased[index] { f64::INFINITY } else { 1e-14 * information.scale[index] };
    Cholesky::with_floors(&information.matrix, floor)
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
