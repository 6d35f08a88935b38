//! The radial kernel 2^−|a − b|², in single precision. Distances come from differences, not from
//! dot products, so the kernel is exactly symmetric and loses nothing to cancellation.
//! Each function takes a `shift`, which is subtracted from every value of the kernel.
#![expect(clippy::needless_range_loop, reason = "plain indices unroll into registers")]

use rayon::prelude::*;

use super::{Aligned, F32, Wide, aligned_zeros, dispatch};

/// Points lie side by side in panels of this many.
pub const PANEL: usize = 32;
/// Multiply-adds below which work is not worth a thread.
const GRAIN: usize = 1 << 22;

/// One line for each coordinate.
type Panel = [[f32; PANEL]];

pub struct Points {
    count: usize,
    width: usize,
    values: Aligned,
}

impl Points {
    /// Picks points from `rows`, which holds `width` coordinates for each.
    pub fn gather(rows: &[f32], width: usize, chosen: impl ExactSizeIterator<Item = usize>) -> Self {
        let count = chosen.len();
        let mut values = aligned_zeros(count.next_multiple_of(PANEL) * width);
        let lines = values.as_chunks_mut::<PANEL>().0;
        for (place, row) in chosen.enumerate() {
            for (line, &value) in lines[place / PANEL * width..].iter_mut().zip(&rows[row * width..][..width]) {
                line[place % PANEL] = value;
            }
        }
        Self { count, width, values }
    }

    #[inline(always)]
    fn panel(&self, panel: usize) -> &Panel {
        &self.values.as_chunks().0[panel * self.width..][..self.width]
    }

    /// Writes the kernel of each pair. Rows and columns are padded to whole panels.
    pub fn pairs(&self, shift: f32, out: &mut [f32]) {
        dispatch!(|simd| if simd.is_roomy() {
            self.pairs_by::<_, 2, 8>(simd, shift, out)
        } else {
            self.pairs_by::<_, 1, 4>(simd, shift, out)
        })
    }

    #[inline(always)]
    fn pairs_by<S: Wide, const WIDE: usize, const DEEP: usize>(&self, simd: S, shift: f32, out: &mut [f32]) {
        let shift = F32::splat(simd, shift);
        let lines = self.count.next_multiple_of(PANEL) / 16;
        let out = out.as_chunks_mut::<16>().0;
        for source in (0..self.count).step_by(DEEP) {
            for line in (0..lines).step_by(WIDE) {
                let tile = tile::<S, WIDE, DEEP>(
                    simd,
                    self.panel(line / 2),
                    line % 2,
                    self.panel(source / PANEL),
                    source % PANEL,
                );
                for row in 0..DEEP {
                    for part in 0..WIDE {
                        out[(source + row) * lines + line + part] = tile[row][part].exp2_less(shift).array();
                    }
                }
            }
        }
    }

    /// Adds to each point's total its kernel with each source, times that source's factor.
    pub fn add_sums(&self, sources: &Points, factors: &[f32], shift: f32, totals: &mut [f64]) {
        let mut padded = factors.to_vec();
        padded.resize(factors.len().next_multiple_of(PANEL), 0.0);
        // As many panels as stay in the second-level cache while the sources pass by.
        let block = (2048 / (self.width + 8)).max(1);
        let work = block * PANEL * sources.count.max(1) * (self.width + 8);
        let blocks = totals[..self.count].par_chunks_mut(block * PANEL).enumerate();
        blocks.with_min_len(GRAIN.div_ceil(work)).for_each(|(index, totals)| {
            dispatch!(|simd| for (first, factors) in padded.as_chunks().0.iter().enumerate() {
                let count = PANEL.min(sources.count - first * PANEL);
                for (panel, totals) in totals.chunks_mut(PANEL).enumerate() {
                    let panels = (self.panel(index * block + panel), sources.panel(first));
                    let sums = if simd.is_roomy() {
                        sums::<_, 2, 8>(simd, panels, factors, count, shift)
                    } else {
                        sums::<_, 1, 4>(simd, panels, factors, count, shift)
                    };
                    // Only a panel's worth is summed in single precision.
                    for (total, &sum) in totals.iter_mut().zip(sums.as_flattened()) {
                        *total += f64::from(sum);
                    }
                }
            })
        });
    }
}

#[inline(always)]
fn sums<S: Wide, const WIDE: usize, const DEEP: usize>(
    simd: S,
    (targets, sources): (&Panel, &Panel),
    factors: &[f32; PANEL],
    count: usize,
    shift: f32,
) -> [[f32; 16]; 2] {
    let shift = F32::splat(simd, shift);
    let mut out = [[0.0; 16]; 2];
    for half in 0..2 / WIDE {
        let mut sums = [F32::splat(simd, 0.0); WIDE];
        for group in 0..count.div_ceil(DEEP).min(PANEL / DEEP) {
            let tile = tile::<S, WIDE, DEEP>(simd, targets, half, sources, group * DEEP);
            for row in 0..DEEP {
                for part in 0..WIDE {
                    sums[part] = tile[row][part]
                        .exp2_less(shift)
                        .mul_add(F32::splat(simd, factors[group * DEEP + row]), sums[part]);
                }
            }
        }
        for part in 0..WIDE {
            out[half + part] = sums[part].array();
        }
    }
    out
}

/// Minus the squared distances from `DEEP` sources to `WIDE` vectors of targets.
#[inline(always)]
fn tile<S: Wide, const WIDE: usize, const DEEP: usize>(
    simd: S,
    targets: &Panel,
    half: usize,
    sources: &Panel,
    first: usize,
) -> [[F32<S>; WIDE]; DEEP] {
    assert!(first <= PANEL - DEEP && half <= 2 - WIDE);
    let mut sums = [[F32::splat(simd, 0.0); WIDE]; DEEP];
    for (targets, sources) in targets.iter().zip(sources) {
        for row in 0..DEEP {
            let source = F32::splat(simd, sources[first + row]);
            for part in 0..WIDE {
                let difference = F32::load(simd, &targets.as_chunks().0[half + part]) - source;
                sums[row][part] = sums[row][part].less_square(difference);
            }
        }
    }
    sums
}
