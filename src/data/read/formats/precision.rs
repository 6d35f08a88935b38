//! Numbers that were stored with few bits. A 6.1 in single precision is 6.0999999, which is below a cut-off of 6.1.

/// A single-precision number as it was typed.
pub fn widen(stored: f32) -> f64 {
    let number = f64::from(stored);
    shortest(number, number, |decimal| decimal as f32 == stored)
}

/// A number as it was typed, where only the bits down to `step` were kept and the rest cut off, as SAS does.
pub fn untruncate(stored: f64, step: f64) -> f64 {
    let kept = stored.abs()..stored.abs() + step;
    shortest(stored, stored + (step / 2.0).copysign(stored), |decimal| kept.contains(&decimal.abs()))
}

/// The number near `middle` with the fewest decimals that is stored alike. A whole number stays as it is.
fn shortest(stored: f64, middle: f64, is_stored_alike: impl Fn(f64) -> bool) -> f64 {
    if stored.fract() == 0.0 || !stored.is_finite() {
        return stored;
    }
    // Powers of ten are exact up to the 22nd, so each quotient has the bits that parsing its decimal gives.
    let scales = std::iter::successors(Some(10.0), |scale| Some(scale * 10.0)).take(22);
    scales.map(|scale| (middle * scale).round() / scale).find(|&decimal| is_stored_alike(decimal)).unwrap_or(stored)
}
