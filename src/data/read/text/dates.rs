//! The spellings of dates. jiff parses by a given format, and a file gives none.

use jiff::civil::{Date, Time};

use crate::lang::dates::{SECONDS_A_DAY, days};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A cell in the shape of a date, which may not be in the calendar.
#[derive(Clone, Copy)]
pub struct Written {
    year: i16,
    pub lacks_century: bool,
    /// The month and the day, unless `either_order`, when they are as written.
    pair: (i8, i8),
    either_order: bool,
    seconds: f64,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

impl Written {
    pub fn parse(text: &str) -> Option<Self> {
        let (first, rest) = part(text)?;
        let (second, rest) = part(rest.trim_start_matches(['-', '/', '.', ' ']))?;
        let spaced = rest.starts_with(' ');
        let (third, rest) = part(rest.trim_start_matches(['-', '/', '.', ' ', ',']))?;
        let small = |part: &str| part.parse::<i8>().ok().filter(|_| part.len() <= 2);
        let (year, pair, either_order) = match (month(first), month(second)) {
            (Some(month), _) => (third, (month, small(second)?), false),
            (_, Some(month)) if first.len() == 4 => (first, (month, small(third)?), false),
            (_, Some(month)) => (third, (month, small(first)?), false),
            _ if spaced => return None,
            _ if first.len() == 4 => (first, (small(second)?, small(third)?), false),
            _ => (third, (small(first)?, small(second)?), true),
        };
        let lacks_century = year.len() == 2;
        let year = year.parse().ok().filter(|_| lacks_century || year.len() == 4)?;
        Some(Self { year, lacks_century, pair, either_order, seconds: time_of_day(rest)? })
    }

    /// Days since 1970-01-01. `latest_year` counts only where the century is left out.
    pub fn days(&self, order: DateOrder, latest_year: i16) -> Option<f64> {
        let year = if self.lacks_century { latest_year - (latest_year - self.year).rem_euclid(100) } else { self.year };
        let swap = self.either_order && order == DateOrder::DayFirst;
        let (month, day) = if swap { (self.pair.1, self.pair.0) } else { self.pair };
        // Excel's calendar has this day and no other calendar does, so it is missing.
        let days = if (year, month, day) == (1900, 2, 29) { f64::NAN } else { days(Date::new(year, month, day).ok()?) };
        Some((days * SECONDS_A_DAY + self.seconds) / SECONDS_A_DAY)
    }
}

/// The run of digits or of letters that starts the text, and what follows it.
fn part(text: &str) -> Option<(&str, &str)> {
    let same = if text.bytes().next()?.is_ascii_digit() { u8::is_ascii_digit } else { u8::is_ascii_alphabetic };
    let length = text.bytes().take_while(same).count();
    (length > 0).then(|| text.split_at(length))
}

fn month(word: &str) -> Option<i8> {
    let starts = |name: &&str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    Some(MONTHS.iter().position(starts).filter(|_| word.len() >= 3)? as i8 + 1)
}

/// Seconds after midnight, in UTC where the text has an offset.
fn time_of_day(text: &str) -> Option<f64> {
    if text.is_empty() {
        return Some(0.0);
    }
    let text = text.strip_prefix(['T', ' ', ':', ','])?.trim_start();
    let (clock, suffix) =
        text.split_at(text.find(|letter: char| !matches!(letter, '0'..='9' | ':' | '.')).unwrap_or(text.len()));
    let padding = if clock.find(':')? == 1 { "0" } else { "" };
    let time: Time = format!("{padding}{clock}").parse().ok()?;
    let hours = match suffix.trim().to_ascii_uppercase().as_str() {
        "" | "Z" | "UTC" => 0.0,
        "AM" if time.hour() == 12 => -12.0,
        "PM" if time.hour() < 12 => 12.0,
        "AM" | "PM" => 0.0,
        offset => {
            let digits = offset.strip_prefix(['+', '-'])?.replace(':', "");
            let value = digits.parse::<u16>().ok().filter(|_| matches!(digits.len(), 2 | 4))?;
            let (hours, minutes) = if digits.len() == 2 { (value, 0) } else { (value / 100, value % 100) };
            (f64::from(hours) + f64::from(minutes) / 60.0) * if offset.starts_with('+') { -1.0 } else { 1.0 }
        }
    };
    Some(time.duration_since(Time::midnight()).as_secs_f64() + hours * 3600.0)
}
