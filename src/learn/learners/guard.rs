//! What every learner may take for granted about its rows.

use crate::kernels::Matrix;
use crate::learn::{Error, Fitted, Learner, Result, Training};
use crate::schema::Call;
use crate::stats::Outcome;

pub fn fit<L: Learner>(learner: &L, data: &Training) -> Result<L::Model> {
    check(learner, data)?;
    on_weighted_rows(data, |data| learner.fit(data))
}

pub fn fit_and_score<L: Learner>(calls: &[&Call], data: &Training, targets: &[&Matrix]) -> Vec<Result<Vec<Vec<f64>>>> {
    let siblings: Vec<L> = calls.iter().map(|call| L::new(&call.settings)).collect();
    match check(&siblings[0], data) {
        Ok(()) => on_weighted_rows(data, |data| L::fit_and_score(&siblings, data, targets)),
        Err(error) => vec![Err(error); calls.len()],
    }
}

pub fn own_scores(model: &impl Fitted, data: &Training) -> Vec<f64> {
    with_unseen(model, data.x, &weighted_rows(data), on_weighted_rows(data, |data| model.own_scores(data)))
}

/// Scores for all of `x`: the given ones for the rows that the model saw, and new ones for the rest.
pub fn with_unseen(model: &impl Fitted, x: &Matrix, seen: &[u32], own: Vec<f64>) -> Vec<f64> {
    if seen.len() == x.rows() {
        return own;
    }
    let mut scores = vec![None; x.rows()];
    seen.iter().zip(own).for_each(|(&row, score)| scores[row as usize] = Some(score));
    let unseen: Vec<u32> = (0..x.rows() as u32).filter(|&row| scores[row as usize].is_none()).collect();
    let mut new = model.scores(&x.select_rows(&unseen)).into_iter();
    scores.into_iter().filter_map(|score| score.or_else(|| new.next())).collect()
}

fn weighted_rows(data: &Training) -> Vec<u32> {
    (0..data.weight.len() as u32).filter(|&row| data.weight[row as usize] > 0.0).collect()
}

fn on_weighted_rows<T>(data: &Training, work: impl FnOnce(&Training) -> T) -> T {
    if data.weight.iter().all(|&weight| weight > 0.0) { work(data) } else { data.with_rows(&weighted_rows(data), work) }
}

fn check<L: Learner>(learner: &L, data: &Training) -> Result<()> {
    let timed = matches!(data.outcome, Outcome::TimeToEvent { .. });
    if learner.traits().time_to_event != timed {
        return Err(Error::WrongOutcome(L::DECLARATION.name));
    }
    match data.outcome {
        Outcome::Binary(cases) => check_classes(cases, data.weight),
        Outcome::TimeToEvent { .. } => check_class(&data.outcome.cases(), data.weight, true, "events"),
    }
}

/// Refuses rows that lack cases or non-cases.
pub fn check_classes(cases: &[bool], weight: &[f64]) -> Result<()> {
    check_class(cases, weight, true, "cases")?;
    check_class(cases, weight, false, "non-cases")
}

fn check_class(cases: &[bool], weight: &[f64], class: bool, name: &'static str) -> Result<()> {
    let has_it = cases.iter().zip(weight).any(|(&case, &weight)| case == class && weight > 0.0);
    if has_it { Ok(()) } else { Err(Error::OneClass(name)) }
}
