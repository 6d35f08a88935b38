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

/// The model never saw the rows of zero weight, so it scores them as new ones.
pub fn own_scores(model: &impl Fitted, data: &Training) -> Vec<f64> {
    let own = on_weighted_rows(data, |data| model.own_scores(data));
    if own.len() == data.weight.len() {
        return own;
    }
    let unseen: Vec<u32> = (0..data.weight.len() as u32).filter(|&row| !has_weight(data, row)).collect();
    let (mut own, mut unseen) = (own.into_iter(), model.scores(&data.x.select_rows(&unseen)).into_iter());
    (0..data.weight.len() as u32)
        .filter_map(|row| if has_weight(data, row) { own.next() } else { unseen.next() })
        .collect()
}

fn has_weight(data: &Training, row: u32) -> bool {
    data.weight[row as usize] > 0.0
}

fn on_weighted_rows<T>(data: &Training, work: impl FnOnce(&Training) -> T) -> T {
    let rows: Vec<u32> = (0..data.weight.len() as u32).filter(|&row| has_weight(data, row)).collect();
    if rows.len() == data.weight.len() { work(data) } else { data.with_rows(&rows, work) }
}

fn check<L: Learner>(learner: &L, data: &Training) -> Result<()> {
    let timed = matches!(data.outcome, Outcome::TimeToEvent { .. });
    if learner.traits().time_to_event != timed {
        return Err(Error::WrongOutcome(L::DECLARATION.name));
    }
    let has = |event| (0..data.weight.len()).any(|row| data.weight[row] > 0.0 && data.outcome.is_event(row) == event);
    match (has(true), timed || has(false)) {
        (false, _) => Err(Error::OneClass(if timed { "event" } else { "case" })),
        (_, false) => Err(Error::OneClass("non-case")),
        _ => Ok(()),
    }
}
