//! Choices as tasks, so that the graph's shape never depends on a result.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Scored;
use crate::engine::{Failure, Inputs, Ref, Task};
use crate::schema::Call;
use crate::stats::{self, Metric, Predictions};

/// A candidate's mean over the folds in which the metric is defined. Those are the same for every candidate.
#[derive(Serialize, Deserialize)]
pub struct TuningScore {
    pub folds: Vec<Scored>,
    pub metric: Metric,
}

impl Task for TuningScore {
    const KIND: &'static str = "tuning score";
    type Output = f64;

    fn run(&self, inputs: &Inputs) -> Result<f64, Failure> {
        let mut values = Vec::new();
        for fold in &self.folds {
            let (scores, subjects) = fold.resolve(inputs)?;
            values.extend(stats::point(self.metric, &subjects.outcome, &scores, &subjects.weight));
        }
        if values.is_empty() {
            return Err(Failure::new(format!(
                "`{}` is undefined in every tuning fold: use fewer folds",
                self.metric.name()
            )));
        }
        Ok(values.iter().sum::<f64>() / values.len() as f64)
    }
}

/// The position of the best score. Ties go to the first.
#[derive(Serialize, Deserialize)]
pub struct Winner {
    pub scores: Vec<Ref<f64>>,
    pub metric: Metric,
}

impl Task for Winner {
    const KIND: &'static str = "winner";
    type Output = usize;

    fn run(&self, inputs: &Inputs) -> Result<usize, Failure> {
        let sign = if self.metric == Metric::Brier { -1.0 } else { 1.0 };
        let mut best = (0, f64::NEG_INFINITY);
        for (position, &score) in self.scores.iter().enumerate() {
            let score = sign * *inputs.get(score)?;
            if score > best.1 {
                best = (position, score);
            }
        }
        Ok(best.0)
    }
}

/// One of several things. Which one is known only once `winner` has run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Chosen<T> {
    pub winner: Option<Ref<usize>>,
    pub options: Vec<T>,
}

impl<T> Chosen<T> {
    pub fn only(option: T) -> Self {
        Self { winner: None, options: vec![option] }
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Chosen<U> {
        Chosen { winner: self.winner, options: self.options.iter().map(change).collect() }
    }

    pub fn get(&self, inputs: &Inputs) -> Result<&T, Failure> {
        Ok(&self.options[self.winner.map_or(Ok(0), |winner| inputs.get(winner).map(|position| *position))?])
    }
}

/// Gives the chosen value itself, so that later keys do not depend on the options that lost.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Pick<T>(pub Chosen<Ref<T>>);

pub trait Pickable: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    const KIND: &'static str;
}

impl Pickable for Call {
    const KIND: &'static str = "pick settings";
}

impl Pickable for f64 {
    const KIND: &'static str = "pick score";
}

impl Pickable for Predictions {
    const KIND: &'static str = "pick predictions";
}

impl<T: Pickable> Task for Pick<T> {
    const KIND: &'static str = T::KIND;
    type Output = T;

    fn run(&self, inputs: &Inputs) -> Result<T, Failure> {
        Ok(T::clone(&*inputs.get(*self.0.get(inputs)?)?))
    }
}
