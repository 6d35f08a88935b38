//! What every learner is given, and what it must offer.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Result, folds};
use crate::kernels::{Matrix, Seed, select};
use crate::schema::{Declaration, Settings};
use crate::stats::Outcome;
use crate::stats::regression::Equation;

/// Encoded rows to learn from. A learner only ever sees positive weights, and both outcomes.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    /// Finite. Numbers are scaled, and categories are columns of 0 and 1.
    pub x: &'a Matrix,
    pub outcome: &'a Outcome,
    /// The procedure scales these to mean one. A learner takes them as they come.
    pub weight: &'a [f64],
    /// Rows with the same number belong together, so a bag or a sample holds all of them or none.
    pub person: Option<&'a [u32]>,
    pub seed: Seed,
}

impl<'a> Training<'a> {
    /// Which rows are cases. The list of learners gives a binary learner no other kind of outcome.
    pub fn cases(&self) -> &'a [bool] {
        match self.outcome {
            Outcome::Binary(cases) => cases,
            Outcome::TimeToEvent { .. } => panic!("a binary learner was given a time-to-event outcome"),
        }
    }

    /// Each row's person, numbered by first appearance, and how many there are. Without persons, each row is one.
    pub fn units(&self) -> (Vec<u32>, usize) {
        folds::numbered(self.person, self.weight.len())
    }

    /// Does the work on a copy of these rows.
    pub fn with_rows<T>(&self, rows: &[u32], work: impl FnOnce(&Training) -> T) -> T {
        work(&Training {
            x: &self.x.select_rows(rows),
            outcome: &self.outcome.select(rows),
            weight: &select(self.weight, rows),
            person: self.person.map(|person| select(person, rows)).as_deref(),
            seed: self.seed,
        })
    }
}

/// What the procedure, the checker and the report must know of a learner with given settings.
#[derive(Debug, Clone, Copy)]
pub struct Traits {
    /// Its scores are probabilities. Otherwise they only rank, and must be calibrated.
    pub probabilities: bool,
    pub uses_weights: bool,
    /// Copies of a row give the same fit as one row with all their weight.
    pub merges_copies: bool,
    pub time_to_event: bool,
    /// An unpenalised regression: its encoding drops each category's first level.
    pub drops_first_level: bool,
    /// It can fit its own rows so closely that the optimism bootstrap cannot correct it.
    pub memorises: bool,
    /// It learns from rebalanced classes.
    pub rebalances: bool,
}

impl Traits {
    pub const USUAL: Self = Self {
        probabilities: true,
        uses_weights: true,
        merges_copies: false,
        time_to_event: false,
        drops_first_level: false,
        memorises: false,
        rebalances: false,
    };
}

/// Roughly what one fit takes, to order tasks, budget memory and tell how long a plan will run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Demand {
    /// On one core with AVX-512.
    pub nanoseconds: f64,
    /// Beyond the matrix that it is given.
    pub working_bytes: f64,
    pub model_bytes: f64,
}

impl Demand {
    /// For a learner that needs little memory.
    pub fn time(nanoseconds: f64) -> Self {
        Self { nanoseconds, ..Self::default() }
    }
}

/// A learner's settings. The fitted model is another type.
pub trait Learner: Sized + Sync {
    type Model: Fitted;

    const DECLARATION: Declaration;

    /// From one candidate's settings, which hold no `tune`.
    fn new(settings: &Settings) -> Self;

    fn traits(&self) -> Traits;

    fn demand(&self, rows: f64, columns: f64) -> Demand;

    /// Candidates with equal text gain from running as one batch.
    fn sharing(&self) -> String {
        String::new()
    }

    fn fit(&self, data: &Training) -> Result<Self::Model>;

    /// For each sibling, its scores on each target. A learner overrides this to share work among
    /// candidates, and each result must keep the bits that `fit` and `scores` give alone.
    fn fit_and_score(siblings: &[Self], data: &Training, targets: &[&Matrix]) -> Vec<Result<Vec<Vec<f64>>>> {
        let scores = |model: Self::Model| targets.iter().map(|target| model.scores(target)).collect();
        siblings.iter().map(|sibling| sibling.fit(data).map(scores)).collect()
    }
}

pub trait Fitted: Serialize + DeserializeOwned + Send + Sync {
    /// A row's score never depends on the other rows of `x`.
    fn scores(&self, x: &Matrix) -> Vec<f64>;

    /// The scores of the rows that it was fitted to. A forest gives them out of bag.
    fn own_scores(&self, data: &Training) -> Vec<f64> {
        self.scores(data.x)
    }

    /// An ensemble's scores, member by member. Their mean is its score.
    fn member_scores(&self, _x: &Matrix) -> Option<Vec<Vec<f64>>> {
        None
    }

    /// Whether a model read from a file can score this many columns without a panic or a hang.
    fn is_sound(&self, columns: usize) -> bool;

    /// A regression's linear part, on the encoded columns.
    fn equation(&self) -> Option<Equation> {
        None
    }

    /// That of the competing event, where a Cox model has one.
    fn competing_equation(&self) -> Option<Equation> {
        None
    }
}
