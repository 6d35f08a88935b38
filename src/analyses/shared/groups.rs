//! Dividing rows by the levels of a column.

use crate::data::{Column, Levels};
use crate::lang::{Diagnostic, Expression};
use crate::tasks::Population;

/// What the group of missing values is called, and what else where a real level has that name.
pub const MISSING_LEVELS: [&str; 2] = ["missing", "(missing value)"];
const MOST_NUMBERS: usize = 50;
const MOST_LEVELS: usize = 200;

pub struct Group {
    pub level: String,
    /// Positions among the rows that were divided.
    pub members: Vec<u32>,
}

/// These cohort rows by each level that the cohort has or the study declares, and then those with a missing value.
/// A group may be empty, unless `split` itself keeps its value from these rows.
pub fn groups(population: Population, key: &str, rows: &[u32]) -> Result<Vec<Group>, Diagnostic> {
    let column = &*population.cohort.columns[key];
    let Levels { names, rows: level_of, .. } = column.to_levels();
    let is_declared = matches!(column, Column::Category(_) | Column::Logical(_));

    let splits = population.study.split_conditions().flat_map(Expression::walk).any(|part| part.name() == Some(key));

    let place = |level: u32| (level as usize).min(names.len());
    let mut is_kept = vec![is_declared; names.len() + 1];
    level_of.iter().for_each(|&level| is_kept[place(level)] |= !splits);
    is_kept[names.len()] = false;
    rows.iter().for_each(|&row| is_kept[place(level_of[row as usize])] = true);
    refuse_too_many(key, column, is_kept[..names.len()].iter().filter(|&&is_kept| is_kept).count())?;

    let mut members = vec![Vec::new(); names.len() + 1];
    (0..).zip(rows).for_each(|(position, &row)| members[place(level_of[row as usize])].push(position));
    let missing = MISSING_LEVELS[usize::from(names.iter().any(|name| name == MISSING_LEVELS[0]))];
    let all = names.into_iter().chain([missing.to_owned()]).zip(members).zip(is_kept);
    Ok(all.filter(|(_, is_kept)| *is_kept).map(|((level, members), _)| Group { level, members }).collect())
}

fn refuse_too_many(key: &str, column: &Column, count: usize) -> Result<(), Diagnostic> {
    let (most, hint) = match column.levels() {
        None => (MOST_NUMBERS, format!("cut it into groups with `bands({key}, […])`")),
        Some(_) => (MOST_LEVELS, "merge its levels with `case`".to_owned()),
    };
    let message = format!("`{key}` has {count} distinct values, and can make at most {most} groups");
    if count > most { Err(Diagnostic::error(None, message).hint(hint)) } else { Ok(()) }
}
