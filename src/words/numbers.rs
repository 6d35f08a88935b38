//! Rounding for print.

/// To a number of decimals, with a hyphen for a minus sign, and never a negative zero. A half goes away from zero, as
/// it does by hand, whichever side of it the nearest float lies: 203 of 400 is 50.8%.
pub fn fixed(value: f64, decimals: usize) -> String {
    let scale = libm::exp10(decimals as f64);
    let units = value.abs() * scale;
    let is_half = units < 1e9 && (units.fract() - 0.5).abs() <= 1e-13 * units;
    let value = if is_half { value + (0.25 / scale).copysign(value) } else { value };
    let text = format!("{value:.decimals$}");
    match text.strip_prefix('-') {
        Some(zero) if zero.bytes().all(|byte| matches!(byte, b'0' | b'.')) => zero.to_owned(),
        _ => text,
    }
}

/// To a number of significant digits, and never a negative zero.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits.max(1) - 1).parse().unwrap_or(value) + 0.0
}
