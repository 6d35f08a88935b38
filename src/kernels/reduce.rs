//! Sums in a fixed order, and other passes over slices.

use super::{F64, dispatch};

pub fn sum(values: &[f64]) -> f64 {
    let (pairs, rest) = (values.as_chunks::<8>().0.as_chunks::<2>().0, values.as_chunks::<16>().1);
    dispatch!(|simd| {
        let [mut even, mut odd] = [F64::splat(simd, 0.0); 2];
        for [first, second] in pairs {
            even = even + F64::load(simd, first);
            odd = odd + F64::load(simd, second);
        }
        rest.iter().fold((even + odd).sum(), |total, value| total + value)
    })
}

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    assert_eq!(left.len(), right.len());
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<32>(), right.as_chunks::<32>());
    dispatch!(|simd| {
        let [mut a, mut b, mut c, mut d] = [F64::splat(simd, 0.0); 4];
        for (left, right) in left.iter().zip(right) {
            let (left, right) = (left.as_chunks().0, right.as_chunks().0);
            a = F64::load(simd, &left[0]).mul_add(F64::load(simd, &right[0]), a);
            b = F64::load(simd, &left[1]).mul_add(F64::load(simd, &right[1]), b);
            c = F64::load(simd, &left[2]).mul_add(F64::load(simd, &right[2]), c);
            d = F64::load(simd, &left[3]).mul_add(F64::load(simd, &right[3]), d);
        }
        let mut total = ((a + b) + (c + d)).sum();
        for (left, right) in left_rest.iter().zip(right_rest) {
            total = left.mul_add(*right, total);
        }
        total
    })
}

/// Adds `factor` times each value to its total.
pub fn add_scaled(totals: &mut [f64], factor: f64, values: &[f64]) {
    assert_eq!(totals.len(), values.len());
    let ((totals, totals_rest), (values, values_rest)) = (totals.as_chunks_mut(), values.as_chunks());
    dispatch!(|simd| {
        let factors = F64::splat(simd, factor);
        for (total, value) in totals.iter_mut().zip(values) {
            *total = F64::load(simd, value).mul_add(factors, F64::load(simd, total)).array();
        }
        for (total, value) in totals_rest.iter_mut().zip(values_rest) {
            *total = value.mul_add(factor, *total);
        }
    })
}

/// The least and the greatest of the values with a weight above zero.
pub fn extremes(values: &[f64], weight: &[f64]) -> (f64, f64) {
    // As integers in the same order, since the compiler vectorises a minimum only for those.
    let ordered = |bits: i64| bits ^ ((bits >> 63) as u64 >> 1) as i64;
    let (least, greatest) = dispatch!(|_| {
        let (mut least, mut greatest) = (i64::MAX, i64::MIN);
        for (value, &weight) in values.iter().zip(weight) {
            let value = ordered(value.to_bits() as i64);
            least = least.min(if weight > 0.0 { value } else { i64::MAX });
            greatest = greatest.max(if weight > 0.0 { value } else { i64::MIN });
        }
        (least, greatest)
    });
    let number = |value| f64::from_bits(ordered(value) as u64);
    if least > greatest { (0.0, 0.0) } else { (number(least), number(greatest)) }
}
