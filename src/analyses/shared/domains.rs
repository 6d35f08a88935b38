//! A model's metrics in each of some groups of rows.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{Assessed, Group, groups};
use crate::engine::{Failure, Inputs, Note, Ref, Task};
use crate::kernels::select;
use crate::lang::Diagnostic;
use crate::schema::{Fallback, Kind, Setting, Settings, Value};
use crate::stats::{self, Draws, Metric, Predictions};
use crate::tasks::{Observed, Planner};

pub const BY: Setting =
    Setting::new("by", Kind::List(&Kind::Column), Fallback::Required, "the variables whose levels make the groups");

/// What `BY` names, each once.
pub fn columns(settings: &Settings) -> IndexSet<&str> {
    settings.list("by").iter().filter_map(Value::text).collect()
}

/// Every metric that applies, with its replicates, on some of the observed rows as a domain of their design.
#[derive(Serialize, Deserialize)]
pub struct Domain {
    pub predictions: Ref<Predictions>,
    pub observed: Ref<Observed>,
    pub members: Ref<Vec<u32>>,
}

pub type Metrics = Vec<(Metric, Draws)>;

impl Task for Domain {
    const KIND: &'static str = "domain";
    type Output = Metrics;

    fn run(&self, inputs: &Inputs) -> Result<Metrics, Failure> {
        let (observed, members) = (inputs.get(self.observed)?, inputs.get(self.members)?);
        let (outcome, predictions) =
            (observed.outcome.select(&members), inputs.get(self.predictions)?.select(&members));
        let (weight, resampling) = (select(&observed.weight, &members), observed.resampling.select(&members));
        let metrics = stats::metrics_for(&outcome, &predictions);
        let draws = stats::draws(&metrics, &outcome, &predictions, &weight, &resampling);
        Ok(metrics.into_iter().zip(draws).collect())
    }
}

/// Each group by this column, with the model's metrics in it. All groups share their replicates.
pub fn plan<'a>(
    planner: &mut Planner<'a>,
    assessed: &Assessed<'a>,
    by: &str,
) -> Result<Vec<(Group, Ref<Metrics>)>, Diagnostic> {
    let Assessed { entry, reported, .. } = assessed;
    let (predictions, observed) = (planner.predictions(entry, *reported), planner.observed(*reported)?);
    let (rows, replicates) = (&reported.partition.rows, reported.population.study.intervals.replicates);
    let domain = |(position, group): (usize, Group)| {
        let (name, size) = (format!("group {} by {by}", position + 1), group.members.len());
        let members = planner.graph.constant(format!("the rows of {name} in {}", reported.name), group.members.clone());
        // Every cluster of the partition is drawn, however small the group.
        let seconds = ((4 * size + rows.len()) * replicates) as f64 * 1e-9;
        let note = Note::new(format!("performance of {assessed}, {name}"))
            .cost(seconds, (size * 200 + rows.len() * 32) as u64);
        (group, planner.graph.add(Domain { predictions, observed, members }, note))
    };
    Ok(groups(reported.population, by, rows)?.into_iter().enumerate().map(domain).collect())
}
