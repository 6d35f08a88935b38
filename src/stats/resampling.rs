//! Replicate weights. They depend only on the seed, the replicate and the design, so all models share them.

use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::estimate::UNBOUNDED;
use super::lanes::{Lanes, WIDTH};
use super::{Draws, Undefined, select};
use crate::kernels::Seed;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Resampling {
    /// Each row's cluster. Clusters are numbered from zero, stratum by stratum.
    pub cluster: Vec<u32>,
    /// The number of clusters in each stratum, those with no row included. One means a certainty stratum.
    pub strata: Vec<u32>,
    /// Otherwise it is the ordinary bootstrap of clusters, which ignores the strata.
    pub rao_wu: bool,
    /// Zero gives estimates alone.
    pub replicates: usize,
    pub seed: Seed,
}

impl Resampling {
    /// The ordinary bootstrap of independent rows.
    pub fn of_rows(rows: usize, replicates: usize, seed: Seed) -> Self {
        Self { cluster: (0..rows as u32).collect(), strata: vec![rows as u32], rao_wu: false, replicates, seed }
    }

    /// These rows as a domain of the same design, with the same draws.
    pub fn select(&self, rows: &[u32]) -> Self {
        Self { cluster: select(&self.cluster, rows), strata: self.strata.clone(), ..*self }
    }

    pub fn clusters(&self) -> usize {
        self.strata.iter().map(|&count| count as usize).sum()
    }

    /// Clusters less strata under Rao–Wu. The ordinary bootstrap has normal intervals.
    pub fn degrees_of_freedom(&self) -> Option<f64> {
        self.rao_wu.then(|| self.strata.iter().map(|&count| f64::from(count.saturating_sub(1))).sum())
    }

    /// Any statistics of the row weights, on the sample and on each replicate.
    /// `statistics` always gives the same number of values, with NaN for an undefined one.
    pub fn draws(&self, weight: &[f64], statistics: impl Fn(&[f64]) -> Vec<f64> + Sync) -> Vec<Draws> {
        let defined = |value: f64| if value.is_finite() { Ok(value) } else { Err(Undefined::NotFinite) };
        self.collect(statistics(weight).into_iter().map(defined), &self.each(weight, statistics))
    }

    /// Calls `work` with each replicate's row weights.
    pub(super) fn each<T: Send>(&self, weight: &[f64], work: impl Fn(&[f64]) -> T + Sync) -> Vec<T> {
        self.batches(|batch| (0..batch.replicates).map(|lane| work(&batch.weights(lane, weight))).collect())
    }

    /// Calls `work` on each batch in parallel, and joins what it gives for each replicate.
    pub(super) fn batches<T: Send>(&self, work: impl Fn(&Batch) -> Vec<T> + Sync) -> Vec<T> {
        let firsts = (0..self.replicates).into_par_iter().step_by(WIDTH);
        firsts.map_init(|| Batch::new(self), |batch, first| work(batch.draw(first))).flatten_iter().collect()
    }

    /// Turns a list of values for each replicate into the draws of each statistic.
    pub(super) fn collect(
        &self,
        estimates: impl IntoIterator<Item = Result<f64, Undefined>>,
        replicates: &[Vec<f64>],
    ) -> Vec<Draws> {
        let degrees_of_freedom = self.degrees_of_freedom();
        let draws = |(index, estimate)| {
            let replicates = replicates.iter().map(|values| values[index]).collect();
            Draws { estimate, replicates, range: UNBOUNDED, degrees_of_freedom }
        };
        (0_usize..).zip(estimates).map(draws).collect()
    }

    /// The size of each pool of clusters that is drawn from, and the number of draws.
    fn pools(&self) -> Vec<(usize, usize)> {
        if self.rao_wu {
            self.strata
                .iter()
                .map(|&count| (count as usize, count.saturating_sub(1).max(count.min(1)) as usize))
                .collect()
        } else {
            vec![(self.clusters(), self.clusters())]
        }
    }
}

/// Up to `WIDTH` consecutive replicates.
pub(super) struct Batch<'a> {
    pub resampling: &'a Resampling,
    pub replicates: usize,
    clusters: Vec<Drawn>,
}

#[derive(Clone, Copy)]
struct Drawn {
    /// A cluster is drawn 256 times with a chance below 1e-500.
    times: [u8; WIDTH],
    scale: f64,
}

impl<'a> Batch<'a> {
    fn new(resampling: &'a Resampling) -> Self {
        let undrawn =
            |(size, draws)| std::iter::repeat_n(Drawn { times: [0; WIDTH], scale: size as f64 / draws as f64 }, size);
        Self { resampling, replicates: 0, clusters: resampling.pools().into_iter().flat_map(undrawn).collect() }
    }

    fn draw(&mut self, first: usize) -> &Self {
        self.replicates = WIDTH.min(self.resampling.replicates - first);
        let (pools, count) = (self.resampling.pools(), self.clusters.len());
        // Counting in a compact list for each replicate keeps the random writes in the cache.
        let mut times = vec![0_u8; count * WIDTH];
        let mut buffer = [0_u32; 1024];
        for lane in 0..self.replicates {
            let mut random = self.resampling.seed.derive("replicate", first + lane).random();
            let mut start = lane * count;
            for &(size, draws) in &pools {
                let pool = &mut times[start..][..size];
                for done in (0..draws).step_by(buffer.len()) {
                    let numbers = &mut buffer[..(draws - done).min(1024)];
                    random.fill(numbers);
                    numbers.iter().for_each(|&number| pool[((u64::from(number) * size as u64) >> 32) as usize] += 1);
                }
                start += size;
            }
        }
        let lanes: [&[u8]; WIDTH] = std::array::from_fn(|lane| &times[lane * count..][..count]);
        for (cluster, drawn) in self.clusters.iter_mut().enumerate() {
            drawn.times = std::array::from_fn(|lane| lanes[lane][cluster]);
        }
        self
    }

    /// What each replicate multiplies this cluster's weights by.
    #[inline(always)]
    pub fn factors(&self, cluster: u32) -> Lanes<WIDTH> {
        let drawn = &self.clusters[cluster as usize];
        let mut factors = Lanes::ZERO;
        for lane in 0..WIDTH {
            factors.0[lane] = f64::from(drawn.times[lane]);
        }
        factors * drawn.scale
    }

    /// One replicate's row weights.
    pub fn weights(&self, lane: usize, weight: &[f64]) -> Vec<f64> {
        let drawn = self.resampling.cluster.iter().map(|&cluster| &self.clusters[cluster as usize]);
        drawn.zip(weight).map(|(drawn, weight)| f64::from(drawn.times[lane]) * drawn.scale * weight).collect()
    }
}
