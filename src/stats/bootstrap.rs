//! Drawing clusters for a batch of replicates.
//!
//! Every model, curve and subgroup of a partition wants the same draws, which cost as much as a metric. They are too
//! large to store, so the process keeps some in memory.

use std::sync::{Arc, LazyLock};

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rand::RngExt;

use super::lanes::WIDTH;
use crate::kernels::Seed;

/// Enough for 1,000 replicates of 130,000 independent rows. Draws that do not fit are made again.
const KEPT_BYTES: u64 = 128 << 20;

/// So many clusters, from which there are so many draws.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pool {
    pub size: usize,
    pub draws: usize,
}

/// How often each replicate drew each cluster. One is drawn 256 times with a chance below 1e-500.
pub type Times = Arc<[[u8; WIDTH]]>;

type Key = (u64, Vec<Pool>, usize);

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, Times> for Bytes {
    fn weight(&self, key: &Key, times: &Times) -> u64 {
        (size_of_val(key) + size_of_val(&key.1[..]) + size_of_val(&times[..])) as u64
    }
}

/// The draws of the `WIDTH` replicates from `first` on.
pub fn times(seed: Seed, pools: &[Pool], first: usize) -> Times {
    static KEPT: LazyLock<Cache<Key, Times, Bytes>> = LazyLock::new(|| Cache::with_weighter(128, KEPT_BYTES, Bytes));
    let Ok(times) = KEPT.get_or_insert_with(&(seed.0, pools.to_vec(), first), || {
        // Counting one replicate at a time keeps the random writes in the processor's cache.
        let lanes: [_; WIDTH] = std::array::from_fn(|lane| count(seed.derive("replicate", first + lane), pools));
        let times = (0..lanes[0].len()).map(|cluster| std::array::from_fn(|lane| lanes[lane][cluster]));
        Ok::<_, std::convert::Infallible>(times.collect())
    });
    times
}

fn count(seed: Seed, pools: &[Pool]) -> Vec<u8> {
    let mut counts = vec![0; pools.iter().map(|pool| pool.size).sum()];
    let (mut random, mut buffer, mut start) = (seed.random(), [0_u32; 1024], 0);
    for &Pool { size, draws } in pools {
        let pool = &mut counts[start..][..size];
        for done in (0..draws).step_by(buffer.len()) {
            let numbers = &mut buffer[..(draws - done).min(1024)];
            random.fill(numbers);
            numbers.iter().for_each(|&number| pool[((u64::from(number) * size as u64) >> 32) as usize] += 1);
        }
        start += size;
    }
    counts
}
