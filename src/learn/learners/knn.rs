//! The share of cases among a row's nearest neighbours, found by smartcore.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smartcore::algorithm::neighbour::linear_search::LinearKNNSearch;
use smartcore::metrics::distance::Distance;

use crate::kernels::Matrix;
use crate::learn::{Demand, Error, Fitted, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings};

/// Each prediction looks at every row.
const ROW_LIMIT: usize = 250_000;

pub struct Knn {
    neighbours: usize,
}

impl Learner for Knn {
    type Model = Neighbours;

    const DECLARATION: Declaration = Declaration {
        name: "knn",
        summary: "the share of cases among the nearest neighbours",
        settings: &[Setting::new(
            "neighbours",
            Kind::Whole(1, 10_000),
            Fallback::Number(5.0),
            "the number of neighbours",
        )],
    };

    fn new(settings: &Settings) -> Self {
        Self { neighbours: settings.whole("neighbours") }
    }

    fn traits(&self) -> Traits {
        Traits { uses_weights: false, memorises: true, ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        // The time is that of scoring a quarter as many rows.
        Demand { model_bytes: 8.0 * rows * columns, ..Demand::time(rows * rows * columns / 10.0) }
    }

    fn fit(&self, data: &Training) -> Result<Neighbours> {
        Error::check_limit("knn", "rows", ROW_LIMIT, data.x.rows())?;
        if data.x.rows() < self.neighbours {
            return Err(Error::TooFewRows { learner: "knn", needed: self.neighbours, rows: data.x.rows() });
        }
        Ok(Neighbours {
            count: self.neighbours,
            rows: data.x.transposed().values().to_vec(),
            cases: data.cases().to_vec(),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Neighbours {
    count: usize,
    /// Row by row.
    rows: Vec<f64>,
    cases: Vec<bool>,
}

/// The squared Euclidean distance, kept finite because the search skips what is not.
#[derive(Clone)]
struct Squared;

impl Distance<&[f64]> for Squared {
    fn distance(&self, a: &&[f64], b: &&[f64]) -> f64 {
        a.iter().zip(*b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().min(f64::MAX)
    }
}

impl Fitted for Neighbours {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        let (targets, width) = (x.transposed(), x.columns());
        let rows = (0..self.cases.len()).map(|row| &self.rows[row * width..][..width]).collect();
        let search = LinearKNNSearch::new(rows, Squared).expect("a linear search takes any rows");
        // smartcore breaks ties by row order. Here every row as near as the last neighbour has a vote.
        let score = |row| {
            let target = targets.column(row);
            let mut near =
                search.find(&target, self.cases.len().min(self.count + 1)).expect("there are that many rows");
            near.sort_by(|a, b| a.1.total_cmp(&b.1));
            let radius = (near[self.count - 1].1 * (1.0 + 1e-12)).max(f64::MIN_POSITIVE);
            match near.get(self.count) {
                Some(next) if next.1 <= radius => {
                    near = search.find_radius(&target, radius).expect("the radius is positive")
                }
                _ => near.truncate(self.count),
            }
            near.iter().filter(|neighbour| self.cases[neighbour.0]).count() as f64 / near.len() as f64
        };
        (0..x.rows()).into_par_iter().map(score).collect()
    }

    fn is_sound(&self, columns: usize) -> bool {
        (1..=self.cases.len()).contains(&self.count) && self.rows.len() == self.cases.len() * columns
    }
}
