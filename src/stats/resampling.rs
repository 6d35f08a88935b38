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
    /// How often each replicate drew each cluster. One is drawn 256 times with a chance below 1e-500.
    times: Vec<[u8; WIDTH]>,
    /// The same, replicate after replicate. Counting here keeps the random writes in the cache.
    counts: Vec<u8>,
    /// Each cluster's pool over its draws. It is empty where one value serves all, as that saves a random read.
    scales: Vec<f64>,
    scale: f64,
}

impl<'a> Batch<'a> {
    fn new(resampling: &'a Resampling) -> Self {
        let (pools, count) = (resampling.pools(), resampling.clusters());
        let scale = |&(size, draws): &(usize, usize)| size as f64 / draws as f64;
        let (scales, scale) = match &pools[..] {
            [only] => (Vec::new(), scale(only)),
            _ => (pools.iter().flat_map(|pool| std::iter::repeat_n(scale(pool), pool.0)).collect(), 1.0),
        };
        Self {
            resampling,
            replicates: 0,
            times: vec![[0; WIDTH]; count],
            counts: vec![0; count * WIDTH],
            scales,
            scale,
        }
    }

    fn draw(&mut self, first: usize) -> &Self {
        self.replicates = WIDTH.min(self.resampling.replicates - first);
        let (pools, count) = (self.resampling.pools(), self.times.len());
        let mut buffer = [0_u32; 1024];
        for lane in 0..self.replicates {
            let mut random = self.resampling.seed.derive("replicate", first + lane).random();
            let mut start = lane * count;
            for &(size, draws) in &pools {
                let pool = &mut self.counts[start..][..size];
                pool.fill(0);
                for done in (0..draws).step_by(buffer.len()) {
                    let numbers = &mut buffer[..(draws - done).min(1024)];
                    random.fill(numbers);
                    numbers.iter().for_each(|&number| pool[((u64::from(number) * size as u64) >> 32) as usize] += 1);
                }
                start += size;
            }
        }
        let lanes: [&[u8]; WIDTH] = std::array::from_fn(|lane| &self.counts[lane * count..][..count]);
        for (cluster, times) in self.times.iter_mut().enumerate() {
            *times = std::array::from_fn(|lane| lanes[lane][cluster]);
        }
        self
    }

    /// What each replicate multiplies this cluster's weights by.
    #[inline(always)]
    pub fn factors(&self, cluster: u32) -> Lanes<WIDTH> {
        self.scaled(cluster, self.times(cluster))
    }

    #[inline(always)]
    pub fn times(&self, cluster: u32) -> [u8; WIDTH] {
        self.times[cluster as usize]
    }

    /// The cluster's factors, from its `times`.
    #[inline(always)]
    pub fn scaled(&self, cluster: u32, times: [u8; WIDTH]) -> Lanes<WIDTH> {
        let mut factors = Lanes::ZERO;
        for (factor, times) in factors.0.iter_mut().zip(times) {
            *factor = f64::from(times);
        }
        factors * self.scale(cluster)
    }

    /// One replicate's row weights.
    pub fn weights(&self, lane: usize, weight: &[f64]) -> Vec<f64> {
        let factor = |cluster: u32| f64::from(self.times[cluster as usize][lane]) * self.scale(cluster);
        self.resampling.cluster.iter().zip(weight).map(|(&cluster, weight)| factor(cluster) * weight).collect()
    }

    #[inline(always)]
    fn scale(&self, cluster: u32) -> f64 {
        self.scales.get(cluster as usize).copied().unwrap_or(self.scale)
    }
}
