//! Encoding, learners, calibration and thresholds. Arrays in, models out.

mod coefficients;
mod encoding;
mod error;
mod finish;
mod fit;
pub mod folds;
mod frame;
mod imputation;
mod learner;
pub mod learners;
mod preparation;
mod selection;
mod settings;
mod sigmoid;
mod threshold;

pub use coefficients::{Coefficient, Regression};
pub use encoding::{Encoded, Factor, Term};
pub use error::{Error, Result};
pub use finish::Finish;
pub use fit::{Fit, Lesson, Target};
pub use frame::{Feature, Frame, Scale, Subjects};
pub use imputation::{Conditional, Filler};
pub use learner::{Demand, Fitted, Learner, Training, Traits};
pub use preparation::{Encoder, Preparation, View};
pub use settings::PROCEDURE;
pub use sigmoid::Sigmoid;
pub use threshold::choose_threshold;
