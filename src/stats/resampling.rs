//! Replicate weights. They depend only on the seed, the replicate and the design, so all models share them.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bootstrap::{Pool, Times, times};
use super::estimate::UNBOUNDED;
use super::lanes::{Lanes, WIDTH};
use super::{Draws, Undefined};
use crate::kernels::{Seed, every_row, select};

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
        Self { cluster: every_row(rows), strata: vec![rows as u32], rao_wu: false, replicates, seed }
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
        let pools = self.pools();
        let scale = |pool: &Pool| pool.size as f64 / pool.draws as f64;
        let (scales, scale) = match &pools[..] {
            [only] => (Vec::new(), scale(only)),
            _ => (pools.iter().flat_map(|pool| std::iter::repeat_n(scale(pool), pool.size)).collect(), 1.0),
        };
        let batch = |first: usize| Batch {
            resampling: self,
            replicates: WIDTH.min(self.replicates - first),
            times: times(self.seed, &pools, first),
            scales: &scales,
            scale,
        };
        (0..self.replicates).into_par_iter().step_by(WIDTH).flat_map_iter(|first| work(&batch(first))).collect()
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

    fn pools(&self) -> Vec<Pool> {
        if !self.rao_wu {
            return vec![Pool { size: self.clusters(), draws: self.clusters() }];
        }
        let pool = |size: usize| Pool { size, draws: size.saturating_sub(1).max(size.min(1)) };
        self.strata.iter().map(|&count| pool(count as usize)).collect()
    }
}

/// Up to `WIDTH` consecutive replicates.
pub(super) struct Batch<'a> {
    pub resampling: &'a Resampling,
    pub replicates: usize,
    times: Times,
    /// Each cluster's pool over its draws. It is empty where one value serves all, as that saves a random read.
    scales: &'a [f64],
    scale: f64,
}

impl Batch<'_> {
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
