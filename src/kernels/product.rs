//! Matrix products in single precision. Each cell is one chain of fused multiply-adds in the order
//! of the inner index, so the shape of the tiles changes no bit.
#![expect(clippy::needless_range_loop, reason = "plain indices unroll into registers")]

use super::{F32, Wide, dispatch};

/// The left factor is read in this many rows at a time, so its storage is padded to a multiple.
pub const ROWS: usize = 8;
/// The right factor and the product are padded to a multiple of this many columns.
pub const LANES: usize = 16;

/// A matrix stored row by row.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub values: &'a [f32],
    pub stride: usize,
}

/// What happens to a product before it is stored.
#[derive(Clone, Copy)]
pub enum Finish<'a> {
    Plain,
    /// Adds these biases to each row, and replaces what is negative by zero.
    Rectify(&'a [f32]),
    /// Keeps the cells where this matrix, of the product's shape, is above zero.
    Gate(&'a [f32]),
}

/// Writes `left × right`, or with `TRANSPOSED` `leftᵀ × right`. The inner size is the number of rows
/// of `right`. The product has the stride of `right` and `rows` rows; it may write up to the padding.
pub fn multiply<const TRANSPOSED: bool>(left: Rows, right: Rows, rows: usize, finish: Finish, out: &mut [f32]) {
    dispatch!(|simd| {
        let (lines, mut line) = (right.stride / LANES, 0);
        while line < lines {
            line += match lines - line {
                4.. if simd.is_roomy() => strip::<_, TRANSPOSED, 4, 4>(simd, left, right, rows, line, finish, out),
                2.. if simd.is_roomy() => strip::<_, TRANSPOSED, 8, 2>(simd, left, right, rows, line, finish, out),
                _ if simd.is_roomy() => strip::<_, TRANSPOSED, 8, 1>(simd, left, right, rows, line, finish, out),
                _ => strip::<_, TRANSPOSED, 4, 1>(simd, left, right, rows, line, finish, out),
            };
        }
    })
}

/// Computes `WIDE` vectors of each row, from the vector `line` on, and returns that number.
#[inline(always)]
fn strip<S: Wide, const TRANSPOSED: bool, const DEEP: usize, const WIDE: usize>(
    simd: S,
    left: Rows,
    right: Rows,
    rows: usize,
    line: usize,
    finish: Finish,
    out: &mut [f32],
) -> usize {
    let inner = right.values.len() / right.stride;
    for block in 0..rows.div_ceil(DEEP) {
        let first = block * DEEP;
        let mut sums = [[F32::splat(simd, 0.0); WIDE]; DEEP];
        // Sliced before the loop, which then needs no check of its own for each read.
        let mut left_rows = [&[][..]; DEEP];
        for row in 0..if TRANSPOSED { 0 } else { DEEP } {
            left_rows[row] = &left.values[(first + row) * left.stride..][..inner];
        }
        for index in 0..inner {
            let values = lines::<WIDE>(right.values, index * right.stride + line * LANES);
            let column = if TRANSPOSED { &left.values[index * left.stride + first..][..DEEP] } else { &[] };
            for row in 0..DEEP {
                let factor = F32::splat(simd, if TRANSPOSED { column[row] } else { left_rows[row][index] });
                for part in 0..WIDE {
                    sums[row][part] = F32::load(simd, &values[part]).mul_add(factor, sums[row][part]);
                }
            }
        }
        let start = first * right.stride + line * LANES;
        match finish {
            Finish::Plain => {}
            Finish::Rectify(biases) => {
                let biases = lines::<WIDE>(biases, line * LANES);
                for row in 0..DEEP {
                    for part in 0..WIDE {
                        let sum = sums[row][part] + F32::load(simd, &biases[part]);
                        sums[row][part] = sum.gated(sum);
                    }
                }
            }
            Finish::Gate(gates) => {
                for row in 0..DEEP {
                    let gates = lines::<WIDE>(gates, start + row * right.stride);
                    for part in 0..WIDE {
                        sums[row][part] = sums[row][part].gated(F32::load(simd, &gates[part]));
                    }
                }
            }
        }
        for row in 0..DEEP {
            let out = out[start + row * right.stride..][..WIDE * LANES].as_chunks_mut().0;
            for part in 0..WIDE {
                out[part] = sums[row][part].array();
            }
        }
    }
    WIDE
}

#[inline(always)]
fn lines<const WIDE: usize>(values: &[f32], start: usize) -> &[[f32; LANES]] {
    values[start..][..WIDE * LANES].as_chunks().0
}
