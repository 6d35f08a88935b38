//! The scale on which a regression's risks are linear.

use libm::{exp, expm1, log, log1p};
use serde::{Deserialize, Serialize};

use crate::kernels::{expit, logit};

/// Risks that are evaluated are held this far from 0 and 1.
pub(super) const CLIP: f64 = 1e-12;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Link {
    Logit,
    ComplementaryLogLog,
}

impl Link {
    /// That of a Cox model, or else that of a logistic one.
    pub fn of(time_to_event: bool) -> Self {
        if time_to_event { Self::ComplementaryLogLog } else { Self::Logit }
    }

    /// It is infinite at 0 and 1.
    pub fn linear(self, risk: f64) -> f64 {
        match self {
            Self::Logit => logit(risk),
            Self::ComplementaryLogLog => log(-log1p(-risk)),
        }
    }

    pub(super) fn clipped(self, risk: f64) -> f64 {
        self.linear(risk.clamp(CLIP, 1.0 - CLIP))
    }

    pub fn risk(self, linear: f64) -> f64 {
        match self {
            Self::Logit => expit(linear),
            Self::ComplementaryLogLog => -expm1(-exp(linear)),
        }
    }
}
