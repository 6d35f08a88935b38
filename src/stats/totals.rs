//! Weighted sums over rows, on the sample and on a batch of replicates.

use super::Resampling;
use super::lanes::{Lanes, WIDTH};
use super::resampling::Batch;
use crate::kernels::{F64, Wide, dispatch};

/// The weighted sums of each row's terms. A row of zero weight adds nothing, even a NaN.
pub fn total<const K: usize>(weight: &[f64], terms: impl Fn(usize) -> [f64; K]) -> [f64; K] {
    let mut sums = [0.0; K];
    for (row, &weight) in weight.iter().enumerate() {
        // A replicate's zeros fall at random, so masking them is faster than a branch.
        let mask = u64::from(weight > 0.0).wrapping_neg();
        add(&mut sums, 1.0, terms(row).map(|term| f64::from_bits((weight * term).to_bits() & mask)));
    }
    sums
}

/// The rows that count.
pub fn positive(weight: &[f64]) -> impl DoubleEndedIterator<Item = usize> + Clone {
    (0..weight.len()).filter(|&row| weight[row] > 0.0)
}

/// The weights, with the positive ones scaled to mean one so that their unit changes nothing.
pub fn unit_weight(weight: &[f64]) -> Vec<f64> {
    let mean = total(weight, |_| [1.0])[0] / positive(weight).count() as f64;
    weight.iter().map(|&weight| if weight > 0.0 { weight / mean } else { 0.0 }).collect()
}

#[inline(always)]
pub fn add<const K: usize>(sums: &mut [f64; K], weight: f64, terms: [f64; K]) {
    for term in 0..K {
        sums[term] += weight * terms[term];
    }
}

pub struct Totals<'a, const K: usize, F> {
    weight: &'a [f64],
    terms: F,
    /// Each cluster's sums, where clusters are few. Otherwise the terms are cheaper to recompute than to store.
    by_cluster: Option<Vec<[f64; K]>>,
}

impl<'a, const K: usize, F: Fn(usize) -> [f64; K]> Totals<'a, K, F> {
    pub fn new(weight: &'a [f64], resampling: &Resampling, terms: F) -> Self {
        let by_cluster = (resampling.clusters() * 2 <= weight.len()).then(|| {
            let mut sums = vec![[0.0; K]; resampling.clusters()];
            positive(weight).for_each(|row| add(&mut sums[resampling.cluster[row] as usize], weight[row], terms(row)));
            sums
        });
        Self { weight, terms, by_cluster }
    }

    /// The sums in each replicate. `cluster` holds the cluster of each of these rows.
    pub fn of(&self, batch: &Batch, cluster: &[u32]) -> [[f64; K]; WIDTH] {
        let sums = dispatch!(|simd| {
            let mut sums = [F64::splat(simd, 0.0); K];
            if let Some(by_cluster) = &self.by_cluster {
                for (cluster, terms) in by_cluster.iter().enumerate() {
                    add_lanes(simd, &mut sums, batch.factors(cluster as u32), terms);
                }
            } else {
                for (row, (&weight, &cluster)) in self.weight.iter().zip(cluster).enumerate() {
                    if weight > 0.0 {
                        add_lanes(simd, &mut sums, batch.factors(cluster) * weight, &(self.terms)(row));
                    }
                }
            }
            sums.map(F64::array)
        });
        std::array::from_fn(|lane| sums.map(|sum| sum[lane]))
    }
}

#[inline(always)]
fn add_lanes<S: Wide, const K: usize>(simd: S, sums: &mut [F64<S>; K], weight: Lanes<WIDTH>, terms: &[f64; K]) {
    let weight = F64::load(simd, &weight.0);
    for term in 0..K {
        sums[term] = weight.mul_add(F64::splat(simd, terms[term]), sums[term]);
    }
}
