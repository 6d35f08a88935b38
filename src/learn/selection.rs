//! Choosing among a scenario's terms, from the rows that are learned from and no others.

use rayon::prelude::*;

use super::{Encoded, Preparation, Subjects, Term, View};
use crate::kernels::Matrix;
use crate::schema::Call;
use crate::stats::regression::{self, Options, Scores};
use crate::stats::{Outcome, distribution};

/// The terms that one step of `select` keeps, among those that the encoder still has.
pub fn kept_terms(step: &Call, prepared: &Preparation, view: View, subjects: &Subjects, terms: &[Term]) -> Vec<usize> {
    let columns: Vec<Encoded> = prepared.encoder.dropping_first_levels(true).columns;
    let mut candidates: Vec<usize> = columns.iter().map(|column| column.term).collect();
    candidates.dedup();
    if step.name == "missing_below" {
        let is_missing = |term: usize, row: u32| {
            terms[term].features().iter().any(|&feature| view.frame.features[feature].values[row as usize].is_nan())
        };
        let share =
            |term| view.rows.iter().filter(|&&row| is_missing(term, row)).count() as f64 / view.rows.len() as f64;
        candidates.retain(|&term| share(term) < step.settings.number("share"));
        return candidates;
    }
    let tables = (0..prepared.tables()).map(|table| prepared.matrix(view, table, &columns)).collect();
    let tests = Tests { tables, columns, outcome: &subjects.outcome, weight: subjects.unit_weight() };
    let limit = step.settings.number("p");
    if step.name == "univariable" {
        return tests.of(&candidates, &[]).into_iter().filter(|test| test.p < limit).map(|test| test.term).collect();
    }
    let mut kept = Vec::new();
    // The statistic parts p-values that have both underflowed.
    let strongest = |tests: Vec<Test>| {
        tests
            .into_iter()
            .min_by(|left, right| left.p.total_cmp(&right.p).then(right.statistic.total_cmp(&left.statistic)))
    };
    while let Some(test) = strongest(tests.of(&candidates, &kept)).filter(|test| test.p < limit) {
        kept.push(test.term);
        candidates.retain(|&term| term != test.term);
    }
    kept
}

struct Tests<'a> {
    /// One for each imputation.
    tables: Vec<Matrix>,
    columns: Vec<Encoded>,
    outcome: &'a Outcome,
    weight: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Test {
    term: usize,
    statistic: f64,
    p: f64,
}

impl Tests<'_> {
    /// The score test of adding each candidate to a regression on the kept terms. Over imputations, it is the median one.
    fn of(&self, candidates: &[usize], kept: &[usize]) -> Vec<Test> {
        let by_table: Vec<Vec<Test>> = self.tables.iter().map(|table| self.in_table(table, candidates, kept)).collect();
        let median = |candidate: usize| {
            let mut tests: Vec<Test> = by_table.iter().map(|tests| tests[candidate]).collect();
            tests.sort_by(|left, right| left.p.total_cmp(&right.p));
            tests[tests.len() / 2]
        };
        (0..candidates.len()).map(median).collect()
    }

    fn in_table(&self, table: &Matrix, candidates: &[usize], kept: &[usize]) -> Vec<Test> {
        let of_terms = |terms: &[usize]| {
            table.select_columns(
                &(0..self.columns.len())
                    .filter(|&column| terms.contains(&self.columns[column].term))
                    .collect::<Vec<_>>(),
            )
        };
        let (x, weight, options) = (of_terms(kept), &self.weight, Options::default());
        let events: Vec<bool> = (0..x.rows()).map(|row| self.outcome.is_event(row)).collect();
        let scores = match self.outcome {
            Outcome::Binary(_) => Scores::logistic(
                &x,
                &events,
                weight,
                &regression::logistic(&x, &events, weight, &options).linear_predictor(&x),
            ),
            Outcome::TimeToEvent { time, .. } => Scores::cox(
                &x,
                time,
                &events,
                weight,
                &regression::cox(&x, time, &events, weight, &options).linear_predictor(&x),
            ),
        };
        // Sampling weights are no counts, so they need the sandwich variance.
        let is_weighted = weight.iter().any(|&own| own != weight[0]);
        let test = |&term: &usize| {
            let added = of_terms(&[term]);
            let test = if is_weighted { scores.robust_test(&added, None) } else { scores.test(&added) };
            let p = if test.degrees == 0 {
                1.0
            } else {
                distribution::chi_squared_tail(test.statistic, test.degrees as f64)
            };
            Test { term, statistic: test.statistic, p }
        };
        candidates.par_iter().map(test).collect()
    }
}
