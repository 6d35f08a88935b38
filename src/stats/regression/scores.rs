//! Score residuals, and score tests for columns that a model lacks.

use super::cox::RiskSets;
use super::likelihood::{Columns, Point};
use super::logistic;
use crate::kernels::{Cholesky, Matrix, add_scaled, dot, gram, sum};

/// An unpenalised model at its fit. Making one costs a Newton step; each test then costs one pass over `x` for each added column.
pub struct Scores<'a> {
    columns: Columns<'a>,
    weight: &'a [f64],
    point: Point,
    factor: Cholesky,
    /// For a Cox model, each column's means over the risk sets.
    means: Option<Matrix>,
}

/// A chi-squared statistic. It has no degree of freedom where the model's columns determine the added ones.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScoreTest {
    pub statistic: f64,
    pub degrees: usize,
}

impl<'a> Scores<'a> {
    /// `linear` is the fit's linear predictor, with any offset.
    pub fn logistic(x: &'a Matrix, cases: &[bool], weight: &'a [f64], linear: &[f64]) -> Self {
        Self::new(x, weight, |columns, zeros| logistic::point(columns, cases, weight, Some(linear), zeros))
    }

    pub fn cox(x: &'a Matrix, time: &[f64], event: &[bool], weight: &'a [f64], linear: &[f64]) -> Self {
        Self::new(x, weight, |columns, zeros| RiskSets::new(time, event, weight).point(columns, Some(linear), zeros))
    }

    fn new(x: &'a Matrix, weight: &'a [f64], at: impl Fn(&Columns, &[f64]) -> Point) -> Self {
        let columns = Columns::new(x, weight);
        let point = at(&columns, &vec![0.0; x.columns() + 1]);
        let information = point.information(&columns);
        let factor = Cholesky::with_floors(&information.matrix, |index| Cholesky::TOLERANCE * information.scale[index]);
        let means = point.risks.as_ref().map(|risks| risks.all_means(&columns));
        Self { columns, weight, point, factor, means }
    }

    /// Each row's weighted part of the gradient: a column for the intercept (zeros for a Cox model), then one for each of `x`.
    /// Times the fit's covariance, they are the rows' influences, from which a sandwich variance is made.
    pub fn residuals(&self) -> Matrix {
        let x = self.columns.x;
        self.residuals_of(&Matrix::from_fn(x.rows(), x.columns() + 1, |row, column| match column {
            0 => f64::from(self.means.is_none()),
            _ => x[(row, column - 1)],
        }))
    }

    /// Rao's test that the added columns have no effect. It takes the weights as counts.
    pub fn test(&self, added: &Matrix) -> ScoreTest {
        self.adjusted_test(added).0
    }

    /// The same for sampling weights, with the variance that the model expects of independent rows. For a Cox model it
    /// is a little too large, as it leaves out the drift of the added columns' means over time.
    pub fn weighted_test(&self, added: &Matrix) -> ScoreTest {
        let adjusted = self.adjusted_test(added).1;
        let score: Vec<f64> =
            (0..adjusted.columns()).map(|column| dot(adjusted.column(column), &self.point.residual)).collect();
        let spread: Vec<f64> = self.point.curvature.iter().zip(self.weight).map(|(own, weight)| own * weight).collect();
        let variance = gram(&adjusted, &vec![0.0; score.len()], &spread);
        chi_squared(&score, &without_intercept(&variance, |index| variance[(index, index)]))
    }

    /// The same with a sandwich variance, for sampling weights and for rows that share a cluster (numbered from zero).
    pub fn robust_test(&self, added: &Matrix, cluster: Option<&[u32]>) -> ScoreTest {
        let mut residuals = self.residuals_of(&self.adjusted_test(added).1);
        if let Some(cluster) = cluster {
            let mut totals =
                Matrix::zeros(cluster.iter().max().map_or(0, |&last| last as usize + 1), residuals.columns());
            for column in 0..residuals.columns() {
                let totals = totals.column_mut(column);
                cluster
                    .iter()
                    .zip(residuals.column(column))
                    .for_each(|(&cluster, value)| totals[cluster as usize] += value);
            }
            residuals = totals;
        }
        let score: Vec<f64> = (0..residuals.columns()).map(|column| sum(residuals.column(column))).collect();
        let variance = gram(&residuals, &vec![0.0; score.len()], &vec![1.0; residuals.rows()]);
        chi_squared(&score, &without_intercept(&variance, |index| variance[(index, index)]))
    }

    /// The test, and what is left of the added columns that count once the model's own are taken out of them.
    fn adjusted_test(&self, added: &Matrix) -> (ScoreTest, Matrix) {
        let centre = Columns::new(added, self.weight).centre;
        let mut adjusted =
            Matrix::from_fn(added.rows(), added.columns(), |row, column| added[(row, column)] - centre[column]);
        let scale: Vec<f64> = (0..added.columns()).map(|column| self.adjust(adjusted.column_mut(column))).collect();
        let columns = Columns { x: &adjusted, centre: vec![0.0; added.columns()], reach: Vec::new() };
        let factor = without_intercept(&self.point.information(&columns).matrix, |index| scale[index - 1]);
        let kept: Vec<usize> = (0..added.columns()).filter(|column| !factor.is_aliased(column + 1)).collect();
        (chi_squared(&columns.products(0, &self.point.residual)[1..], &factor), adjusted.select_columns(&kept))
    }

    /// Subtracts the column's regression on the model's own, and returns its former sum of squares.
    fn adjust(&self, column: &mut [f64]) -> f64 {
        let weighted: Vec<f64> =
            column.iter().zip(&self.point.curvature).map(|(value, weight)| value * weight).collect();
        let (squares, mut products) = (dot(&weighted, column), self.columns.products(0, &weighted));
        if let (Some(risks), Some(means)) = (&self.point.risks, &self.means) {
            let own: Vec<f64> =
                risks.means(column, 0.0).iter().zip(risks.term_weight()).map(|(mean, weight)| mean * weight).collect();
            (0..means.columns()).for_each(|index| products[index + 1] -= dot(means.column(index), &own));
        }
        let slopes = self.factor.solve(&products);
        add_scaled(column, -1.0, &self.columns.x.linear(self.columns.intercept(&slopes), &slopes[1..]));
        squares
    }

    fn residuals_of(&self, x: &Matrix) -> Matrix {
        let mut scores =
            Matrix::from_fn(x.rows(), x.columns(), |row, column| x[(row, column)] * self.point.residual[row]);
        if let Some(risks) = &self.point.risks {
            (0..x.columns()).for_each(|column| risks.correct_scores(x.column(column), scores.column_mut(column)));
        }
        scores
    }
}

fn without_intercept(variance: &Matrix, scale: impl Fn(usize) -> f64) -> Cholesky {
    Cholesky::with_floors(variance, |index| if index == 0 { f64::INFINITY } else { Cholesky::TOLERANCE * scale(index) })
}

fn chi_squared(score: &[f64], variance: &Cholesky) -> ScoreTest {
    let score = [&[0.0], score].concat();
    ScoreTest { statistic: dot(&score, &variance.solve(&score)), degrees: variance.rank() }
}
