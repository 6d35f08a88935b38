//! A learner fitted to prepared rows, with the encoder that new rows must pass through.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::folds::merge_copies;
use super::learners::{self, Model};
use super::{Encoder, Fitted, Preparation, Result, Subjects, Training, View};
use crate::kernels::{Matrix, Seed, select};
use crate::schema::Call;
use crate::stats::{Link, Outcome, Predictions, unit_weight};

/// Prepared rows to learn from.
#[derive(Clone, Copy)]
pub struct Lesson<'a> {
    pub view: View<'a>,
    /// One for each row of the view.
    pub subjects: &'a Subjects,
    pub preparation: &'a Preparation,
    pub seed: Seed,
}

/// Rows to score after a fit.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// Those that were learned from.
    Own,
    Other(View<'a>),
}

#[derive(Serialize, Deserialize)]
pub struct Fit {
    pub encoder: Encoder,
    /// One for each imputation.
    pub models: Vec<Model>,
    /// Whether its scores are probabilities.
    pub probabilities: bool,
    pub time_to_event: bool,
}

impl Lesson<'_> {
    fn encoder(&self, learner: &Call) -> Encoder {
        self.preparation.encoder.dropping_first_levels(learners::traits(learner).drops_first_level)
    }

    fn train<T>(&self, x: &Matrix, table: usize, work: impl FnOnce(&Training) -> T) -> T {
        let Subjects { outcome, person, .. } = self.subjects;
        let weight = &unit_weight(&self.subjects.weight);
        work(&Training { x, outcome, weight, person: person.as_deref(), seed: self.seed.derive("table", table) })
    }

    /// Encodes one table for a learner. To some, the copies of a row in a bootstrap sample are the same as one heavier
    /// row, unless each has its own imputed values. That saves over a third of the rows. The weights are scaled before
    /// they are merged, so that their total, against which a penalty counts, stays the number of copies.
    fn teach<T>(&self, learner: &Call, encoder: &Encoder, table: usize, work: impl FnOnce(&Training) -> T) -> T {
        let matrix = |view: View| self.preparation.matrix(view, table, &encoder.columns);
        if !learners::traits(learner).merges_copies || !self.preparation.imputations.is_empty() {
            return self.train(&matrix(self.view), table, work);
        }
        let (places, weight) = merge_copies(self.view.rows, &unit_weight(&self.subjects.weight));
        let x = &matrix(View { rows: &select(self.view.rows, &places), ..self.view });
        let Subjects { outcome, person, .. } = &self.subjects.select(&places);
        work(&Training { x, outcome, weight: &weight, person: person.as_deref(), seed: self.seed })
    }

    pub fn fit(&self, learner: &Call) -> Result<Fit> {
        let encoder = self.encoder(learner);
        let model = |table| self.teach(learner, &encoder, table, |data| learners::fit(learner, data));
        let models: Vec<_> = (0..self.preparation.tables()).into_par_iter().map(model).collect();
        Ok(Fit {
            models: models.into_iter().collect::<Result<_>>()?,
            encoder,
            probabilities: learners::traits(learner).probabilities,
            time_to_event: matches!(self.subjects.outcome, Outcome::TimeToEvent { .. }),
        })
    }

    /// A fit's scores of the rows that it learned from. Their missing values are filled in without their outcome.
    pub fn own_scores(&self, fit: &Fit) -> Predictions {
        let x = fit.encoder.encode(self.view);
        fit.pooled(|table, model| self.train(&x, table, |data| model.own_scores(data)))
    }

    /// Each candidate's scores of each target, with the bits that it has alone. Candidates share work where they can.
    pub fn fit_and_score(&self, candidates: &[&Call], targets: &[Target]) -> Vec<Result<Vec<Predictions>>> {
        let views: Vec<View> = targets
            .iter()
            .filter_map(|target| if let Target::Other(view) = target { Some(*view) } else { None })
            .collect();
        let kind = |call: &Call| (call.name.clone(), learners::traits(call).drops_first_level);
        let alike = candidates.iter().all(|candidate| kind(candidate) == kind(candidates[0]));
        if !alike || views.len() < targets.len() || self.preparation.tables() > 1 {
            return candidates.iter().map(|candidate| self.fit_and_score_alone(candidate, targets)).collect();
        }
        let encoder = self.encoder(candidates[0]);
        let matrices: Vec<Matrix> = views.into_iter().map(|view| encoder.encode(view)).collect();
        let scores = self.teach(candidates[0], &encoder, 0, |data| {
            learners::fit_and_score(candidates, data, &matrices.iter().collect::<Vec<_>>())
        });
        let predictions = |(scores, candidate): (Result<Vec<Vec<f64>>>, &&Call)| {
            let probabilities = learners::traits(candidate).probabilities;
            Ok(scores?.into_iter().map(|values| Predictions { values, probabilities, flagged: None }).collect())
        };
        scores.into_iter().zip(candidates).map(predictions).collect()
    }

    fn fit_and_score_alone(&self, candidate: &Call, targets: &[Target]) -> Result<Vec<Predictions>> {
        let fit = self.fit(candidate)?;
        let scores = |target: &Target| match target {
            Target::Own => self.own_scores(&fit),
            Target::Other(view) => fit.scores(*view),
        };
        Ok(targets.iter().map(scores).collect())
    }
}

impl Fit {
    pub fn scores(&self, view: View) -> Predictions {
        let x = self.encoder.encode(view);
        self.pooled(|_, model| model.scores(&x))
    }

    /// The mean over imputations. Regressions are averaged on their linear scale, so that the pooled equation gives the result.
    fn pooled(&self, scores: impl Fn(usize, &Model) -> Vec<f64>) -> Predictions {
        let predictions = |values| Predictions { values, probabilities: self.probabilities, flagged: None };
        if let [only] = &self.models[..] {
            return predictions(scores(0, only));
        }
        let link = self.models[0].equation().map(|_| Link::of(self.time_to_event));
        let linear =
            |score: f64| link.map_or(score, |link| link.linear(score.clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON)));
        let mut totals = Vec::new();
        for (table, model) in self.models.iter().enumerate() {
            let scores = scores(table, model);
            totals.resize(scores.len(), 0.0);
            totals.iter_mut().zip(scores).for_each(|(total, score)| *total += linear(score));
        }
        let means = totals.into_iter().map(|total| total / self.models.len() as f64);
        predictions(means.map(|mean| link.map_or(mean, |link| link.risk(mean))).collect())
    }

    /// Whether participants' rows can be read from it.
    pub fn holds_rows(&self) -> bool {
        self.models.iter().any(holds_rows)
    }

    /// Whether one that was read from a file can score without a panic.
    pub fn is_sound(&self) -> bool {
        self.encoder.is_sound()
            && !self.models.is_empty()
            && self.models.iter().all(|model| model.is_sound(self.encoder.columns.len()))
    }
}

/// Every learner is named, so that a new one cannot pass unasked.
fn holds_rows(model: &Model) -> bool {
    match model {
        Model::Svm(_) | Model::Knn(_) => true,
        Model::EasyEnsemble(ensemble) => ensemble.models().any(holds_rows),
        Model::Logistic(_) | Model::Lda(_) | Model::Cox(_) | Model::NaiveBayes(_) | Model::Mlp(_) => false,
        Model::Tree(_) | Model::Forest(_) | Model::Boosting(_) | Model::SymmetricBoosting(_) => false,
    }
}
