//! Preparing rows, fitting a learner to them, and scoring rows with the fit.

use serde::{Deserialize, Serialize};

use super::Sample;
use crate::engine::{Failure, Inputs, Ref, Task};
use crate::kernels::{Seed, every_row};
use crate::learn::{Encoder, Fit, Frame, Lesson, Preparation, Regression, Target, Term, View};
use crate::schema::Call;
use crate::stats::Predictions;

/// Imputation, encoding and selection, which every learner on these rows shares.
#[derive(Serialize, Deserialize)]
pub struct Prepare {
    pub sample: Sample,
    pub terms: Vec<Term>,
    pub impute: Call,
    pub select: Vec<Call>,
    pub seed: Seed,
}

impl Task for Prepare {
    const KIND: &'static str = "prepare";
    type Output = Preparation;

    fn run(&self, inputs: &Inputs) -> Result<Preparation, Failure> {
        let sample = self.sample.resolve(inputs)?;
        Ok(Preparation::learn(sample.view(), &sample.subjects, &self.terms, &self.impute, &self.select, self.seed)?)
    }
}

/// Prepared rows to learn from.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Prepared {
    pub sample: Sample,
    pub preparation: Ref<Preparation>,
    pub seed: u64,
}

impl Prepared {
    pub fn with<T>(&self, inputs: &Inputs, work: impl FnOnce(&Lesson) -> Result<T, Failure>) -> Result<T, Failure> {
        let (sample, preparation) = (self.sample.resolve(inputs)?, inputs.get(self.preparation)?);
        work(&Lesson {
            view: sample.view(),
            subjects: &sample.subjects,
            preparation: &preparation,
            seed: Seed(self.seed),
        })
    }
}

/// A fit that is kept.
#[derive(Serialize, Deserialize)]
pub struct FitModel {
    pub rows: Prepared,
    pub learner: Ref<Call>,
}

impl Task for FitModel {
    const KIND: &'static str = "fit";
    type Output = Fit;

    fn run(&self, inputs: &Inputs) -> Result<Fit, Failure> {
        self.rows.with(inputs, |lesson| Ok(lesson.fit(&*inputs.get(self.learner)?)?))
    }
}

/// The fit of a fold or a replicate, of which only the scores are kept. Siblings differ only in their learner.
#[derive(Serialize, Deserialize)]
pub struct Holdout {
    pub rows: Prepared,
    pub learner: Ref<Call>,
    /// `None` stands for the rows that were learned from.
    pub targets: Vec<Option<Sample>>,
}

impl Holdout {
    fn run_for(&self, inputs: &Inputs, learners: &[&Call]) -> Result<Vec<Result<Vec<Predictions>, Failure>>, Failure> {
        let resolve = |target: &Option<Sample>| target.as_ref().map(|sample| sample.predictors(inputs)).transpose();
        let samples: Vec<_> = self.targets.iter().map(resolve).collect::<Result<_, _>>()?;
        let targets: Vec<Target> = samples
            .iter()
            .map(|sample| sample.as_ref().map_or(Target::Own, |(frame, rows)| Target::Other(View { frame, rows })))
            .collect();
        let scores = self.rows.with(inputs, |lesson| Ok(lesson.fit_and_score(learners, &targets)))?;
        Ok(scores.into_iter().map(|scores| scores?.into_iter().map(finite).collect()).collect())
    }
}

impl Task for Holdout {
    const KIND: &'static str = "holdout";
    type Output = Vec<Predictions>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        self.run_for(inputs, &[&*inputs.get(self.learner)?])?.remove(0)
    }

    fn run_siblings(siblings: &[(Self, Inputs)]) -> Vec<Result<Self::Output, Failure>> {
        let together = || {
            let learners: Vec<_> =
                siblings.iter().map(|(task, inputs)| inputs.get(task.learner)).collect::<Result<_, _>>()?;
            let (first, inputs) = &siblings[0];
            first.run_for(inputs, &learners.iter().map(|learner| &**learner).collect::<Vec<_>>())
        };
        together().unwrap_or_else(|failure| vec![Err(failure); siblings.len()])
    }
}

/// A kept fit's scores of other rows: any at all, since nothing is learned from them here.
#[derive(Serialize, Deserialize)]
pub struct Score {
    pub fit: Ref<Fit>,
    pub rows: Unseen,
}

#[derive(Serialize, Deserialize)]
pub enum Unseen {
    Development(Sample),
    Any(Ref<Frame>),
}

impl Task for Score {
    const KIND: &'static str = "score";
    type Output = Vec<Predictions>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        let fit = inputs.get(self.fit)?;
        let scores = match &self.rows {
            Unseen::Development(sample) => {
                let (frame, rows) = &sample.predictors(inputs)?;
                fit.scores(View { frame, rows })
            }
            Unseen::Any(frame) => {
                let frame = inputs.get(*frame)?;
                fit.scores(View { frame: &frame, rows: &every_row(frame.rows) })
            }
        };
        Ok(vec![finite(scores)?])
    }
}

/// A kept fit's scores of the rows that it learned from.
#[derive(Serialize, Deserialize)]
pub struct ScoreOwn {
    pub fit: Ref<Fit>,
    pub rows: Prepared,
}

impl Task for ScoreOwn {
    const KIND: &'static str = "score own rows";
    type Output = Vec<Predictions>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        self.rows.with(inputs, |lesson| Ok(vec![finite(lesson.own_scores(&*inputs.get(self.fit)?))?]))
    }
}

/// A score that is no number would sort somewhere, and give an AUC that looks right.
fn finite(scores: Predictions) -> Result<Predictions, Failure> {
    if scores.values.iter().all(|value| value.is_finite()) {
        return Ok(scores);
    }
    Err(Failure::new("the model gives scores that are not finite numbers: a predictor may hold extreme values"))
}

/// What the results say of a fit, so that they need not load a large one.
#[derive(Serialize, Deserialize)]
pub struct Summarise {
    pub fit: Ref<Fit>,
    pub rows: Prepared,
}

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub encoder: Encoder,
    pub regression: Option<Regression>,
    pub holds_rows: bool,
}

impl Task for Summarise {
    const KIND: &'static str = "summarise";
    type Output = Summary;

    fn run(&self, inputs: &Inputs) -> Result<Summary, Failure> {
        let fit = inputs.get(self.fit)?;
        self.rows.with(inputs, |lesson| {
            Ok(Summary {
                encoder: fit.encoder.clone(),
                regression: Regression::of(&fit, lesson),
                holds_rows: fit.holds_rows(),
            })
        })
    }
}
