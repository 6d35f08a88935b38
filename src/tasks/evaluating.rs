//! Holding predictions against outcomes.

use serde::{Deserialize, Serialize};

use super::Rows;
use crate::engine::{Failure, Inputs, Ref, Task};
use crate::stats::{self, Curves, Draws, Metric, Outcome, Predictions, Resampling, Undefined};

/// A reported partition's outcomes, and the replicates that all its models share.
#[derive(Serialize, Deserialize)]
pub struct Observed {
    pub outcome: Outcome,
    pub weight: Vec<f64>,
    pub resampling: Resampling,
}

/// Every metric that applies, with its replicates, and the curves.
#[derive(Serialize, Deserialize)]
pub struct Evaluate {
    pub predictions: Ref<Predictions>,
    pub observed: Ref<Observed>,
}

#[derive(Serialize, Deserialize)]
pub struct Evaluation {
    pub metrics: Vec<(Metric, Draws)>,
    pub curves: Curves,
}

impl Evaluation {
    pub fn draws(&self, metric: Metric) -> Option<&Draws> {
        self.metrics.iter().find(|(own, _)| *own == metric).map(|(_, draws)| draws)
    }
}

impl Task for Evaluate {
    const KIND: &'static str = "evaluate";
    type Output = Evaluation;

    fn run(&self, inputs: &Inputs) -> Result<Evaluation, Failure> {
        let (predictions, observed) = (inputs.get(self.predictions)?, inputs.get(self.observed)?);
        let Observed { outcome, weight, resampling } = &*observed;
        let metrics = stats::metrics_for(outcome, &predictions);
        let draws = stats::draws(&metrics, outcome, &predictions, weight, resampling);
        Ok(Evaluation {
            metrics: metrics.into_iter().zip(draws).collect(),
            curves: stats::curves(outcome, &predictions, weight, resampling),
        })
    }
}

/// Every metric that applies on the rows of a fold or a replicate, with no interval.
#[derive(Serialize, Deserialize)]
pub struct Measure {
    pub predictions: Ref<Predictions>,
    pub rows: Rows,
}

impl Task for Measure {
    const KIND: &'static str = "measure";
    type Output = Vec<(Metric, Result<f64, Undefined>)>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        let (predictions, (_, subjects)) = (inputs.get(self.predictions)?, self.rows.resolve(inputs)?);
        let metrics = stats::metrics_for(&subjects.outcome, &predictions);
        let values = stats::points(&metrics, &subjects.outcome, &predictions, &subjects.weight);
        Ok(metrics.into_iter().zip(values).collect())
    }
}

/// The held-out predictions of folds that cover a partition, in the partition's order.
#[derive(Serialize, Deserialize)]
pub struct Pool {
    pub folds: Vec<(Ref<Predictions>, Rows)>,
}

impl Task for Pool {
    const KIND: &'static str = "pool";
    type Output = Predictions;

    fn run(&self, inputs: &Inputs) -> Result<Predictions, Failure> {
        let mut pooled = Predictions { values: Vec::new(), probabilities: true, flagged: Some(Vec::new()) };
        let mut positions = Vec::new();
        for (predictions, rows) in &self.folds {
            let fold = Predictions::clone(&*inputs.get(*predictions)?);
            positions.extend(rows.positions(inputs)?);
            pooled.values.extend(fold.values);
            pooled.probabilities &= fold.probabilities;
            pooled.flagged = pooled.flagged.zip(fold.flagged).map(|(mut flags, more)| {
                flags.extend(more);
                flags
            });
        }
        let mut order = vec![0; positions.len()];
        (0..).zip(positions).for_each(|(from, position)| order[position as usize] = from);
        Ok(pooled.select(&order))
    }
}
