//! The summaries of one group's variables.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::{Failure, Inputs, Ref, Task};
use crate::learn::{Feature, Frame, Scale};
use crate::stats::describe;
use crate::tasks::Development;

#[derive(Serialize, Deserialize)]
pub struct Describe {
    pub frame: Source,
    pub features: Vec<usize>,
    pub weight: Option<Ref<Vec<f64>>>,
}

/// A partition is described from the frame that its models use, so that it is not copied and hashed again.
#[derive(Serialize, Deserialize)]
pub enum Source {
    Development(Ref<Development<Frame>>),
    Any(Ref<Frame>),
}

#[derive(Serialize, Deserialize)]
pub struct Description {
    pub missing: usize,
    /// Each level that occurs, with its rows. A number has none.
    pub levels: Vec<(String, usize)>,
    /// Without weights, and then with them where there are any.
    pub summaries: Vec<Summary>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    pub missing: Option<f64>,
    /// Of each level, among the known values.
    pub shares: Vec<f64>,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub quartiles: Option<[f64; 3]>,
}

impl Task for Describe {
    const KIND: &'static str = "describe";
    type Output = Vec<Description>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        let weight = self.weight.map(|weight| inputs.get(weight)).transpose()?;
        let of = |frame: &Frame| {
            let equal = vec![1.0; frame.rows];
            let weights: Vec<&[f64]> = [&equal].into_iter().chain(weight.as_deref()).map(Vec::as_slice).collect();
            self.features.par_iter().map(|&feature| description(&frame.features[feature], &weights)).collect()
        };
        Ok(match self.frame {
            Source::Development(frame) => of(&*inputs.get(frame)?),
            Source::Any(frame) => of(&*inputs.get(frame)?),
        })
    }
}

fn description(feature: &Feature, weights: &[&[f64]]) -> Description {
    let names = match &feature.scale {
        Scale::Number => Vec::new(),
        Scale::Logical => vec!["false".to_owned(), "true".to_owned()],
        Scale::Category(names) => names.clone(),
    };
    let (missing, counts) = totals(feature, weights[0]);
    Description {
        missing: missing as usize,
        levels: names.into_iter().zip(counts).map(|(name, count)| (name, count as usize)).collect(),
        summaries: weights.iter().map(|weight| summary(feature, weight)).collect(),
    }
}

/// The weight of the missing values, and that of each level. All the known values of a number count as one level.
fn totals(feature: &Feature, weight: &[f64]) -> (f64, Vec<f64>) {
    let levels = feature.scale.levels();
    let (mut missing, mut known) = (0.0, vec![0.0; levels.unwrap_or(1)]);
    for (&value, weight) in feature.values.iter().zip(weight) {
        *if value.is_nan() { &mut missing } else { &mut known[levels.map_or(0, |_| value as usize)] } += weight;
    }
    (missing, known)
}

fn summary(feature: &Feature, weight: &[f64]) -> Summary {
    let (missing, levels) = totals(feature, weight);
    let known: f64 = levels.iter().sum();
    let missing = (missing + known > 0.0).then(|| missing / (missing + known));
    if feature.scale != Scale::Number {
        return Summary { missing, shares: levels.iter().map(|level| level / known).collect(), ..Summary::default() };
    }
    Summary {
        missing,
        shares: Vec::new(),
        mean: describe::mean(&feature.values, weight),
        sd: describe::standard_deviation(&feature.values, weight),
        quartiles: describe::quantiles(&feature.values, weight, [0.25, 0.5, 0.75]),
    }
}
