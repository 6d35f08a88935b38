//! The mean probability of members that each learn from all of the rarer class and as many of the other.

mod sampler;

use std::cell::Cell;

use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};

use self::sampler::Sampler;
use super::Model;
use crate::kernels::{Matrix, Seed, add_scaled};
use crate::learn::{Demand, Error, Fitted, Learner, Result, Sigmoid, Training, Traits};
use crate::schema::{Call, Declaration, Fallback, Kind, Setting, Settings};

/// A candidate's scores on each target.
type Scores = Result<Vec<Vec<f64>>>;

pub struct EasyEnsemble {
    model: Call,
    members: usize,
}

impl Learner for EasyEnsemble {
    type Model = Ensemble;

    const DECLARATION: Declaration = Declaration {
        name: "easy_ensemble",
        summary: "an ensemble of fits to all cases and as many sampled non-cases",
        settings: &[
            Setting::new("model", Kind::Learner, Fallback::Required, "each member's learner"),
            Setting::new("members", Kind::Whole(1, 10_000), Fallback::Number(10.0), "the number of members"),
        ],
    };

    fn new(settings: &Settings) -> Self {
        Self { model: settings.call("model").clone(), members: settings.whole("members") }
    }

    fn traits(&self) -> Traits {
        let member = super::traits(&self.model);
        Traits { probabilities: true, time_to_event: false, rebalances: true, merges_copies: false, ..member }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        // A sample has a third of the rows where one in six is a case.
        let (member, members) = (super::demand(&self.model, rows / 3.0, columns), self.members as f64);
        Demand {
            nanoseconds: members * member.nanoseconds,
            working_bytes: members.min(rayon::current_num_threads() as f64)
                * (member.working_bytes + 3.0 * rows * columns),
            model_bytes: members * member.model_bytes,
        }
    }

    fn sharing(&self) -> String {
        format!("{} {}", self.model.name, super::sharing(&self.model))
    }

    fn fit(&self, data: &Training) -> Result<Ensemble> {
        self.check()?;
        let sampler = Sampler::new(data, data.seed);
        let fit = |data: &Training| {
            let model = super::fit(&self.model, data)?;
            let sigmoid =
                needs_sigmoid(&self.model).then(|| Sigmoid::fit(&model.scores(data.x), data.cases(), data.weight));
            Ok(Member { model, sigmoid: sigmoid.transpose()? })
        };
        let members: Vec<_> =
            (0..self.members).into_par_iter().map(|member| sampler.with_sample(member, |_, data| fit(data))).collect();
        Ok(Ensemble { seed: data.seed, members: members.into_iter().collect::<Result<_>>()? })
    }

    /// Siblings share their members' samples, and a smaller ensemble is the start of a larger one.
    fn fit_and_score(siblings: &[Self], data: &Training, targets: &[&Matrix]) -> Vec<Scores> {
        let sampler = Sampler::new(data, data.seed);
        let zeros = || targets.iter().map(|target| vec![0.0; target.rows()]).collect();
        let mut totals: Vec<Scores> = siblings.iter().map(|sibling| sibling.check().map(|()| zeros())).collect();
        let most = siblings.iter().map(|sibling| sibling.members).max().unwrap_or(0);
        let score = |member: usize| {
            let wanted = siblings.iter().filter(|sibling| member < sibling.members && sibling.check().is_ok());
            sampler.with_sample(member, |_, data| score_member(wanted.map(|sibling| &sibling.model), data, targets))
        };
        in_waves(most, score, |member, scored| {
            for (sibling, total) in siblings.iter().zip(&mut totals).filter(|(sibling, _)| member < sibling.members) {
                match (&mut *total, scored.iter().find(|(call, _)| **call == sibling.model)) {
                    (Ok(total), Some((_, Ok(scores)))) => {
                        total.iter_mut().zip(scores).for_each(|(total, scores)| add_scaled(total, 1.0, scores))
                    }
                    (Ok(_), Some((_, Err(error)))) => *total = Err(error.clone()),
                    _ => {}
                }
            }
        });
        let means = |(sibling, total): (&Self, Scores)| {
            Ok(total?.into_iter().map(|total| divided(total, sibling.members)).collect())
        };
        siblings.iter().zip(totals).map(means).collect()
    }
}

impl EasyEnsemble {
    fn check(&self) -> Result<()> {
        let name = Self::DECLARATION.name;
        let reason = "its members cannot be ensembles themselves; give more `members` instead";
        if self.model.name == name { Err(Error::Unfit { learner: name, reason: reason.to_owned() }) } else { Ok(()) }
    }
}

fn needs_sigmoid(model: &Call) -> bool {
    !super::traits(model).probabilities
}

fn calibrated(mut scores: Vec<f64>, sigmoid: Option<&Sigmoid>) -> Vec<f64> {
    if let Some(sigmoid) = sigmoid {
        sigmoid.apply(&mut scores);
    }
    scores
}

fn divided(mut totals: Vec<f64>, members: usize) -> Vec<f64> {
    totals.iter_mut().for_each(|total| *total /= members as f64);
    totals
}

/// Computes a few members at a time and hands them over in order, so that memory does not grow with their number.
fn in_waves<T: Send>(members: usize, compute: impl Fn(usize) -> T + Sync, mut take: impl FnMut(usize, T)) {
    let wave = 8 * rayon::current_num_threads();
    for first in (0..members).step_by(wave) {
        let results: Vec<T> = (first..members.min(first + wave)).into_par_iter().map(&compute).collect();
        (first..).zip(results).for_each(|(member, result)| take(member, result));
    }
}

/// The probabilities that each distinct learner gives after a fit to one sample.
fn score_member<'a>(
    models: impl Iterator<Item = &'a Call>,
    data: &Training,
    targets: &[&Matrix],
) -> Vec<(&'a Call, Scores)> {
    let mut distinct: Vec<&Call> = Vec::new();
    models.for_each(|model| distinct.extend((!distinct.contains(&model)).then_some(model)));
    let score = |calls: &[&Call]| {
        if !needs_sigmoid(calls[0]) {
            return super::fit_and_score(calls, data, targets);
        }
        let calibrate = |scores: Scores| {
            let mut scores = scores?.into_iter();
            let sigmoid = Sigmoid::fit(&scores.next().unwrap_or_default(), data.cases(), data.weight)?;
            Ok(scores.map(|scores| calibrated(scores, Some(&sigmoid))).collect())
        };
        super::fit_and_score(calls, data, &[&[data.x], targets].concat()).into_iter().map(calibrate).collect()
    };
    distinct.iter().copied().zip(distinct.chunk_by(|a, b| a.name == b.name).flat_map(score)).collect()
}

#[derive(Serialize, Deserialize)]
pub struct Ensemble {
    /// The members' samples follow from it.
    seed: Seed,
    members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
struct Member {
    #[serde(deserialize_with = "unnested")]
    model: Model,
    sigmoid: Option<Sigmoid>,
}

/// A damaged file could nest ensembles until the stack overflows, before any check could see it.
fn unnested<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Model, D::Error> {
    thread_local!(static IN_MEMBER: Cell<bool> = const { Cell::new(false) });
    if IN_MEMBER.replace(true) {
        return Err(serde::de::Error::custom("an ensemble inside an ensemble"));
    }
    let model = Model::deserialize(deserializer);
    IN_MEMBER.set(false);
    model
}

impl Member {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        calibrated(self.model.scores(x), self.sigmoid.as_ref())
    }
}

impl Ensemble {
    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.members.iter().map(|member| &member.model)
    }

    fn mean(&self, rows: usize, scores: impl Fn(usize) -> Vec<f64> + Sync) -> Vec<f64> {
        let mut totals = vec![0.0; rows];
        in_waves(self.members.len(), scores, |_, scores| add_scaled(&mut totals, 1.0, &scores));
        divided(totals, self.members.len())
    }
}

impl Fitted for Ensemble {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        self.mean(x.rows(), |member| self.members[member].scores(x))
    }

    fn own_scores(&self, data: &Training) -> Vec<f64> {
        let sampler = Sampler::new(data, self.seed);
        self.mean(data.x.rows(), |index| {
            let Member { model, sigmoid } = &self.members[index];
            let scores = sampler.with_sample(index, |rows, sample| {
                super::guard::with_unseen(model, data.x, rows, model.own_scores(sample))
            });
            calibrated(scores, sigmoid.as_ref())
        })
    }

    fn member_scores(&self, x: &Matrix) -> Option<Vec<Vec<f64>>> {
        Some(self.members.par_iter().map(|member| member.scores(x)).collect())
    }

    fn is_sound(&self, columns: usize) -> bool {
        let is_sound = |Member { model, sigmoid }: &Member| {
            !matches!(model, Model::EasyEnsemble(_))
                && model.is_sound(columns)
                && sigmoid.is_some() == matches!(model, Model::Svm(_))
                && sigmoid.is_none_or(|sigmoid| (sigmoid.intercept + sigmoid.slope).is_finite())
        };
        !self.members.is_empty() && self.members.iter().all(is_sound)
    }
}
