//! Storage for vectors.

use aligned_vec::{AVec, ConstAlign, avec};

/// Single-precision numbers that start on a cache line, so that no vector of them straddles two.
pub type Aligned = AVec<f32, ConstAlign<64>>;

pub fn aligned_zeros(length: usize) -> Aligned {
    avec![[64] | 0.0; length]
}
