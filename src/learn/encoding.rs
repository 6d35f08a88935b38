//! From complete predictors to the matrix that a learner sees.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Error, Result, Scale};
use crate::kernels::{self, Matrix, dispatch};
use crate::stats::spline;

/// A term of a scenario, over the positions of its predictors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Term {
    Plain(usize),
    Spline { feature: usize, knots: usize },
    Interaction(usize, usize),
}

/// One column of the matrix: the product of its factors, centred and scaled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Encoded {
    /// The position of the term that it belongs to.
    pub term: usize,
    pub factors: Vec<Factor>,
    pub centre: f64,
    pub spread: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Factor {
    Value {
        feature: usize,
    },
    Level {
        feature: usize,
        level: usize,
    },
    /// One of the nonlinear terms of a restricted cubic spline, counted from zero.
    Curve {
        feature: usize,
        knots: Vec<f64>,
        term: usize,
    },
}

impl Term {
    pub fn features(self) -> Vec<usize> {
        match self {
            Self::Plain(feature) | Self::Spline { feature, .. } => vec![feature],
            Self::Interaction(first, second) => vec![first, second],
        }
    }

    /// The factors of each of its columns. `known` gives a feature's values before imputation.
    fn products(self, scales: &[Scale], known: &impl Fn(usize) -> Vec<f64>) -> Result<Vec<Vec<Factor>>> {
        let plain = |feature: usize, first: usize| match &scales[feature] {
            Scale::Category(levels) => (first..levels.len()).map(|level| Factor::Level { feature, level }).collect(),
            _ => vec![Factor::Value { feature }],
        };
        Ok(match self {
            Self::Plain(feature) => plain(feature, 0).into_iter().map(|factor| vec![factor]).collect(),
            Self::Spline { feature, knots: count } => {
                let knots = spline::knots(&known(feature), count).ok_or_else(|| Error::Unfit {
                    learner: "a spline",
                    reason: format!("its predictor has too few distinct values for {count} knots"),
                })?;
                let curves = (0..knots.len() - 2).map(|term| Factor::Curve { feature, knots: knots.clone(), term });
                [Factor::Value { feature }].into_iter().chain(curves).map(|factor| vec![factor]).collect()
            }
            Self::Interaction(first, second) => (plain(first, 1).into_iter())
                .flat_map(|left| plain(second, 1).into_iter().map(move |right| vec![left.clone(), right]))
                .collect(),
        })
    }
}

impl Factor {
    /// Its part of a coefficient's key, given the features' names and scales.
    pub fn key(&self, names: &[String], scales: &[Scale]) -> String {
        let name = &names[self.feature()];
        match (self, &scales[self.feature()]) {
            (Self::Level { level, .. }, Scale::Category(levels)) => format!("{name}={}", levels[*level]),
            (Self::Curve { term, .. }, _) => format!("{name}{}", "'".repeat(term + 1)),
            // A predictor may not take the place of the equation's own intercept.
            _ if name == "intercept" => format!("`{name}`"),
            _ => name.clone(),
        }
    }

    pub fn feature(&self) -> usize {
        let (Self::Value { feature } | Self::Level { feature, .. } | Self::Curve { feature, .. }) = self;
        *feature
    }

    #[inline(always)]
    fn multiply(&self, values: &[f64], product: &mut [f64]) {
        let cells = product.iter_mut().zip(values);
        match self {
            Self::Value { .. } => cells.for_each(|(cell, value)| *cell *= value),
            Self::Level { level, .. } => cells.for_each(|(cell, &value)| *cell *= f64::from(value == *level as f64)),
            Self::Curve { knots, term, .. } => {
                cells.for_each(|(cell, &value)| *cell *= spline::basis(value, knots, *term))
            }
        }
    }
}

/// Gives one feature's values with nothing missing. They are made on demand, so that a large table is never copied whole.
pub trait Complete: Fn(usize) -> Vec<f64> + Sync {}
impl<Function: Fn(usize) -> Vec<f64> + Sync> Complete for Function {}

impl Encoded {
    /// Whether it marks a category's first level, which an unpenalised regression leaves out.
    pub fn is_first_level(&self) -> bool {
        matches!(self.factors[..], [Factor::Level { level: 0, .. }])
    }

    fn features(&self) -> impl Iterator<Item = usize> {
        self.factors.iter().map(Factor::feature)
    }

    /// `values` has those of each of its features.
    fn fill(&self, values: &[Vec<f64>], column: &mut [f64]) {
        /// Rows that stay in the cache from the first factor to the scaling.
        const BLOCK: usize = 1024;
        dispatch!(|_| for (block, cells) in column.chunks_mut(BLOCK).enumerate() {
            cells.fill(1.0);
            for (factor, values) in self.factors.iter().zip(values) {
                factor.multiply(&values[block * BLOCK..], cells);
            }
            for cell in cells {
                *cell = (*cell - self.centre) / self.spread;
            }
        })
    }

    /// Numbers get mean zero and standard deviation one. Levels stay 0 and 1.
    fn scaled(mut self, rows: usize, complete: &impl Complete) -> Self {
        if self.factors.iter().all(|factor| matches!(factor, Factor::Level { .. })) {
            return self;
        }
        let mut column = match self.factors[..] {
            [Factor::Value { feature }] => complete(feature),
            _ => {
                let mut column = vec![0.0; rows];
                self.fill(&self.features().map(complete).collect::<Vec<_>>(), &mut column);
                column
            }
        };
        // A constant is its own centre: its computed mean may be a rounding error away.
        if column.iter().all(|&cell| cell == column[0]) {
            self.centre = column.first().copied().unwrap_or(0.0);
            return self;
        }
        self.centre = kernels::sum(&column) / rows as f64;
        column.iter_mut().for_each(|cell| *cell -= self.centre);
        self.spread = (kernels::dot(&column, &column) / rows as f64).sqrt();
        self
    }
}

/// Learns the columns of these terms from the rows that `known` and `complete` give.
pub fn learn(
    terms: &[Term],
    scales: &[Scale],
    rows: usize,
    known: impl Fn(usize) -> Vec<f64>,
    complete: impl Complete,
) -> Result<Vec<Encoded>> {
    let mut columns = Vec::new();
    for (position, term) in terms.iter().enumerate() {
        let column = |factors| Encoded { term: position, factors, centre: 0.0, spread: 1.0 };
        columns.extend(term.products(scales, &known)?.into_iter().map(column));
    }
    let columns: Vec<_> = columns.into_par_iter().map(|column| column.scaled(rows, &complete)).collect();
    if columns.iter().any(|column| !column.spread.is_normal()) {
        let reason = "a predictor's values are too large or too small to scale".to_owned();
        return Err(Error::Unfit { learner: "the encoding", reason });
    }
    Ok(columns)
}

pub fn encode(columns: &[Encoded], rows: usize, complete: impl Complete) -> Matrix {
    let mut matrix = Matrix::zeros(rows, columns.len());
    let mut cells: Vec<_> = columns.iter().zip(matrix.values_mut().chunks_mut(rows.max(1))).collect();
    // The levels of a category, and the curves of a spline, share one copy of its values.
    cells.par_chunk_by_mut(|(first, _), (second, _)| first.features().eq(second.features())).for_each(|alike| {
        let values: Vec<_> = alike[0].0.features().map(&complete).collect();
        alike.iter_mut().for_each(|(column, cells)| column.fill(&values, cells));
    });
    matrix
}
