//! Weighted sums of the products of columns.

use std::ops::Range;

use rayon::prelude::*;

use super::{F64, Matrix, Wide, dispatch};

/// Rows that are packed at a time. Four columns of them stay in the first-level cache.
const BLOCK: usize = 512;
/// The rows are summed in at most this many parts, whatever the number of threads.
const PARTS: usize = 64;
/// Products below which a part is not worth a thread.
const GRAIN: usize = 1 << 24;

/// Eight rows of four columns.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Slab([[f64; 8]; 4]);

/// ZᵀWZ, where Z is a column of ones and then the columns of `x` less their centres. No weight is negative.
pub fn gram(x: &Matrix, centre: &[f64], weight: &[f64]) -> Matrix {
    let size = x.columns() + 1;
    // Each part holds a whole matrix, so wide data get fewer.
    let parts = (x.rows() * size * size / GRAIN).min(x.rows() / (4 * size)).clamp(1, PARTS);
    let length = x.rows().div_ceil(parts).next_multiple_of(BLOCK);
    let rows = |part: usize| part * length..x.rows().min((part + 1) * length);
    let parts: Vec<_> = (0..parts).into_par_iter().map(|part| lower_half(x, centre, weight, rows(part))).collect();
    Matrix::from_fn(size, size, |row, column| parts.iter().map(|part| part[(row.max(column), row.min(column))]).sum())
}

fn lower_half(x: &Matrix, centre: &[f64], weight: &[f64], rows: Range<usize>) -> Matrix {
    let panels = (x.columns() + 1).div_ceil(4);
    let mut total = Matrix::zeros(4 * panels, 4 * panels);
    let mut packed = vec![Slab::default(); panels * rows.len().min(BLOCK).div_ceil(8)];
    dispatch!(|simd| for start in rows.clone().step_by(BLOCK) {
        let block = start..rows.end.min(start + BLOCK);
        let depth = block.len().div_ceil(8);
        pack(simd, x, centre, weight, block, &mut packed);
        for right in 0..panels {
            for left in right..panels {
                let slabs = (&packed[left * depth..][..depth], &packed[right * depth..][..depth]);
                multiply(simd, slabs, (4 * left, 4 * right), &mut total);
            }
        }
    });
    total
}

/// Lays out the centred rows, times the roots of their weights, four columns after four columns.
#[inline(always)]
fn pack<S: Wide>(simd: S, x: &Matrix, centre: &[f64], weight: &[f64], block: Range<usize>, packed: &mut [Slab]) {
    let depth = block.len().div_ceil(8);
    let mut roots = [0.0; BLOCK];
    for (root, weight) in roots.iter_mut().zip(&weight[block.clone()]) {
        *root = weight.sqrt();
    }
    let roots = &roots.as_chunks::<8>().0[..depth];
    for (slab, root) in packed.iter_mut().zip(roots) {
        slab.0[0] = *root;
    }
    for (column, &centre) in centre.iter().enumerate() {
        let (whole, rest) = x.column(column)[block.clone()].as_chunks();
        let mut last = [0.0; 8];
        last[..rest.len()].copy_from_slice(rest);
        let centre = F64::splat(simd, centre);
        for (index, (slab, root)) in packed[(column + 1) / 4 * depth..].iter_mut().zip(roots).enumerate() {
            let values = F64::load(simd, whole.get(index).unwrap_or(&last));
            slab.0[(column + 1) % 4] = ((values - centre) * F64::load(simd, root)).array();
        }
    }
}

#[inline(always)]
fn multiply<S: Wide>(simd: S, slabs: (&[Slab], &[Slab]), corner: (usize, usize), total: &mut Matrix) {
    if simd.is_roomy() {
        return tile::<S, 4>(simd, slabs, (0, 0), corner, total);
    }
    for first in [(0, 0), (0, 2), (2, 0), (2, 2)] {
        tile::<S, 2>(simd, slabs, first, corner, total);
    }
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "plain indices unroll into registers")]
fn tile<S: Wide, const SIDE: usize>(
    simd: S,
    (left, right): (&[Slab], &[Slab]),
    first: (usize, usize),
    corner: (usize, usize),
    total: &mut Matrix,
) {
    let mut sums = [[F64::splat(simd, 0.0); SIDE]; SIDE];
    for (left, right) in left.iter().zip(right) {
        for column in 0..SIDE {
            let factor = F64::load(simd, &right.0[first.1 + column]);
            for row in 0..SIDE {
                sums[column][row] = F64::load(simd, &left.0[first.0 + row]).mul_add(factor, sums[column][row]);
            }
        }
    }
    for column in 0..SIDE {
        let cells = &mut total.column_mut(corner.1 + first.1 + column)[corner.0 + first.0..][..SIDE];
        for row in 0..SIDE {
            cells[row] += sums[column][row].sum();
        }
    }
}
