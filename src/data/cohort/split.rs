//! The `split` lines, applied in order.

use super::identity::{all_persons, fingerprints};
use super::{Cohort, Errors, Members, Partition, Role};
use crate::data::Table;
use crate::data::column::gather;
use crate::data::errors::all;
use crate::data::rank::crossed;
use crate::kernels::{Seed, mix};
use crate::lang::{Diagnostic, SplitRule, Study};
use crate::stats::Outcome;

const FIT: &str = "fit";

/// A row's line is a position among the splits, or else one of these two.
const UNPLACED: u32 = u32::MAX;
const REMAINDER: u32 = u32::MAX - 1;

pub fn rules(study: &Study) -> Vec<String> {
    let rule = |rule: &SplitRule| match rule {
        SplitRule::When(condition) => condition.to_string(),
        random => format!("{random:?}"),
    };
    study.splits.iter().map(|split| format!("{} = {}", split.name, rule(&split.rule))).collect()
}

pub fn partitions(
    study: &Study,
    cohort: &Cohort,
    members: &mut Members,
    base: Option<&Cohort>,
) -> Result<Vec<Partition>, Diagnostic> {
    // A variant that rewrites the split asks for other partitions.
    let base = base.filter(|base| base.split_rules == cohort.split_rules);
    let base_lines = base.map_or(Vec::new(), |base| lines_by_source_row(study, base));
    let mut lines = gather(&base_lines, &cohort.source_rows, UNPLACED);
    for (split, line) in study.splits.iter().zip(0..) {
        match &split.rule {
            SplitRule::When(condition) => {
                let holds = members.condition(condition, |row| lines[row] == UNPLACED)?;
                let hint = "decide it for every row, with `missing(…)`, or remove such rows in `cohort`";
                let problem = format!("the condition of `{}` is unknown", split.name);
                members.refuse(|row| lines[row] == UNPLACED && holds[row].is_none(), condition.span, &problem, hint)?;
                let taken =
                    lines.iter_mut().zip(holds).filter(|(line, holds)| **line == UNPLACED && *holds == Some(true));
                taken.for_each(|(placed, _)| *placed = line);
            }
            SplitRule::Random { share, by_outcome, by } => {
                let open = follow_persons(members.table, cohort, &base_lines, &mut lines, line);
                let seed = Seed(study.seed).derive("split", line as usize);
                let units = units(members.table, cohort, &open, *by_outcome, by, seed);
                draw(&units, *share).for_each(|row| lines[row as usize] = line);
            }
        }
    }
    let rows =
        |wanted: &dyn Fn(u32) -> bool| (0..lines.len() as u32).filter(|&row| wanted(lines[row as usize])).collect();
    let fit = Partition { name: FIT.into(), role: Role::Fit, rows: rows(&|line| line >= REMAINDER) };
    let others = study.splits.iter().zip(0..).map(|(split, own)| Partition {
        name: split.name.clone(),
        role: if split.test { Role::Test } else { Role::Calibration },
        rows: rows(&|line| line == own),
    });
    Ok([fit].into_iter().filter(|fit| !fit.rows.is_empty()).chain(others).collect())
}

fn lines_by_source_row(study: &Study, base: &Cohort) -> Vec<u32> {
    let mut lines = vec![UNPLACED; base.flow.source];
    for partition in &base.partitions {
        let line =
            study.splits.iter().position(|split| split.name == partition.name).map_or(REMAINDER, |line| line as u32);
        partition.rows.iter().for_each(|&row| lines[base.source_rows[row as usize] as usize] = line);
    }
    lines
}

/// A variant's new row follows its person, where this line has already drawn or passed over that person in the base
/// study. Returns the rows that are still to be drawn.
fn follow_persons(table: &Table, cohort: &Cohort, base_lines: &[u32], lines: &mut [u32], line: u32) -> Vec<u32> {
    let persons = if base_lines.is_empty() { None } else { all_persons(table) }.unwrap_or_default();
    let mut drawn = Vec::new();
    for (&person, &placed) in persons.iter().zip(base_lines).filter(|(_, placed)| (line..UNPLACED).contains(placed)) {
        drawn.resize(drawn.len().max(person as usize + 1), None);
        drawn[person as usize] = Some(placed == line);
    }
    let mut open = Vec::new();
    for (row, placed) in lines.iter_mut().enumerate().filter(|(_, placed)| **placed == UNPLACED) {
        let person = persons.get(cohort.source_rows[row] as usize);
        match person.and_then(|&person| *drawn.get(person as usize)?) {
            Some(true) => *placed = line,
            Some(false) => {}
            None => open.push(row as u32),
        }
    }
    open
}

/// The persons that a line draws from, or else the rows.
struct Units<'a> {
    rows: &'a [u32],
    /// For each of `rows`.
    unit: Vec<u32>,
    /// For each unit, its stratum and its random place in the queue.
    tickets: Vec<(u32, u64)>,
}

/// A person counts as a case if any row is, and has the other strata of the one row that its id singles out.
fn units<'a>(
    table: &Table,
    cohort: &Cohort,
    rows: &'a [u32],
    by_outcome: bool,
    by: &[String],
    seed: Seed,
) -> Units<'a> {
    let (unit, count) = cohort.units(rows);
    let fingerprints = fingerprints(table, &gather(&cohort.source_rows, rows, 0));
    let mut chosen = vec![None::<usize>; count as usize];
    let mut strata = vec![0; count as usize];
    for (position, &unit) in unit.iter().enumerate() {
        let chosen = chosen[unit as usize].get_or_insert(position);
        if fingerprints[position][0] < fingerprints[*chosen][0] {
            *chosen = position;
        }
        strata[unit as usize] |= u32::from(by_outcome && cohort.outcome.is_event(rows[position] as usize));
    }
    let chosen: Vec<usize> = chosen.into_iter().flatten().collect();
    let chosen_rows: Vec<u32> = chosen.iter().map(|&position| rows[position]).collect();
    for name in by {
        // Missing is a stratum of its own.
        let (groups, count) = cohort.columns[name].select(&chosen_rows).groups();
        strata =
            crossed(&strata, &groups.iter().map(|&group| group.min(count as u32)).collect::<Vec<_>>(), count + 1).0;
    }
    let tickets =
        strata.into_iter().zip(chosen).map(|(stratum, position)| (stratum, mix(seed.0 ^ fingerprints[position][1])));
    Units { rows, unit, tickets: tickets.collect() }
}

/// The rows of the first units in each stratum's queue. Each stratum's rounding is carried to the next, so that
/// small strata get their share too; they take turns in a random order, which no level's name can change.
fn draw<'a>(units: &'a Units, share: f64) -> impl Iterator<Item = u32> + 'a {
    let mut queue: Vec<(u32, u64, u32)> =
        units.tickets.iter().zip(0..).map(|(&(stratum, ticket), unit)| (stratum, ticket, unit)).collect();
    queue.sort_unstable();
    let mut strata: Vec<&[(u32, u64, u32)]> = queue.chunk_by(|a, b| a.0 == b.0).collect();
    strata.sort_by_key(|stratum| mix(stratum[0].1));
    let mut drawn = vec![false; queue.len()];
    let (mut seen, mut taken) = (0, 0);
    for stratum in strata {
        seen += stratum.len();
        let due = (share * seen as f64).round() as usize - taken;
        stratum.iter().take(due).for_each(|&(_, _, unit)| drawn[unit as usize] = true);
        taken += due;
    }
    units.rows.iter().zip(&units.unit).filter(move |(_, unit)| drawn[**unit as usize]).map(|(&row, _)| row)
}

/// Every partition has rows, and those that a model learns from have both outcomes.
pub fn check(study: &Study, cohort: &Cohort) -> Result<(), Errors> {
    let learner = study.learners().next().map(|(_, model, _)| model);
    if let (Some(model), None, Some(split)) = (learner, cohort.partition(FIT), study.splits.last()) {
        let error = Diagnostic::error(split.span, "the `split` lines take every row, and leave none to fit on");
        return Err(vec![
            error.related(model.span, "this model needs rows").hint("`fit` is what remains: narrow a line"),
        ]);
    }
    let check = |partition: &Partition| {
        let name = &partition.name;
        let span = study.splits.iter().find(|split| split.name == *name).map_or(study.outcome.span, |split| split.span);
        if partition.rows.is_empty() {
            let hint = "each `split` line takes from the cohort rows that the lines above it left";
            return Err(vec![Diagnostic::error(span, format!("the partition `{name}` is empty")).hint(hint)]);
        }
        let has = |event: bool, weighted: bool| {
            let counts = |row: usize| cohort.outcome.is_event(row) == event && (!weighted || cohort.weight[row] > 0.0);
            partition.rows.iter().any(|&row| counts(row as usize))
        };
        let needed: &[(bool, &str)] = match cohort.outcome {
            _ if learner.is_none() || partition.role == Role::Test => &[],
            Outcome::Binary(_) => &[(true, "case"), (false, "non-case")],
            Outcome::TimeToEvent { .. } => &[(true, "event by the horizon")],
        };
        let Some((event, lacking)) = needed.iter().find(|(event, _)| !has(*event, true)) else { return Ok(()) };
        let weight = if has(*event, false) { " with a positive weight" } else { "" };
        let message = format!("the partition `{name}` has no {lacking}{weight}, so no model can learn from it");
        Err(vec![
            Diagnostic::error(span, message)
                .hint("check the outcome's rule against the column's codes, and the `cohort` and `split` lines"),
        ])
    };
    all(cohort.partitions.iter().map(check)).map(drop)
}
