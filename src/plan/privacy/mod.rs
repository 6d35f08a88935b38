//! Withholding small counts, and all that would tell them.
//!
//! One walk over the results is made twice. The first enters each count in a `Ledger`, under a key that says who is
//! counted. Sums follow from the keys, and the ledger releases every count that leaves the small ones beyond a
//! reader's arithmetic. The second walk takes out the rest, with the figures that rest on them.

mod censor;
mod cohort;
mod cuts;
mod findings;
mod key;
mod ledger;
mod models;
mod names;
mod performance;
mod personal;
mod reader;
mod rows;
mod sums;
mod tables;

use censor::Censor;
use key::{Dimension, Key};
use ledger::Rank;
use names::Aliases;

use crate::results::{Analysis, Results};

pub fn suppress(results: &mut Results) {
    if !results.study.public {
        let mut censor = Censor::new(results.study.suppress_below as usize);
        personal::set_aside(results, &mut censor);
        if censor.limit > 1 {
            withhold(results, &mut censor);
        }
        results.suppressed = censor.sentences();
        results.study.rounded = censor.has_rounded();
    }
    // A field that starts with an underscore was stated for this module alone.
    for (.., analysis) in analyses(&mut results.characteristics, &mut results.analyses) {
        let rows = analysis.every_table().flatten();
        rows.for_each(|row| row.retain(|field, _| !field.starts_with('_')));
    }
}

fn withhold(results: &mut Results, censor: &mut Censor) {
    let scope = scope(results);
    walk(results, &scope, censor);
    censor.settle();
    let censored = results.partitions.values().filter_map(|partition| partition.group.follow_up.as_ref()?.censored);
    censor.censored = censored.collect();
    walk(results, &scope, censor);
    let aliases = Aliases::new(&results.study, censor);
    for (place, rank, analysis) in analyses(&mut results.characteristics, &mut results.analyses) {
        censor.visit(place, rank);
        aliases.rename(analysis, censor);
    }
    models::visit(results, &aliases, censor);
    findings::visit(&mut results.findings, censor);
}

/// The rows that a description divides by a column. A blind run leaves the test partitions out.
fn scope(results: &Results) -> (Key, usize) {
    let seen = results
        .partitions
        .iter()
        .filter(|(name, _)| *name != "cv" && !(results.study.blind && results.study.is_test(name)));
    let n: usize = seen.filter_map(|(_, partition)| partition.group.n).sum();
    (
        if Some(n) == results.cohort.n {
            Key::default()
        } else {
            Key::default().and(Dimension::Version, "development")
        },
        n,
    )
}

fn walk(results: &mut Results, (scope, n): &(Key, usize), censor: &mut Censor) {
    cohort::visit(results, censor);
    censor.implied(scope, *n);
    performance::visit(results, censor);
    let context = rows::Context { best: &results.best, scope };
    for (place, rank, analysis) in analyses(&mut results.characteristics, &mut results.analyses) {
        censor.visit(place, rank);
        tables::visit(analysis, &context, censor);
    }
}

fn place(name: &str) -> String {
    format!("the analysis “{name}”")
}

fn analyses<'a>(
    characteristics: &'a mut Analysis,
    named: &'a mut indexmap::IndexMap<String, Analysis>,
) -> impl Iterator<Item = (String, Rank, &'a mut Analysis)> {
    let first = ("the characteristics of the participants".to_owned(), Rank::Characteristics, characteristics);
    [first].into_iter().chain(named.iter_mut().map(|(name, analysis)| (place(name), Rank::Analysis, analysis)))
}
