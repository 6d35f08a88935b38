//! Sizes and times, as people type and read them.

use std::time::Duration;

use indicatif::HumanDuration;
use jiff::{Span, SpanRelativeTo};

/// `8G` is binary, as Slurm takes it and as sizes are printed.
pub fn size(text: &str) -> Result<u64, &'static str> {
    parse_size::Config::new().with_binary().parse_size(text).map_err(|_| "write a size such as 500M or 8G")
}

pub fn age(text: &str) -> Result<Duration, &'static str> {
    // Whoever types `3m` may mean months, and would lose all but three minutes' work.
    let span = text.parse::<Span>().ok().filter(|_| !text.ends_with('m'));
    let age = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok());
    age.ok_or("write an age such as 90min, 12h, 30d or 4w")
}

/// An estimate, however wild.
pub fn roughly(seconds: f64) -> HumanDuration {
    HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, 1e12)))
}
