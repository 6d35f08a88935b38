//! Cox's partial likelihood, with Efron's rule for ties and weights as in R's `survival`.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::likelihood::{Columns, Point, columns_per_thread};
use super::newton::Problem;
use super::{Equation, Options};
use crate::kernels::{Matrix, add_scaled, dot, exp_slice, extremes, gram, ln, ln_slice, select, sum};

/// The greatest linear predictor whose exponential is taken.
const HIGHEST: f64 = 300.0;

pub fn cox(x: &Matrix, time: &[f64], event: &[bool], weight: &[f64], options: &Options) -> Equation {
    let (columns, sets) = (Columns::new(x, weight), RiskSets::new(time, event, weight));
    let at = |parameters: &[f64]| sets.point(&columns, options.offset, parameters);
    let problem = Problem { columns: &columns, at: &at, total: sum(&sets.term_weight), options: *options };
    Equation { intercept: 0.0, ..problem.maximise(0.0) }
}

/// For each time at which a row has `ended` by any cause, in rising order, the log of the step that the cumulative
/// hazard of the `event` takes for a linear predictor of zero. Efron's rule takes all the tied rows out by degrees:
/// were those of other causes left at risk, coarse times would make each hazard too low.
pub fn log_hazards(time: &[f64], ended: &[bool], event: &[bool], weight: &[f64], linear: &[f64]) -> Vec<f64> {
    let sets = RiskSets::new(time, ended, weight);
    // As high as the exponential allows, so that no risk set of a diverging fit sums to zero.
    let lift = HIGHEST - extremes(linear, weight).1;
    let risks = Risks::new(&sets, &linear.iter().map(|value| value + lift).collect::<Vec<_>>());
    let step = |tie: &Tie| {
        let events = tie.places.clone().filter(|&place| event[sets.order[place] as usize]);
        let mean = events.map(|place| sets.weight[place]).sum::<f64>() / tie.places.len() as f64;
        let inverse: f64 = tie.terms().map(|term| risks.total[term].recip()).sum();
        if mean > 0.0 { ln(mean * inverse) + lift - risks.shift } else { f64::NEG_INFINITY }
    };
    sets.ties.iter().rev().map(step).collect()
}

/// The rows with a weight, latest first, so that each risk set is the start of the list. Each event
/// gives one term of the likelihood.
pub struct RiskSets {
    order: Vec<u32>,
    /// In that order.
    weight: Vec<f64>,
    ties: Vec<Tie>,
    /// The mean weight of the events at the term's time.
    term_weight: Vec<f64>,
}

/// The events at one time.
struct Tie {
    places: Range<usize>,
    first_term: usize,
}

impl Tie {
    fn terms(&self) -> Range<usize> {
        self.first_term..self.first_term + self.places.len()
    }

    /// How much of each tied event is still at risk in this term.
    fn remaining(&self, term: usize) -> f64 {
        if term == self.first_term { 1.0 } else { 1.0 - (term - self.first_term) as f64 / self.places.len() as f64 }
    }
}

impl RiskSets {
    pub fn new(time: &[f64], event: &[bool], weight: &[f64]) -> Arc<Self> {
        // Adding zero makes one time of -0 and 0.
        let keyed =
            (0..time.len()).filter(|&row| weight[row] > 0.0).map(|row| (time[row] + 0.0, event[row], row as u32));
        let mut rows: Vec<_> = keyed.collect();
        rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        let order: Vec<u32> = rows.iter().map(|row| row.2).collect();
        let weight = select(weight, &order);
        let (mut ties, mut term_weight, mut start) = (Vec::new(), Vec::new(), 0);
        for run in rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let places = start..start + run.len();
            start = places.end;
            if run[0].1 {
                let mean = weight[places.clone()].iter().sum::<f64>() / run.len() as f64;
                ties.push(Tie { places, first_term: term_weight.len() });
                term_weight.resize(term_weight.len() + run.len(), mean);
            }
        }
        Arc::new(Self { order, weight, ties, term_weight })
    }

    /// For each term, the sum over its risk set of the value at each place.
    fn totals(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let (mut totals, mut later, mut done) = (Vec::with_capacity(self.term_weight.len()), 0.0, 0);
        for tie in &self.ties {
            later += (done..tie.places.start).map(&value).sum::<f64>();
            let tied: f64 = tie.places.clone().map(&value).sum();
            totals.extend(tie.terms().map(|term| later + tie.remaining(term) * tied));
            (later, done) = (later + tied, tie.places.end);
        }
        totals
    }

    pub fn point(self: &Arc<Self>, columns: &Columns, offset: Option<&[f64]>, parameters: &[f64]) -> Point {
        let mut linear = columns.x.linear(columns.intercept(parameters), &parameters[1..]);
        if let Some(offset) = offset {
            add_scaled(&mut linear, 1.0, offset);
        }
        let risks = Risks::new(self, &linear);
        let curvature = risks.expected(|_| 1.0);
        let mut residual: Vec<f64> = curvature.iter().map(|expected| -expected).collect();
        let mut logs = risks.total.clone();
        ln_slice(&mut logs);
        let mut log_likelihood = -dot(&logs, &self.term_weight);
        for place in self.ties.iter().flat_map(|tie| tie.places.clone()) {
            let row = self.order[place] as usize;
            residual[row] += self.weight[place];
            log_likelihood += self.weight[place] * (linear[row] - risks.shift);
        }
        if risks.total.iter().any(|&total| total < 1e-250) {
            log_likelihood = f64::NEG_INFINITY;
        }
        Point { log_likelihood, gradient: columns.products(0, &residual), residual, curvature, risks: Some(risks) }
    }
}

/// The risk sets under one linear predictor.
pub struct Risks {
    sets: Arc<RiskSets>,
    rows: usize,
    /// What was taken from the linear predictor to keep its exponential in range.
    shift: f64,
    /// The weighted relative risk at each place.
    risk: Vec<f64>,
    /// Each term's sum of them.
    total: Vec<f64>,
}

impl Risks {
    fn new(sets: &Arc<RiskSets>, linear: &[f64]) -> Self {
        let mut risk = select(linear, &sets.order);
        let greatest = risk.iter().copied().fold(f64::MIN, f64::max);
        let shift = greatest - greatest.clamp(0.0, HIGHEST);
        risk.iter_mut().for_each(|value| *value -= shift);
        exp_slice(&mut risk);
        risk.iter_mut().zip(&sets.weight).for_each(|(risk, weight)| *risk *= weight);
        Self { sets: sets.clone(), rows: linear.len(), shift, total: sets.totals(|place| risk[place]), risk }
    }

    /// For each row, its weighted expected events, with those of each term multiplied by a factor.
    fn expected(&self, factor: impl Fn(usize) -> f64) -> Vec<f64> {
        let sets = &self.sets;
        let mut expected = vec![0.0; self.rows];
        let mut fill = |places: Range<usize>, hazard: f64| {
            places.for_each(|place| expected[sets.order[place] as usize] = self.risk[place] * hazard)
        };
        let (mut earlier, mut done) = (0.0, sets.order.len());
        for tie in sets.ties.iter().rev() {
            fill(tie.places.end..done, earlier);
            let mut tied = earlier;
            for term in tie.terms() {
                let hazard = factor(term) * sets.term_weight[term] / self.total[term];
                earlier += hazard;
                tied += hazard * tie.remaining(term);
            }
            fill(tie.places.clone(), tied);
            done = tie.places.start;
        }
        fill(0..done, earlier);
        expected
    }

    /// For each term, the mean of the centred column over its risk set.
    pub fn means(&self, column: &[f64], centre: f64) -> Vec<f64> {
        let mut means = self.sets.totals(|place| self.risk[place] * (column[self.sets.order[place] as usize] - centre));
        means.iter_mut().zip(&self.total).for_each(|(mean, total)| *mean /= total);
        means
    }

    /// `means` for each column.
    pub fn all_means(&self, columns: &Columns) -> Matrix {
        let mut means = Matrix::zeros(self.total.len(), columns.x.columns());
        let chunks = means.values_mut().par_chunks_mut(self.total.len().max(1)).enumerate();
        chunks.with_min_len(columns_per_thread(columns.x)).for_each(|(column, means)| {
            means.copy_from_slice(&self.means(columns.x.column(column), columns.centre[column]));
        });
        means
    }

    pub fn term_weight(&self) -> &[f64] {
        &self.sets.term_weight
    }

    /// Turns sums of squares about the centres into those within risk sets, where an intercept has none.
    pub fn subtract_means(&self, columns: &Columns, matrix: &mut Matrix) {
        let between = gram(&self.all_means(columns), &vec![0.0; columns.centre.len()], self.term_weight());
        add_scaled(matrix.values_mut(), -1.0, between.values());
        for index in 0..matrix.rows() {
            (matrix[(0, index)], matrix[(index, 0)]) = (0.0, 0.0);
        }
    }

    /// Turns the products of a column and the residuals into its score residuals.
    pub fn correct_scores(&self, column: &[f64], scores: &mut [f64]) {
        let (sets, means) = (&self.sets, self.means(column, 0.0));
        add_scaled(scores, 1.0, &self.expected(|term| means[term]));
        for tie in &sets.ties {
            let mean = means[tie.terms()].iter().sum::<f64>() / tie.places.len() as f64;
            tie.places.clone().for_each(|place| scores[sets.order[place] as usize] -= sets.weight[place] * mean);
        }
    }
}
