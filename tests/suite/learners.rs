//! The checks that hold for every learner, and each learner's values beside other programs'.

mod awkward;
mod ensembles;
mod failing;
mod libraries;
mod reference;
mod regression;
mod same_bits;
mod weights;

use prespec::kernels::{Matrix, Seed, select};
use prespec::lang::{self, ModelKind};
use prespec::learn::learners::{self, Model};
use prespec::learn::{Fitted, Result, Training};
use prespec::schema::Call;
use prespec::stats::{Outcome, Status};
use rand::RngExt;

use crate::project::{SIMULATED, repository};

/// Every learner, with each of its ways of fitting. Each check runs over all of them.
const EVERY: [&str; 18] = [
    "logistic()",
    "logistic(c = 0.5)",
    "logistic(c = 0.2, l1 = 0.5)",
    "lda()",
    "svm()",
    "svm(c = 3, gamma = 0.1)",
    "forest(trees = 20, min_leaf = 3)",
    "boosting(trees = 30, rate = 0.1)",
    "symmetric_boosting(trees = 30, rate = 0.1)",
    "mlp(layers = [20, 7], epochs = 10, rate = 0.01, batch = 50)",
    "knn(neighbours = 15)",
    "naive_bayes()",
    "tree(depth = 4)",
    "easy_ensemble(lda(), members = 3)",
    "easy_ensemble(svm(), members = 3)",
    "easy_ensemble(forest(trees = 10), members = 3)",
    "cox()",
    "cox(c = 0.5)",
];

#[test]
fn the_checks_cover_every_learner() {
    for declaration in learners::declarations() {
        assert!(EVERY.iter().any(|model| call(model).name == declaration.name), "{} is unchecked", declaration.name);
    }
}

#[test]
fn every_learner_ranks_new_rows_well_above_chance() {
    let (table, unseen) = (Table::simulated(1500, 4, 1), Table::simulated(1000, 4, 2));
    let pairs = |scores: Vec<f64>| {
        let of = |class| (0..1000).filter(|&row| unseen.cases()[row] == class).map(|row| scores[row]).collect();
        let [others, cases]: [Vec<f64>; 2] = [false, true].map(of);
        let wins = cases.iter().map(|case| others.iter().filter(|&other| case > other).count()).sum::<usize>();
        wins as f64 / (cases.len() * others.len()) as f64
    };
    for model in EVERY {
        // The true risks give about 0.8.
        let share = pairs(table.scores(model, &unseen.x));
        assert!(share > 0.65, "{model} orders {share} of the pairs");
    }
}

/// A model as a study writes it.
fn call(model: &str) -> Call {
    let outcome = if model.starts_with("cox") { "time = x1, event = y == 1, horizon = 5" } else { "positive = y == 1" };
    let text = format!("{}model m = {model}", SIMULATED.replace("positive = y == 1", outcome));
    let study = lang::compile(&text, &prespec::plan::registry(), &[]).unwrap_or_else(|errors| panic!("{errors:?}"));
    let ModelKind::Learner(call) = &study.models["m"].kind else { panic!("{model} is not fitted") };
    call.clone()
}

#[derive(Clone)]
pub struct Table {
    pub x: Matrix,
    pub outcome: Outcome,
    pub weight: Vec<f64>,
    pub person: Option<Vec<u32>>,
}

impl Table {
    pub fn new(x: Matrix, cases: Vec<bool>) -> Self {
        Self { weight: vec![1.0; cases.len()], x, outcome: Outcome::Binary(cases), person: None }
    }

    /// Weights that span 150-fold, and in turn a continuous, a five-level and two binary columns.
    pub fn simulated(rows: usize, columns: usize, seed: u64) -> Self {
        let mut random = Seed(seed).random();
        let x = Matrix::from_fn(rows, columns, |_, column| match column % 4 {
            0 => random.random_range(-2.0..2.0),
            1 => f64::from(random.random_range(0..5)),
            _ => f64::from(random.random_bool(0.3)),
        });
        let margin = |row: usize| x.column(0)[row] + 0.4 * x.column(1)[row] * x.column(2)[row] - 1.0;
        let cases = (0..rows).map(|row| random.random_bool(1.0 / (1.0 + (-margin(row)).exp()))).collect();
        let weight = (0..rows).map(|_| random.random_range(-3.5_f64..1.5).exp()).collect();
        Self { weight, ..Self::new(x, cases) }
    }

    /// `tests/expected/learners/rows.csv`, with its binary outcome and with its times.
    fn recorded() -> (Self, Self) {
        let text = std::fs::read_to_string(repository("tests/expected/learners/rows.csv")).unwrap();
        let rows: Vec<Vec<f64>> =
            text.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
        let column = |column: usize| rows.iter().map(move |row| row[column]);
        let x = Matrix::from_fn(rows.len(), 4, |row, column| rows[row][column]);
        let binary = Self { weight: column(5).collect(), ..Self::new(x, column(4).map(|case| case == 1.0).collect()) };
        let status = column(7).map(|code| [Status::Censored, Status::Event, Status::Competing][code as usize]);
        let outcome = Outcome::TimeToEvent { time: column(6).collect(), status: status.collect(), horizon: 5.0 };
        (binary.clone(), Self { outcome, ..binary })
    }

    fn cases(&self) -> &[bool] {
        self.training().cases()
    }

    fn unweighted(&self) -> Self {
        Self { weight: vec![1.0; self.weight.len()], ..self.clone() }
    }

    fn rows(&self, rows: &[u32]) -> Self {
        let (x, outcome) = (self.x.select_rows(rows), self.outcome.select(rows));
        Self { x, outcome, weight: select(&self.weight, rows), person: self.person.as_ref().map(|it| select(it, rows)) }
    }

    /// For a learner of times, each case has the event, and some others a competing one, at a time that its last column sets.
    fn suiting(&self, call: &Call) -> Self {
        let (Outcome::Binary(cases), true) = (&self.outcome, learners::traits(call).time_to_event) else {
            return self.clone();
        };
        let last = |row| self.x.columns().checked_sub(1).map_or(0.0, |column| self.x[(row, column)]);
        let end = |row: usize| match (cases[row], (last(row) * 1e3).sin().abs() * 4.0 + 0.5) {
            (true, time) => (time, Status::Event),
            (false, time) if time > 3.5 => (time, Status::Competing),
            _ => (5.0, Status::Censored),
        };
        let (time, status) = (0..cases.len()).map(end).unzip();
        Self { outcome: Outcome::TimeToEvent { time, status, horizon: 5.0 }, ..self.clone() }
    }

    pub fn training(&self) -> Training<'_> {
        let (person, seed) = (self.person.as_deref(), Seed(1));
        Training { x: &self.x, outcome: &self.outcome, weight: &self.weight, person, seed }
    }

    fn try_model(&self, model: &str) -> Result<Model> {
        let call = call(model);
        learners::fit(&call, &self.suiting(&call).training())
    }

    fn model(&self, model: &str) -> Model {
        self.try_model(model).unwrap_or_else(|error| panic!("{model}: {error}"))
    }

    fn scores(&self, model: &str, x: &Matrix) -> Vec<f64> {
        self.model(model).scores(x)
    }

    /// The stored model, its scores of these rows, and those of its own rows.
    fn everything(&self, model: &str, x: &Matrix) -> (Vec<u8>, Vec<f64>, Vec<f64>) {
        let fitted = self.model(model);
        let own = fitted.own_scores(&self.suiting(&call(model)).training());
        (postcard::to_stdvec(&fitted).unwrap(), fitted.scores(x), own)
    }
}

/// Numbers from `scikit.py` or `regression.R` in `tests/expected/learners`.
fn expected(name: &str) -> Vec<f64> {
    let numbers = |text| serde_json::from_str::<std::collections::BTreeMap<String, _>>(text).unwrap().remove(name);
    numbers(include_str!("../expected/learners/scikit.json"))
        .or_else(|| numbers(include_str!("../expected/learners/regression.json")))
        .unwrap()
}

fn greatest_difference(found: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).map(|(found, expected)| (found - expected).abs()).max_by(f64::total_cmp).unwrap_or(0.0)
}
