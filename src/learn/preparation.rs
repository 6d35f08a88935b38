//! What is learned before any learner runs: imputation, encoding and selection.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::encoding::{self, Encoded, Factor, Term};
use super::imputation::{self, Conditional, Filler, Imputation};
use super::{Frame, Result, Scale, Subjects, selection};
use crate::kernels::{Matrix, Seed};
use crate::schema::Call;

/// Some rows of a frame. A row may come more than once.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub frame: &'a Frame,
    pub rows: &'a [u32],
}

/// Turns any rows into a matrix, each row by itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Encoder {
    /// With only the levels that were learned from.
    pub scales: Vec<Scale>,
    pub filler: Filler,
    pub columns: Vec<Encoded>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Preparation {
    pub encoder: Encoder,
    /// Of the rows that were learned from. Empty unless the imputation is multiple and something is missing.
    pub imputations: Vec<Imputation>,
}

impl View<'_> {
    fn values(&self, scales: &[Scale], feature: usize) -> Vec<f64> {
        self.frame.features[feature].on(&scales[feature], self.rows, f64::NAN)
    }

    fn table(&self, scales: &[Scale]) -> Vec<Vec<f64>> {
        (0..scales.len()).map(|feature| self.values(scales, feature)).collect()
    }
}

impl Preparation {
    /// `subjects` has one entry for each row of the view.
    pub fn learn(
        view: View,
        subjects: &Subjects,
        terms: &[Term],
        impute: &Call,
        select: &[Call],
        seed: Seed,
    ) -> Result<Self> {
        let scales: Vec<Scale> = view.frame.features.iter().map(|feature| feature.scale_of(view.rows)).collect();
        let (filler, imputations) = learn_imputation(view, &scales, subjects, impute, seed);
        let known = |feature| view.values(&scales, feature).into_iter().filter(|value| !value.is_nan()).collect();
        let mut prepared =
            Self { encoder: Encoder { scales: scales.clone(), filler, columns: Vec::new() }, imputations };
        let complete = |feature| prepared.completed(view, 0, feature);
        prepared.encoder.columns = encoding::learn(terms, &scales, view.rows.len(), known, complete)?;
        for step in select {
            let kept = selection::kept_terms(step, &prepared, view, subjects, terms);
            prepared.encoder.columns.retain(|column| kept.contains(&column.term));
        }
        Ok(prepared)
    }

    /// How many completed tables there are to learn from.
    pub fn tables(&self) -> usize {
        self.imputations.len().max(1)
    }

    /// One completed table of the rows that were learned from.
    pub fn matrix(&self, view: View, table: usize, columns: &[Encoded]) -> Matrix {
        encoding::encode(columns, view.rows.len(), |feature| self.completed(view, table, feature))
    }

    pub(super) fn completed(&self, view: View, table: usize, feature: usize) -> Vec<f64> {
        match self.imputations.get(table) {
            Some(imputation) => imputation.complete(feature, view.values(&self.encoder.scales, feature)),
            None => self.encoder.typical(view, feature),
        }
    }
}

fn learn_imputation(
    view: View,
    scales: &[Scale],
    subjects: &Subjects,
    impute: &Call,
    seed: Seed,
) -> (Filler, Vec<Imputation>) {
    if impute.name == "median_mode" {
        let typical = |feature: usize| imputation::typical(&view.frame.features[feature], &scales[feature], view.rows);
        return (Filler::Typical((0..scales.len()).into_par_iter().map(typical).collect()), Vec::new());
    }
    let table = view.table(scales);
    if !table.iter().flatten().any(|value| value.is_nan()) {
        return (Filler::Conditional(Conditional::learn(scales, [table].into_iter())), Vec::new());
    }
    let (count, rounds) = (impute.settings.whole("m"), impute.settings.whole("rounds"));
    let imputations = imputation::impute(scales, &table, &subjects.outcome, count, rounds, seed);
    let completed = |drawn: &Imputation| {
        table.iter().enumerate().map(|(feature, values)| drawn.complete(feature, values.clone())).collect()
    };
    (Filler::Conditional(Conditional::learn(scales, imputations.iter().map(completed))), imputations)
}

impl Encoder {
    /// The encoder for a learner, which may leave out each category's first level.
    pub fn dropping_first_levels(&self, drop: bool) -> Self {
        let mut encoder = self.clone();
        encoder.columns.retain(|column| !(drop && column.is_first_level()));
        encoder
    }

    pub fn encode(&self, view: View) -> Matrix {
        let Filler::Conditional(conditional) = &self.filler else {
            return encoding::encode(&self.columns, view.rows.len(), |feature| self.typical(view, feature));
        };
        let mut table = view.table(&self.scales);
        conditional.fill(&self.scales, &mut table);
        encoding::encode(&self.columns, view.rows.len(), |feature| table[feature].clone())
    }

    fn typical(&self, view: View, feature: usize) -> Vec<f64> {
        let missing = if let Filler::Typical(typical) = &self.filler { typical[feature] } else { f64::NAN };
        view.frame.features[feature].on(&self.scales[feature], view.rows, missing)
    }

    /// Whether one that was read from a file can encode without a panic.
    pub fn is_sound(&self) -> bool {
        let factor = |factor: &Factor| {
            factor.feature() < self.scales.len()
                && !matches!(factor, Factor::Curve { knots, term, .. } if *term >= knots.len().saturating_sub(2))
        };
        self.columns.iter().all(|column| column.factors.iter().all(factor))
            && match &self.filler {
                Filler::Typical(typical) => typical.len() == self.scales.len(),
                Filler::Conditional(conditional) => conditional.suits(&self.scales),
            }
    }
}
