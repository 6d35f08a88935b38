//! A radix sort of a column, which is several times as fast as sorting by comparison.

const DIGIT: usize = 11;

/// Sorts values with their weights, from the lowest value. Equal values keep their order.
pub fn sorted(mut from: Vec<(f32, f32)>) -> Vec<(f32, f32)> {
    let mut starts = [[0_u32; 1 << DIGIT]; 3];
    for &(value, _) in &from {
        for (place, counts) in starts.iter_mut().enumerate() {
            counts[digit(value, place)] += 1;
        }
    }
    let mut to = from.clone();
    for (place, starts) in starts.iter_mut().enumerate() {
        let mut next = 0;
        for start in starts.iter_mut() {
            next += std::mem::replace(start, next);
        }
        for &item in &from {
            let start = &mut starts[digit(item.0, place)];
            to[*start as usize] = item;
            *start += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
    from
}

/// A digit of the integer that has the value's rank among all floats.
#[inline(always)]
fn digit(value: f32, place: usize) -> usize {
    let bits = value.to_bits();
    let rank = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
    (rank as usize >> (place * DIGIT)) % (1 << DIGIT)
}
