//! A network of rectified linear units, trained with Adam as in scikit-learn, for every epoch.

mod network;
mod training;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::network::{Network, Workspace};
use crate::kernels::{Matrix, aligned_zeros};
use crate::learn::{Demand, Error, Fitted, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings, Value};

const WEIGHT_LIMIT: usize = 10_000_000;
const LAYER_LIMIT: usize = 100;
const UNIT_LIMIT: usize = 4096;

pub struct Mlp {
    layers: Vec<usize>,
    l2: f64,
    rate: f64,
    epochs: usize,
    batch: usize,
}

impl Learner for Mlp {
    type Model = Perceptron;

    const DECLARATION: Declaration = Declaration {
        name: "mlp",
        summary: "a neural network of rectified linear units, trained with Adam",
        settings: &[
            Setting::new(
                "layers",
                Kind::List(&Kind::Whole(1, UNIT_LIMIT as u32)),
                Fallback::Numbers(&[100.0]),
                "the sizes of the hidden layers",
            ),
            Setting::new("l2", Kind::Within(0.0, 1e6), Fallback::Number(1e-4), "the penalty on squared weights"),
            Setting::new("rate", Kind::Above(0.0, 1.0), Fallback::Number(1e-3), "the learning rate"),
            Setting::new(
                "epochs",
                Kind::Whole(1, 100_000),
                Fallback::Number(200.0),
                "the number of passes over the rows",
            ),
            Setting::new("batch", Kind::Whole(1, 65_536), Fallback::Number(200.0), "the number of rows in each step"),
        ],
    };

    fn new(settings: &Settings) -> Self {
        Self {
            layers: settings.list("layers").iter().filter_map(Value::number).map(|size| size as usize).collect(),
            l2: settings.number("l2"),
            rate: settings.number("rate"),
            epochs: settings.whole("epochs"),
            batch: settings.whole("batch"),
        }
    }

    fn traits(&self) -> Traits {
        Traits { memorises: true, ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        let weights = Network::new(columns as usize, &self.layers).size() as f64;
        let units = self.layers.iter().sum::<usize>() as f64;
        Demand {
            nanoseconds: rows * self.epochs as f64 * (15.0 + weights / 45.0),
            working_bytes: 4.0 * rows * columns + 80.0 * weights + 8.0 * units * rows.min(self.batch as f64),
            model_bytes: 4.0 * weights,
        }
    }

    fn fit(&self, data: &Training) -> Result<Perceptron> {
        let unfit = |reason: &str| Error::Unfit { learner: "mlp", reason: reason.to_owned() };
        if self.layers.is_empty() {
            return Err(unfit("it has no hidden layer; write `layers = [32]`, or use `logistic`"));
        }
        Error::check_limit("mlp", "hidden layers", LAYER_LIMIT, self.layers.len())?;
        let network = Network::new(data.x.columns(), &self.layers);
        Error::check_limit("mlp", "weights", WEIGHT_LIMIT, network.size())?;
        let parameters = training::train(self, &network, data, training::start(&network, data.seed));
        let model = Perceptron {
            layers: self.layers.clone(),
            weights: network.places().map(|place| parameters[place.index]).collect(),
        };
        if model.is_sound(data.x.columns()) {
            Ok(model)
        } else {
            Err(unfit("its weights overflowed; give a smaller `rate`"))
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Perceptron {
    /// The sizes of the hidden layers.
    layers: Vec<usize>,
    /// Layer by layer: each input's weights, then the biases.
    weights: Vec<f32>,
}

impl Fitted for Perceptron {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        const BLOCK: usize = 256;
        let network = Network::new(x.columns(), &self.layers);
        let mut parameters = aligned_zeros(network.size());
        network.places().zip(&self.weights).for_each(|(place, &weight)| parameters[place.index] = weight);
        let mut scores = vec![0.0; x.rows()];
        let score = |space: &mut Workspace, (block, scores): (usize, &mut [f64])| {
            x.write_rows(
                block * BLOCK,
                1.0,
                network.input_stride(),
                &mut space.inputs()[..scores.len() * network.input_stride()],
            );
            network.forward(&parameters, space, scores);
        };
        scores
            .par_chunks_mut(BLOCK)
            .enumerate()
            .with_min_len(16)
            .for_each_init(|| Workspace::new(&network, BLOCK), score);
        scores
    }

    fn is_sound(&self, columns: usize) -> bool {
        (1..=LAYER_LIMIT).contains(&self.layers.len())
            && self.layers.iter().all(|size| (1..=UNIT_LIMIT).contains(size))
            && Network::new(columns, &self.layers).places().take(self.weights.len() + 1).count() == self.weights.len()
            && self.weights.iter().all(|weight| weight.is_finite())
    }
}
