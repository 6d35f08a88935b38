//! Days since 1970-01-01, on the calendar.

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const MILLISECONDS: f64 = 86_400_000.0;

/// None outside the calendar's years, −9999 to 9999.
fn moment(days: f64) -> Option<DateTime> {
    EPOCH.checked_add(SignedDuration::from_millis((days * MILLISECONDS).round() as i64)).ok()
}

pub fn spell(days: f64) -> String {
    match moment(days) {
        Some(moment) if moment.time() == Time::midnight() => moment.date().to_string(),
        Some(moment) => moment.to_string(),
        None => format!("day {days}"),
    }
}

/// NaN outside the calendar.
pub fn year(days: f64) -> f64 {
    moment(days).map_or(f64::NAN, |moment| moment.year().into())
}
