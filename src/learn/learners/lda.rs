//! Linear discriminant analysis, with the classes' weighted shares as priors.

use super::logistic::{Linear, check_width};
use crate::kernels::{Cholesky, dot, gram, ln, sum};
use crate::learn::{Demand, Error, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Settings};
use crate::stats::regression::Equation;

pub struct Lda;

impl Learner for Lda {
    type Model = Linear;

    const DECLARATION: Declaration =
        Declaration { name: "lda", summary: "linear discriminant analysis", settings: &[] };

    fn new(_: &Settings) -> Self {
        Self
    }

    fn traits(&self) -> Traits {
        Traits { drops_first_level: true, ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        Demand::time(rows * columns * (1.5 + columns / 100.0))
    }

    fn fit(&self, data: &Training) -> Result<Linear> {
        check_width("lda", data.x)?;
        let [(others, other_means), (cases, case_means)] = [false, true].map(|class| {
            let weight: Vec<f64> =
                data.weight.iter().zip(data.cases()).map(|(weight, &case)| weight * f64::from(case == class)).collect();
            let total = sum(&weight);
            (total, (0..data.x.columns()).map(|column| dot(data.x.column(column), &weight) / total).collect::<Vec<_>>())
        });
        let total = cases + others;
        if total < 2.0 + 1e-9 {
            return Err(Error::TooFewRows { learner: "lda", needed: 3, rows: data.x.rows() });
        }
        let middle: Vec<f64> = case_means.iter().zip(&other_means).map(|(case, other)| (case + other) / 2.0).collect();
        let apart: Vec<f64> =
            [0.0].into_iter().chain(case_means.iter().zip(&other_means).map(|(case, other)| case - other)).collect();
        // The scatter within classes is the whole scatter less a matrix of rank one. Factoring the
        // whole keeps a column that separates the classes from passing for an aliased one.
        let factor = Cholesky::new(&gram(data.x, &middle, data.weight));
        let direction = factor.solve(&apart);
        let within = 1.0 - cases * others / total * dot(&direction, &apart);
        if within < 1e-9 {
            let reason = "the predictors fix the outcome exactly; remove the one that does, or use `logistic(c = 1)`";
            return Err(Error::Unfit { learner: "lda", reason: reason.to_owned() });
        }
        let coefficients: Vec<f64> = direction[1..].iter().map(|value| value * (total - 2.0) / within).collect();
        Ok(Linear(Equation {
            intercept: ln(cases / others) - dot(&coefficients, &middle),
            coefficients,
            covariance: None,
            aliased: factor.aliased().iter().map(|index| index - 1).collect(),
            converged: true,
            diverging: Vec::new(),
        }))
    }
}
