//! Looks up the value of each row's leaf.

#[cfg(target_arch = "x86_64")]
use {bytemuck::cast, pulp::x86::V4};

#[cfg(target_arch = "x86_64")]
use crate::kernels::{level::avx512, vectorized};

/// Adds to each row's sum the value with the row's number.
pub fn add_values(sums: &mut [f32], numbers: &[u16], values: &[f32]) {
    let done = add_values_wide(sums, numbers, values);
    for (sum, &number) in sums[done..].iter_mut().zip(&numbers[done..]) {
        *sum += values[usize::from(number)];
    }
}

/// Does as many of the rows as vector instructions can, and returns how many that is.
fn add_values_wide(sums: &mut [f32], numbers: &[u16], values: &[f32]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = avx512().filter(|_| values.len() <= 512) {
        match values.len() {
            ..=32 => vectorized!(cpu, add_values_avx512::<1>(cpu, sums, numbers, values)),
            33..=64 => vectorized!(cpu, add_values_avx512::<2>(cpu, sums, numbers, values)),
            65..=128 => vectorized!(cpu, add_values_avx512::<4>(cpu, sums, numbers, values)),
            129..=256 => vectorized!(cpu, add_values_avx512::<8>(cpu, sums, numbers, values)),
            _ => vectorized!(cpu, add_values_avx512::<16>(cpu, sums, numbers, values)),
        }
        return sums.len() / 16 * 16;
    }
    let _ = (sums, numbers, values);
    0
}

/// Looks the values up by permutes, a page of 32 at a time, which is faster than a gather.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn add_values_avx512<const PAGES: usize>(cpu: V4, sums: &mut [f32], numbers: &[u16], values: &[f32]) {
    let mut pages = [[cpu.avx512f._mm512_setzero_ps(); 2]; PAGES];
    bytemuck::cast_slice_mut(&mut pages)[..values.len()].copy_from_slice(values);
    for (sums, &numbers) in sums.as_chunks_mut::<16>().0.iter_mut().zip(numbers.as_chunks::<16>().0) {
        let numbers = cpu.avx512f._mm512_cvtepu16_epi32(cast(numbers));
        let mut found = [cpu.avx512f._mm512_setzero_ps(); PAGES];
        for page in 0..PAGES {
            found[page] = cpu.avx512f._mm512_permutex2var_ps(pages[page][0], numbers, pages[page][1]);
        }
        for bit in 0..PAGES.ilog2() {
            let odd = cpu.avx512f._mm512_test_epi32_mask(numbers, cpu.avx512f._mm512_set1_epi32(32 << bit));
            for page in 0..PAGES >> (bit + 1) {
                found[page] = cpu.avx512f._mm512_mask_blend_ps(odd, found[2 * page], found[2 * page + 1]);
            }
        }
        *sums = cast(cpu.avx512f._mm512_add_ps(cast(*sums), found[0]));
    }
}
