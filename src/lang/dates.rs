//! A date is a number of days since 1970-01-01, with the time of day as a fraction.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

pub const SECONDS_A_DAY: f64 = 86_400.0;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

pub fn days(date: Date) -> f64 {
    (date.duration_since(EPOCH.date()).as_hours() / 24) as f64
}

/// A date written like `2015-01-31`.
pub fn parse(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| text.len() == "2015-01-31".len()).map(days)
}

pub fn spell(days: f64) -> String {
    match moment(days) {
        Some(moment) if moment.time() == Time::midnight() => moment.date().to_string(),
        Some(moment) => moment.to_string(),
        None => format!("day {days}"),
    }
}

/// NaN where the date is missing or outside the calendar.
pub(super) fn year(days: f64) -> f64 {
    moment(days).map_or(f64::NAN, |moment| moment.year().into())
}

/// None outside the calendar's years, −9999 to 9999.
fn moment(days: f64) -> Option<DateTime> {
    let milliseconds = (days * (SECONDS_A_DAY * 1000.0)).round();
    EPOCH.checked_add(SignedDuration::from_millis(milliseconds as i64)).ok().filter(|_| !days.is_nan())
}
