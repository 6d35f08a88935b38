//! Encoding, learners, calibration and thresholds. Arrays in, models out.

mod error;
mod learner;
pub mod learners;

pub use error::{Error, Result};
pub use learner::{Equation, Fitted, Learner, Training, Traits};
