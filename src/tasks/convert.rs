//! The same values, as each layer's own types.

use rayon::prelude::*;

use crate::data::{self, Cohort, Column, Levels};
use crate::kernels::{Seed, every_row, select};
use crate::lang::{Diagnostic, Study, as_number};
use crate::learn::{Feature, Frame, Scale, Subjects, folds};
use crate::schema::Value;
use crate::stats::Resampling;
use crate::{results, stats};

/// These rows of the cohort. Persons are numbered afresh, so that other rows leave no trace.
pub fn subjects(cohort: &Cohort, rows: &[u32]) -> Subjects {
    let outcome = cohort.outcome.select(rows);
    let person = cohort.person.as_ref().map(|person| select(person, rows));
    let mut subjects = Subjects { outcome, weight: select(&cohort.weight, rows), person };
    subjects.person = subjects.person.is_some().then(|| folds::units(&subjects).0);
    subjects
}

/// These rows of a column, knowing only the levels that they hold.
pub fn feature(column: &Column, rows: &[u32]) -> Feature {
    match column {
        Column::Number(values) | Column::Date(values) => Feature { scale: Scale::Number, values: select(values, rows) },
        Column::Logical(values) => {
            let value = |&row: &u32| as_number(values[row as usize]);
            Feature { scale: Scale::Logical, values: rows.iter().map(value).collect() }
        }
        Column::Category(levels) | Column::Text(levels) => {
            let value = |level| if level == Levels::MISSING { f64::NAN } else { f64::from(level) };
            let values = select(&levels.rows, rows).into_iter().map(value).collect();
            Feature { scale: Scale::Category(levels.names.clone()), values }.compact(&every_row(rows.len()))
        }
    }
}

pub fn frame(cohort: &Cohort, predictors: &[String], rows: &[u32]) -> Frame {
    Frame {
        rows: rows.len(),
        features: predictors.par_iter().map(|name| feature(&cohort.columns[name], rows)).collect(),
    }
}

/// The replicates for the intervals of these rows of the cohort.
pub fn design_resampling(study: &Study, cohort: &Cohort, rows: &[u32]) -> Result<Resampling, Diagnostic> {
    let data::Design { cluster, strata } = cohort.design(rows)?;
    let (rao_wu, replicates) = (study.intervals.rao_wu, study.intervals.replicates);
    Ok(Resampling { cluster, strata, rao_wu, replicates, seed: Seed(study.seed).derive("intervals", 0) })
}

pub fn estimate(estimate: stats::Estimate) -> results::Estimate {
    let stats::Estimate { estimate, se, lower, upper, reason } = estimate;
    results::Estimate { estimate, se, lower, upper, reason }
}

/// A setting as `results.json` holds it.
pub fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
        Value::Number(number) => (*number).into(),
        Value::Logical(logical) => (*logical).into(),
        Value::List(items) => items.iter().map(json).collect(),
        other => other.text().map_or_else(|| other.to_string(), str::to_owned).into(),
    }
}
