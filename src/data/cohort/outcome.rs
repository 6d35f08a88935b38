//! What happened to each eligible row.

use super::{Errors, Flow, Members, Step, UnknownOutcome, include_known};
use crate::data::Table;
use crate::data::errors::all;
use crate::lang::{Diagnostic, Expression, OutcomeRule, Study};
use crate::stats::{Outcome, Status};

type Classified = (Vec<u32>, Outcome, Option<UnknownOutcome>);

/// The rows that have an outcome, and that outcome.
pub fn classify(study: &Study, table: &Table, eligible: Vec<u32>, flow: &mut Flow) -> Result<Classified, Errors> {
    let mut members = Members::new(study, table, &eligible);
    match &study.outcome.rule {
        OutcomeRule::Binary { positive, negative } => {
            binary(study, &mut members, positive, negative.as_ref(), flow).map_err(|error| vec![error])
        }
        OutcomeRule::TimeToEvent { time, event, competing, horizon } => {
            let outcome = time_to_event(&mut members, time, event, competing.as_ref(), *horizon)?;
            Ok((eligible, outcome, None))
        }
    }
}

fn binary(
    study: &Study,
    members: &mut Members,
    positive: &Expression,
    negative: Option<&Expression>,
    flow: &mut Flow,
) -> Result<Classified, Diagnostic> {
    let is_case = members.condition(positive, |_| true)?;
    let is_control = match negative {
        Some(negative) => members.condition(negative, |_| true)?,
        None => is_case.iter().map(|case| case.map(|case| !case)).collect(),
    };
    let both = |row: usize| is_case[row] == Some(true) && is_control[row] == Some(true);
    let hint = "narrow one of the two rules, so that no row meets both";
    members.refuse(both, study.outcome.span, "the outcome is both `positive` and `negative`", hint)?;

    let (mut rows, mut cases, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for ((&row, &case), &control) in members.rows.iter().zip(&is_case).zip(&is_control) {
        if case == Some(true) || control == Some(true) {
            rows.push(row);
            cases.push(case == Some(true));
        } else if case.and(control).is_none() {
            unknown.push(row);
        }
    }
    if negative.is_some() || !unknown.is_empty() {
        flow.steps.push(Step {
            label: if negative.is_some() { "outcome neither positive nor negative" } else { "outcome unknown" }.into(),
            removed: members.rows.len() - rows.len(),
            unknown: unknown.len(),
            remaining: rows.len(),
            incomplete: unknown.len(),
            criterion: None,
            span: study.outcome.span,
        });
    }
    let unknown =
        (negative.is_none() && !unknown.is_empty()).then(|| responsible(study, members.table, positive, &unknown));
    Ok((rows, Outcome::Binary(cases), unknown))
}

fn responsible(study: &Study, table: &Table, positive: &Expression, rows: &[u32]) -> UnknownOutcome {
    let gaps = |name: String| {
        let column = table.column(&name)?;
        let count = rows.iter().filter(|&&row| column.is_missing(row as usize)).count();
        (count > 0).then_some((name, count))
    };
    let mut columns: Vec<(String, usize)> = study.names_behind([positive]).into_iter().filter_map(gaps).collect();
    columns.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    UnknownOutcome { rows: rows.len(), columns }
}

fn time_to_event(
    members: &mut Members,
    time: &Expression,
    event: &Expression,
    competing: Option<&Expression>,
    horizon: f64,
) -> Result<Outcome, Errors> {
    let times = members.numbers(time).map_err(|error| vec![error])?;
    // What happened after the horizon is cut away, so it need not be known.
    let within = |row: usize| times[row] <= horizon;
    let events = members.condition(event, within).map_err(|error| vec![error])?;
    let rivals =
        competing.map(|competing| members.condition(competing, within)).transpose().map_err(|error| vec![error])?;
    let rival = |row: usize| rivals.as_ref().map_or(Some(false), |rivals| rivals[row]);
    let competing = competing.unwrap_or(event);
    let has_event = |row: usize| within(row) && events[row] == Some(true);
    let has_rival = |row: usize| within(row) && rival(row) == Some(true);
    let undecided = |row: usize| within(row) && !has_event(row) && !has_rival(row);

    let checks = [
        members.refuse(|row| times[row].is_nan(), time.span, "the outcome's `time` is missing", &include_known(time)),
        members.refuse(
            |row| times[row] < 0.0,
            time.span,
            "the outcome's `time` is negative",
            &format!("to leave such rows out, add to `cohort`: `exclude when {time} < 0`"),
        ),
        members.refuse(|row| undecided(row) && events[row].is_none(), event.span, "the outcome's `event` is unknown", &include_known(event)),
        members.refuse(|row| undecided(row) && rival(row).is_none(), competing.span, "the outcome's `competing` is unknown", &include_known(competing)),
        members.refuse(
            |row| has_event(row) && has_rival(row),
            competing.span,
            "`event` and `competing` are both true",
            &format!("only the first to happen counts; if that is the event, write `competing = ({competing}) and not ({event})`"),
        ),
    ];
    all(checks.map(|check| check.map_err(|error| vec![error])))?;
    let status = |row| match (has_event(row), has_rival(row)) {
        (true, _) => Status::Event,
        (_, true) => Status::Competing,
        _ => Status::Censored,
    };
    Ok(Outcome::TimeToEvent {
        time: times.iter().map(|time| time.min(horizon) + 0.0).collect(),
        status: (0..times.len()).map(status).collect(),
        horizon,
    })
}
