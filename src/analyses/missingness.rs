//! How often each predictor is missing.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::shared::{BY, VARIABLES, words};
use super::shared::{Fields, Grouping, predictor_sets};
use super::{Analysis, Collect, Request};
use crate::lang::Diagnostic;
use crate::results::{self, Axis, Chart, Heading, Mark, Row, View};
use crate::schema::Declaration;
use crate::stats::Undefined;
use crate::tasks::Planner;

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "missingness",
        summary: "the share of missing values in each predictor",
        settings: &[BY, VARIABLES],
    },
    tasks: &[],
    blind: true,
    check: |_, _| Ok(()),
    plan,
};

/// Counting is quicker than hashing the columns for a task would be.
fn plan<'a>(request: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let (cohort, grouping, listed) =
        (planner.base.cohort, Grouping::new(request, planner)?, request.settings.list("variables"));
    let variables: IndexSet<String> =
        predictor_sets(planner, listed).into_iter().flat_map(|setup| setup.predictors).collect();
    if variables.is_empty() {
        return Err(
            Diagnostic::error(None, "the study has no predictors to look at").hint("list some with `variables = […]`")
        );
    }
    let named = words::quoted(variables.iter().map(|name| &request.labels[name]));
    let what = if listed.is_empty() { "each predictor" } else { &named };
    let method = format!(
        "We counted the missing values of {what} in {}, without weights and before any imputation.",
        grouping.words
    );
    Ok(Box::new(move |_| {
        let of_variables = |names: &[&String], label: &str| -> Vec<Row> {
            let columns: Vec<_> = names.iter().map(|&name| &cohort.columns[name]).collect();
            let of_group = |(level, rows): &(String, Vec<u32>)| {
                let missing = rows
                    .par_iter()
                    .filter(|&&row| columns.iter().any(|column| column.is_missing(row as usize)))
                    .count();
                let row = grouping
                    .row(level)
                    .with("variable", (names.len() == 1).then(|| names[0].as_str()))
                    .with("label", label);
                let row = row
                    .with("n", rows.len())
                    .with("missing", missing)
                    .with("share", missing as f64 / rows.len() as f64);
                row.with("reason", rows.is_empty().then(|| Undefined::NoRows.to_string()))
            };
            grouping.groups.iter().map(of_group).collect()
        };
        let mut rows: Vec<Row> =
            variables.iter().flat_map(|name| of_variables(&[name], &request.labels[name])).collect();
        if variables.len() > 1 {
            rows.extend(of_variables(&variables.iter().collect::<Vec<_>>(), "Any of these"));
        }
        Ok(present(rows, grouping.pattern(), method.clone()))
    }))
}

fn present(rows: Vec<Row>, group: String, method: String) -> results::Analysis {
    let view = View {
        caption: "Missing values, as the number and the unweighted percentage of participants".to_owned(),
        keys: vec![Heading::new("Variable", "{label}")],
        across: Some(group.clone()),
        values: vec![Heading::new("", "{missing:count} ({share:%1})")],
        ..View::default()
    };
    let mark =
        Mark::HeatMap { row: "{label}".to_owned(), column: group, value: Axis::new("share", "Percentage missing") };
    let chart =
        Chart { caption: "Percentage of participants with a missing value".to_owned(), table: None, panel: None, mark };
    results::Analysis {
        title: "Missing values".to_owned(),
        method,
        rows,
        views: vec![view],
        charts: vec![chart],
        ..Default::default()
    }
}
