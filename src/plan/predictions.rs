//! `private/predictions.csv`: each reported row's prediction by each model.

use std::fmt::Write;

use rayon::prelude::*;

use super::{Performance, Plan};
use crate::engine::{Failure, Run};
use crate::results::cell;
use crate::stats::{Outcome, Status};

impl Plan<'_> {
    pub fn predictions_csv(&self, run: &Run) -> Result<Vec<u8>, Failure> {
        let (cohort, table) = (&self.checked.cohort, &self.checked.table);
        let (design, has_datasets) = (cohort.design_columns(), self.checked.study.datasets.len() > 1);
        let mut header = vec!["id", "partition", "scenario", "model", "outcome", "probability"];
        header.extend(design.iter().map(|(name, _)| name));
        header.extend(self.checked.study.has_time().then_some(["time", "competing"]).into_iter().flatten());
        header.extend(has_datasets.then_some("dataset"));

        // A row's own cells are the same for every model, so they are spelled once.
        let spell = |&row: &u32| {
            let (row, source) = (row as usize, cohort.source_rows[row as usize] as usize);
            let mut tail: Vec<String> =
                design.iter().map(|(_, column)| cell(&column.text(row).unwrap_or_default())).collect();
            if let Outcome::TimeToEvent { time, status, .. } = &cohort.outcome {
                tail.extend([time[row].to_string(), u8::from(status[row] == Status::Competing).to_string()]);
            }
            tail.extend(has_datasets.then(|| cell(table.dataset(source))));
            (
                cell(&table.id(source)),
                u8::from(cohort.outcome.is_event(row)),
                tail.iter().flat_map(|cell| [",", cell]).collect::<String>(),
            )
        };
        let mut parts = vec![header.join(",") + "\n"];
        for reported in &self.reported {
            let rows: Vec<_> = reported.partition.rows.par_iter().map(spell).collect();
            let lines = |planned: &Performance| {
                let names = [reported.name, &planned.scenario, &planned.model].map(cell).join(",");
                let mut lines = String::new();
                for ((id, outcome, tail), probability) in rows.iter().zip(&run.get(planned.predictions)?.values) {
                    writeln!(lines, "{id},{names},{outcome},{probability}{tail}")?;
                }
                Ok(lines)
            };
            let own = self.performances.par_iter().filter(|planned| planned.reported.name == reported.name);
            parts.extend(own.map(lines).collect::<Result<Vec<_>, Failure>>()?);
        }
        Ok(parts.concat().into_bytes())
    }
}
