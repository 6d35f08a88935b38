//! The binomial likelihood.

use rayon::prelude::*;

use super::likelihood::{Columns, GRAIN, Point};
use super::newton::Problem;
use super::{Equation, Options};
use crate::kernels::{Matrix, add_scaled, dispatch, dot, inlined, logit, sum};

/// Rows that stay in the cache between their linear predictor and their gradient.
const BLOCK: usize = 1024;

pub fn logistic(x: &Matrix, cases: &[bool], weight: &[f64], options: &Options) -> Equation {
    let columns = Columns::new(x, weight);
    let total = sum(weight).max(f64::MIN_POSITIVE);
    let events: f64 = weight.iter().zip(cases).map(|(weight, &case)| weight * f64::from(case)).sum();
    let shift = options.offset.map_or(0.0, |offset| dot(offset, weight) / total);
    let intercept = logit((events / total).clamp(1e-9, 1.0 - 1e-9)) - shift;
    let at = |parameters: &[f64]| point(&columns, cases, weight, options.offset, parameters);
    Problem { columns: &columns, at: &at, total: sum(weight), options: *options }.maximise(intercept)
}

pub fn point(columns: &Columns, cases: &[bool], weight: &[f64], offset: Option<&[f64]>, parameters: &[f64]) -> Point {
    let rows = columns.x.rows();
    let (mut residual, mut curvature) = (vec![0.0; rows], vec![0.0; rows]);
    let intercept = columns.intercept(parameters);
    let block = |(block, (residual, curvature)): (usize, (&mut [f64], &mut [f64]))| {
        let rows = block * BLOCK..block * BLOCK + residual.len();
        let linear = &mut [intercept; BLOCK][..rows.len()];
        columns.x.add_linear(rows.start, &parameters[1..], linear);
        if let Some(offset) = offset {
            add_scaled(linear, 1.0, &offset[rows.clone()]);
        }
        dispatch!(|_| expand(&cases[rows.clone()], &weight[rows.clone()], linear, residual, curvature));
        (sum(linear), columns.products(rows.start, residual))
    };
    let blocks = residual.par_chunks_mut(BLOCK).zip(curvature.par_chunks_mut(BLOCK)).enumerate();
    let blocks: Vec<_> = blocks.with_min_len(GRAIN.div_ceil(BLOCK * parameters.len())).map(block).collect();
    let (mut log_likelihood, mut gradient) = (0.0, vec![0.0; parameters.len()]);
    for (part, products) in blocks {
        log_likelihood += part;
        add_scaled(&mut gradient, 1.0, &products);
    }
    Point { log_likelihood, gradient, residual, curvature, risks: None }
}

/// Replaces each linear predictor by its row's log-likelihood, and gives that term's two derivatives.
#[inline(always)]
fn expand(cases: &[bool], weight: &[f64], linear: &mut [f64], residual: &mut [f64], curvature: &mut [f64]) {
    // Apart from the next loop, because one long chain of operations would leave the processor waiting.
    for (odds, linear) in curvature.iter_mut().zip(&*linear) {
        *odds = inlined::exp(-linear.abs());
    }
    for ((((&case, &weight), linear), residual), curvature) in
        cases.iter().zip(weight).zip(linear).zip(residual).zip(curvature)
    {
        let sign = if case { 1.0 } else { -1.0 };
        let (margin, odds) = (sign * *linear, *curvature);
        let likelier = 1.0 / (1.0 + odds);
        let (missed, penalty) = if margin < 0.0 { (likelier, margin) } else { (odds * likelier, 0.0) };
        *linear = weight * (penalty - inlined::ln(1.0 + odds));
        *residual = weight * sign * missed;
        *curvature = weight * odds * likelier * likelier;
    }
}
