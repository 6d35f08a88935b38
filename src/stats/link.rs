//! The scale on which a regression's risks are linear.

use libm::{exp, expm1, log, log1p};
use serde::{Deserialize, Serialize};

use crate::kernels::{expit_slice, logit};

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

    /// Replaces each linear predictor by its risk.
    pub fn to_risks(self, linear: &mut [f64]) {
        match self {
            Self::Logit => expit_slice(linear),
            Self::ComplementaryLogLog => linear.iter_mut().for_each(|value| *value = -expm1(-exp(*value))),
        }
    }

    pub fn risk(self, linear: f64) -> f64 {
        let mut values = [linear];
        self.to_risks(&mut values);
        values[0]
    }
}
