//! What happened to each row.

use serde::{Deserialize, Serialize};

use super::totals::positive;
use crate::kernels::select;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Binary(Vec<bool>),
    /// Follow-up is cut at the horizon: a row that is event-free there is censored with `time == horizon`.
    TimeToEvent {
        time: Vec<f64>,
        status: Vec<Status>,
        horizon: f64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Censored,
    Event,
    Competing,
}

impl Outcome {
    pub fn rows(&self) -> usize {
        match self {
            Self::Binary(cases) => cases.len(),
            Self::TimeToEvent { time, .. } => time.len(),
        }
    }

    /// Whether the row is a case, or was seen to have the event.
    pub fn is_event(&self, row: usize) -> bool {
        match self {
            Self::Binary(cases) => cases[row],
            Self::TimeToEvent { status, .. } => status[row] == Status::Event,
        }
    }

    /// Whether the row was lost before the horizon, so that its state there is unknown.
    pub fn is_censored(&self, row: usize) -> bool {
        let Self::TimeToEvent { time, status, horizon } = self else { return false };
        status[row] == Status::Censored && time[row] < *horizon
    }

    /// `is_event` for each row.
    pub fn cases(&self) -> Vec<bool> {
        (0..self.rows()).map(|row| self.is_event(row)).collect()
    }

    /// Each row's time, for a time to event.
    pub fn time(&self) -> Option<&[f64]> {
        match self {
            Self::Binary(_) => None,
            Self::TimeToEvent { time, .. } => Some(time),
        }
    }

    /// The longest follow-up, if it ends before the horizon and censoring leaves the risk there unknown.
    pub fn short_follow_up(&self, weight: &[f64]) -> Option<f64> {
        let Self::TimeToEvent { time, status, horizon } = self else { return None };
        let longest = positive(weight).map(|row| time[row]).fold(0.0, f64::max);
        (longest < *horizon && positive(weight).any(|row| status[row] == Status::Censored)).then_some(longest)
    }

    pub fn events(&self) -> usize {
        (0..self.rows()).filter(|&row| self.is_event(row)).count()
    }

    pub fn events_in(&self, rows: &[u32]) -> usize {
        rows.iter().filter(|&&row| self.is_event(row as usize)).count()
    }

    pub fn censored_in(&self, rows: &[u32]) -> usize {
        rows.iter().filter(|&&row| self.is_censored(row as usize)).count()
    }

    pub fn select(&self, rows: &[u32]) -> Self {
        match self {
            Self::Binary(cases) => Self::Binary(select(cases, rows)),
            Self::TimeToEvent { time, status, horizon } => {
                Self::TimeToEvent { time: select(time, rows), status: select(status, rows), horizon: *horizon }
            }
        }
    }
}
