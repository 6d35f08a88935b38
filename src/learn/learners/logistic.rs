//! Logistic regression, plain or with an elastic-net penalty.

use serde::{Deserialize, Serialize};

use crate::kernels::{Matrix, expit_slice};
use crate::learn::{Demand, Error, Fitted, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings};
use crate::stats::regression::{self, Equation, Options};

/// The setting `c` of a regression.
pub const PENALTY: Setting =
    Setting::new("c", Kind::Within(1e-12, 1e12), Fallback::Absent, "the inverse strength of the penalty");

/// Refuses data so wide that a matrix of all pairs of columns would take minutes to factor.
pub fn check_width(learner: &'static str, x: &Matrix) -> Result<()> {
    Error::check_limit(learner, "encoded columns", 5000, x.columns())
}

pub struct Logistic {
    c: Option<f64>,
    l1: f64,
}

impl Learner for Logistic {
    type Model = Linear;

    const DECLARATION: Declaration = Declaration {
        name: "logistic",
        summary: "logistic regression",
        settings: &[
            PENALTY,
            Setting::new("l1", Kind::Within(0.0, 1.0), Fallback::Absent, "the lasso's share of the penalty"),
        ],
    };

    fn new(settings: &Settings) -> Self {
        let l1 = settings.optional_number("l1");
        // A share of the penalty implies a penalty, so it brings scikit-learn's default.
        Self { c: settings.optional_number("c").or(l1.and(Some(1.0))), l1: l1.unwrap_or(0.0) }
    }

    fn traits(&self) -> Traits {
        Traits { merges_copies: true, drops_first_level: self.c.is_none(), ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        Demand::time(rows * columns * (6.0 + columns / 20.0))
    }

    fn fit(&self, data: &Training) -> Result<Linear> {
        check_width("logistic", data.x)?;
        Ok(Linear(regression::logistic(data.x, data.cases(), data.weight, &options(self.c, self.l1))))
    }
}

pub fn options(c: Option<f64>, l1: f64) -> Options<'static> {
    let strength = c.map_or(0.0, f64::recip);
    Options { l2: strength * (1.0 - l1), l1: strength * l1, covariance: c.is_none(), ..Options::default() }
}

/// A model whose log odds are linear in the columns.
#[derive(Serialize, Deserialize)]
pub struct Linear(pub Equation);

impl Fitted for Linear {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        let mut scores = self.0.linear_predictor(x);
        expit_slice(&mut scores);
        scores
    }

    fn is_sound(&self, columns: usize) -> bool {
        self.0.is_sound(columns)
    }

    fn equation(&self) -> Option<Equation> {
        Some(self.0.clone())
    }
}
