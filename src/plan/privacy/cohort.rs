//! The sizes of the cohort and its partitions, the flow that led to them, and the sources.

use super::censor::{Censor, Change};
use super::key::{Dimension, Key};
use super::ledger::Rank;
use super::reader::Cell;
use crate::results::{self, Count, Results};

pub fn visit(results: &mut Results, censor: &mut Censor) {
    censor.visit("the sizes of the cohort and its partitions", Rank::Size);
    let cohort = group(&mut results.cohort, &Key::default(), censor);
    for (name, partition) in &mut results.partitions {
        group(&mut partition.group, &Key::partition(name), censor);
    }
    censor.visit("the flow of participants", Rank::Flow);
    let Some(source) = apart(&mut results.flow.source, "source".to_owned(), censor) else { return };
    flow(results, source, cohort, censor);
    censor.visit("the sources and their joins", Rank::Flow);
    sources(results, source, censor);

    // With no `cluster`, each row of the sources is one.
    let is_by_row = !results.study.survey.contains_key("cluster");
    let is_size = |cell: &Cell| censor.cells[*cell].rank <= Rank::Flow && !censor.key(*cell).is_flagged();
    let sizes: Vec<Cell> = (0..censor.cells.len()).filter(is_size).collect();
    for partition in results.partitions.values_mut() {
        partition.design.take_if(|_| is_by_row && censor.refuses(&sizes, Change::Figures));
    }
}

fn group(stated: &mut results::Group, key: &Key, censor: &mut Censor) -> Option<Cell> {
    let group = censor.group(key, stated.n?, stated.events);
    censor.count(&mut stated.n, group.n);
    // The rows beyond each person's first are counted by the difference.
    part(&mut stated.persons, &key.and(Dimension::Other("person".to_owned()), "first row"), censor);
    let Some([events, _]) = group.classes else { return Some(group.n) };
    censor.count(&mut stated.events, events);
    let verdict = censor.at_horizon(censor.rate(&group.cells()));
    stated.prevalence = censor.figure(stated.prevalence, verdict);
    let follow_up = stated.follow_up.as_mut();
    if let Some(follow_up) = follow_up {
        for (count, end) in [(&mut follow_up.censored, "censored"), (&mut follow_up.competing, "competing")] {
            part(count, &key.ended(end), censor);
        }
    }
    // Where nearly all reach the horizon, the total time tells how many they are.
    stated.follow_up.take_if(|_| censor.refuses(&group.cells(), Change::Figures));
    Some(group.n)
}

fn part(count: &mut Count, key: &Key, censor: &mut Censor) -> Option<Cell> {
    let cell = censor.stated(key, (*count)?);
    censor.count(count, cell);
    Some(cell)
}

fn apart(count: &mut Count, name: String, censor: &mut Censor) -> Option<Cell> {
    part(count, &Key::apart(name), censor).inspect(|&cell| _ = censor.echoes.insert(cell))
}

fn flow(results: &mut Results, source: Cell, cohort: Option<Cell>, censor: &mut Censor) -> Option<()> {
    let mut before = source;
    for (position, step) in results.flow.steps.iter_mut().enumerate() {
        let removed = apart(&mut step.removed, format!("removed {position}"), censor)?;
        let remaining = apart(&mut step.remaining, format!("remaining {position}"), censor)?;
        let unknown = apart(&mut step.unknown, format!("unknown {position}"), censor)?;
        let keeps_unknown = results.study.eligibility.get(position).is_some_and(|criterion| !criterion.include);
        censor.sum(before, &[removed, remaining]);
        censor.sum(if keeps_unknown { remaining } else { removed }, &[unknown]);
        before = remaining;
    }
    censor.sum(before, &[cohort?]);
    Some(())
}

fn sources(results: &mut Results, source: Cell, censor: &mut Censor) {
    let (mut read, mut joined) = (Vec::new(), Vec::new());
    for (position, file) in results.sources.iter_mut().enumerate() {
        let Some(rows) = apart(&mut file.rows, format!("file {position}"), censor) else { continue };
        match results.flow.joins.iter().any(|join| join.source == file.name) {
            true => joined.push((&file.name, rows)),
            false => read.push(rows),
        }
    }
    if read.iter().map(|&rows| censor.value(rows)).sum::<usize>() == censor.value(source) {
        censor.sum(source, &read);
    }
    for (position, join) in results.flow.joins.iter_mut().enumerate() {
        let unmatched = apart(&mut join.unmatched, format!("unmatched {position}"), censor);
        let unused = apart(&mut join.unused, format!("unused {position}"), censor);
        let Some((unmatched, unused)) = unmatched.zip(unused) else { continue };
        for &(_, rows) in joined.iter().filter(|(name, _)| **name == join.source) {
            let Some(used) = censor.value(rows).checked_sub(censor.value(unused)) else { continue };
            let matched = censor.implied(&Key::apart(format!("matched {position} {rows}")), used);
            censor.sum(rows, &[unused, matched]);
            // In a one-to-one join, the matched rows are also those of the file that it adds to.
            match read.iter().find(|&&table| censor.value(table) == used + censor.value(unmatched)) {
                Some(&table) => censor.sum(table, &[unmatched, matched]),
                None if censor.value(unmatched) <= censor.value(source) => censor.sum(source, &[unmatched]),
                None => {}
            }
        }
    }
}
