//! Finding a column's values in a list that the study wrote: for `in`, `levels` and missing codes.

use std::collections::HashMap;

use super::column::spell;
use super::{Column, Levels};
use crate::lang::{Literal, Operator, dates};

pub const UNLISTED: u32 = Levels::MISSING - 1;

/// For each row, the position of the first literal that it equals, `UNLISTED` or `Levels::MISSING`.
pub fn lookup(column: &Column, literals: &[&Literal]) -> Vec<u32> {
    match column.levels() {
        Some(levels) => levels.spread(&lookup_levels(levels, literals), Levels::MISSING),
        None => {
            let read = if matches!(column, Column::Date(_)) { dates::parse } else { |text: &str| text.parse().ok() };
            lookup_numbers(&column.numbers().unwrap_or_default(), literals, read)
        }
    }
}

/// The column with these codes made missing. A level that is one of them is no level any more.
pub fn without(column: Column, codes: &[&Literal]) -> Column {
    let remaining = |levels: &Levels| {
        let found = lookup_levels(levels, codes);
        levels.keep(&(0..found.len() as u32).filter(|&level| found[level as usize] == UNLISTED).collect::<Vec<_>>())
    };
    match &column {
        Column::Category(levels) => Column::Category(remaining(levels)),
        Column::Text(levels) => Column::Text(remaining(levels)),
        _ => {
            let found = lookup(&column, codes).into_iter().zip(0..);
            let rows = found.map(|(found, row)| if found == UNLISTED { row } else { Levels::MISSING });
            column.select(&rows.collect::<Vec<_>>())
        }
    }
}

/// A literal as a text file would spell it.
pub fn spelling(literal: &Literal) -> Option<String> {
    Column::constant(literal, 1).text(0)
}

fn lookup_levels(levels: &Levels, literals: &[&Literal]) -> Vec<u32> {
    let mut by_name = HashMap::new();
    for (literal, position) in literals.iter().zip(0..) {
        let name = match literal {
            Literal::Number(number) => levels.codes.is_none().then(|| spell(*number)),
            other => spelling(other),
        };
        by_name.entry(name).or_insert(position);
    }
    let by_code = levels.codes.as_ref().map(|codes| lookup_numbers(codes, literals, |_| None));
    let position = |(level, name): (usize, &String)| {
        let named = by_name.get(&Some(name.clone())).copied().unwrap_or(UNLISTED);
        by_code.as_ref().map_or(named, |coded| named.min(coded[level]))
    };
    levels.names.iter().enumerate().map(position).collect()
}

fn lookup_numbers(values: &[f64], literals: &[&Literal], read: fn(&str) -> Option<f64>) -> Vec<u32> {
    let mut listed: Vec<(f64, u32)> = literals
        .iter()
        .zip(0..)
        .filter_map(|(literal, position)| Some((literal.number(read)? + 0.0, position)))
        .collect();
    listed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let first_from = |value| listed.partition_point(|entry| Operator::Less.apply(entry.0, value) == 1.0);
    let position = |&value: &f64| match listed.get(first_from(value)) {
        _ if value.is_nan() => Levels::MISSING,
        Some(&(code, position)) if Operator::Equal.apply(code, value) == 1.0 => position,
        _ => UNLISTED,
    };
    values.iter().map(position).collect()
}
