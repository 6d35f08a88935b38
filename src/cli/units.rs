//! Sizes and ages, as people type them.

use std::time::Duration;

fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(|letter: char| letter.is_alphabetic()).unwrap_or(text.len()));
    let (_, factor) = units.iter().find(|(names, _)| names.split(' ').any(|name| name.eq_ignore_ascii_case(unit)))?;
    number
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|number| (0.0..1e18).contains(&(number * factor)))
        .map(|number| number * factor)
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    const K: f64 = 1024.0;
    let units =
        [(" B", 1.0), ("K KB KiB", K), ("M MB MiB", K * K), ("G GB GiB", K * K * K), ("T TB TiB", K * K * K * K)];
    quantity(text, &units).map(|bytes| bytes as u64).ok_or("write a size such as 500M or 8G")
}

pub fn age(text: &str) -> Result<Duration, &'static str> {
    let units = [("s", 1.0), ("min", 60.0), ("h hours", 3600.0), ("d day days", 86400.0), ("w week weeks", 604800.0)];
    quantity(text, &units).map(Duration::from_secs_f64).ok_or("write an age such as 12h, 30d or 4w")
}
