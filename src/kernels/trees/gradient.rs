//! The logistic loss's gradient and hessian, as two integers in one word, and the gain of a split.

use crate::kernels::dispatch;

/// A gradient in the high half and a hessian in the low half. One wrapping add sums both.
pub type Pair = u64;

#[inline(always)]
fn halves(pair: Pair) -> (i32, i32) {
    ((pair >> 32) as i32, pair as i32)
}

/// Sets each row's probability minus its outcome, and returns the weighted sum of their sizes.
/// `sign` is -1 for a case and 1 otherwise.
pub fn residuals(margin: &[f32], sign: &[f32], weight: &[f32], residual: &mut [f32]) -> f64 {
    dispatch!(|_| {
        for ((residual, &margin), &sign) in residual.iter_mut().zip(margin).zip(sign) {
            *residual = sign / (1.0 + exp(-sign * margin));
        }
        let mut sums = [0.0_f32; 32];
        for (residuals, weights) in residual.chunks(sums.len()).zip(weight.chunks(sums.len())) {
            for ((sum, residual), weight) in sums.iter_mut().zip(residuals).zip(weights) {
                *sum += residual.abs() * weight;
            }
        }
        sums.iter().map(|&sum| f64::from(sum)).sum()
    })
}

#[inline(always)]
fn exp(x: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-60.0, 60.0);
    let shifted = x.mul_add(std::f32::consts::LOG2_E, ROUNDER);
    let r = (shifted - ROUNDER).mul_add(-std::f32::consts::LN_2, x);
    let series = [120.0_f32, 24.0, 6.0, 2.0, 1.0, 1.0].iter().fold(1.0 / 720.0_f32, |sum, n| sum.mul_add(r, 1.0 / n));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// How many integer steps make one unit of gradient or hessian.
#[derive(Clone, Copy)]
pub struct Scale(f64);

impl Scale {
    /// The largest power of two at which no sum overflows, given the total from `residuals`. It is
    /// chosen afresh for each tree, so the small gradients of a rare outcome keep their precision.
    pub fn fitting(total: f64) -> Self {
        let most = 1.75 * f64::from(1 << 30) / total.max(1e-20);
        Self(f64::from_bits(most.to_bits() >> 52 << 52))
    }

    /// Weights and rounds the residuals. Rounding once before the weight makes an integer weight
    /// give exactly the sum of repeated rows.
    pub fn quantise(self, residual: &[f32], weight: &[f32], pairs: &mut [Pair]) {
        // Adding this leaves the nearest integer in the low bits.
        const ROUNDER: f64 = (3_u64 << 51) as f64;
        let fine = self.0.max(8192.0);
        let (rest, fine) = (self.0 / fine, fine as f32);
        dispatch!(|_| {
            for ((pair, &residual), &weight) in pairs.iter_mut().zip(residual).zip(weight) {
                let weight = f64::from(weight) * rest;
                let steps = |value: f32| f64::from((value * fine).round_ties_even()).mul_add(weight, ROUNDER);
                let hessian = residual.abs() * (1.0 - residual.abs());
                *pair = steps(residual).to_bits() << 32 | steps(hessian).to_bits() & 0xFFFF_FFFF;
            }
        });
    }
}

/// Keeps a random share of the rows, and zeroes the others. Rows with the same number in `unit` go together.
pub fn sample(unit: &[u32], key: u32, share: f64, pairs: &mut [Pair]) {
    let limit = (share * 2.0_f64 * f64::from(1_u32 << 31)) as u32;
    dispatch!(|_| {
        for (pair, &unit) in pairs.iter_mut().zip(unit) {
            *pair = if hash(key, unit) < limit { *pair } else { 0 };
        }
    });
}

/// A random word for each key and index.
#[inline(always)]
pub fn hash(key: u32, index: u32) -> u32 {
    let hash = index.wrapping_mul(0x9E37_79B9).wrapping_add(key);
    let hash = (hash ^ hash >> 16).wrapping_mul(0x85EB_CA6B);
    let hash = (hash ^ hash >> 13).wrapping_mul(0xC2B2_AE35);
    hash ^ hash >> 16
}

/// The penalised second-order loss, on pairs of one scale.
#[derive(Clone, Copy)]
pub struct Loss {
    step: f32,
    l2: f32,
    least_hessian: i32,
}

impl Loss {
    pub fn new(scale: Scale, l2: f64, min_weight: f64) -> Self {
        let least_hessian = ((min_weight * scale.0).ceil() as i32).max(1);
        Self { step: scale.0.recip() as f32, l2: l2.max(1e-9) as f32, least_hessian }
    }

    /// The Newton step of a leaf with this sum.
    pub fn leaf(self, sum: Pair) -> f32 {
        let (gradient, curvature) = self.terms(sum);
        -gradient / curvature
    }

    /// Twice the fall in loss that the Newton step brings.
    #[inline(always)]
    pub fn score(self, sum: Pair) -> f32 {
        let (gradient, curvature) = self.terms(sum);
        gradient * gradient / curvature
    }

    /// Whether a node with this sum could be split into two that are heavy enough.
    pub fn can_split(self, sum: Pair) -> bool {
        halves(sum).1 / 2 >= self.least_hessian
    }

    /// Adds to each gain that of splitting `total` into the matching left sum and the rest. A split
    /// with too light a side adds nothing.
    #[inline(always)]
    pub fn add_gains(self, lefts: &[Pair], total: Pair, gains: &mut [f32]) {
        let unsplit = self.score(total);
        for (gain, &left) in gains.iter_mut().zip(lefts) {
            let right = total.wrapping_sub(left);
            let ((a, b), (c, d)) = (self.terms(left), self.terms(right));
            let split = (a * a * d + c * c * b) / (b * d);
            *gain += if halves(left).1.min(halves(right).1) >= self.least_hessian { split - unsplit } else { 0.0 };
        }
    }

    #[inline(always)]
    fn terms(self, sum: Pair) -> (f32, f32) {
        let (gradient, hessian) = halves(sum);
        (gradient as f32 * self.step, (hessian as f32).mul_add(self.step, self.l2))
    }
}
