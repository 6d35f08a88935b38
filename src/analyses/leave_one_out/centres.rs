//! The centres: each one's own rows, and those that its model learns from.

use crate::analyses::shared::{Group, groups};
use crate::data::Role;
use crate::engine::Ref;
use crate::kernels::select;
use crate::lang::Diagnostic;
use crate::learn::folds::units;
use crate::stats::Resampling;
use crate::tasks::{self, Learning, Observed, Planner, Population, Selection};

pub struct Centre {
    pub level: String,
    /// Of the cohort.
    pub rows: Vec<u32>,
    pub learning: Learning,
    pub held_out: Selection,
    pub observed: Ref<Observed>,
}

pub fn centres(planner: &mut Planner, by: &str) -> Result<Vec<Centre>, Diagnostic> {
    let (base, whole) = (planner.base, Learning::whole(planner.base));
    let [fit, calibration] =
        [Role::Fit, Role::Calibration].map(|role| base.partition(role).map_or(&[][..], |partition| &partition.rows));
    let mut found = groups(base, by, &[fit, calibration].concat())?;
    let mut group_of = vec![0; fit.len() + calibration.len()];
    (0..).zip(&found).for_each(|(group, found)| found.members.iter().for_each(|&row| group_of[row as usize] = group));
    found.iter_mut().for_each(|group| group.members.retain(|&row| (row as usize) < fit.len()));
    if found.iter().filter(|group| !group.members.is_empty()).count() < 2 {
        let message = format!("`{by}` makes only one group of the fit partition, so none would be left to learn from");
        return Err(Diagnostic::error(None, message).hint("name the centre, region or period of each row in `by`"));
    }
    let mut constant =
        |name: &str, part: &[u32]| planner.graph.constant(format!("the groups of {name} by {by}"), part.to_vec());
    let of_fit = constant("fit", &group_of[..fit.len()]);
    let of_calibration = whole.calibration.as_ref().map(|rows| (rows, constant("calibration", &group_of[fit.len()..])));
    let centre = |(group, Group { level, members }): (u32, Group)| {
        let rows = select(fit, &members);
        let rest = fit.iter().zip(&group_of).filter(|(_, own)| **own != group).map(|(&row, _)| row);
        let rest = tasks::subjects(base.cohort, &rest.collect::<Vec<_>>());
        if rest.outcome.short_follow_up(&rest.weight).is_some() {
            let message = format!(
                "only the group \"{level}\" of `{by}` is followed to the horizon, so the others cannot learn the risk there"
            );
            return Err(Diagnostic::error(None, message).hint("shorten `horizon`, or remove the analysis"));
        }
        let (others, held_out) = whole.fit.apart(of_fit, group);
        let calibration = of_calibration.map(|(rows, groups)| rows.apart(groups, group).0);
        let label = format!("the outcomes and intervals of group {} by {by}", group + 1);
        let observed = planner.graph.constant(label, observed(base, &rows)?);
        Ok(Centre { level, rows, learning: Learning { fit: others, calibration }, held_out, observed })
    };
    (0..).zip(found).filter(|(_, group)| !group.members.is_empty()).map(centre).collect()
}

/// A centre that is one cluster of the design has no variance in it, so its own participants are resampled.
fn observed(Population { study, cohort, .. }: Population, rows: &[u32]) -> Result<Observed, Diagnostic> {
    let (subjects, mut resampling) = (tasks::subjects(cohort, rows), tasks::design_resampling(study, cohort, rows)?);
    if resampling.cluster.iter().all(|&cluster| cluster == resampling.cluster[0]) {
        let (cluster, count) = units(&subjects);
        resampling = Resampling { cluster, strata: vec![count as u32], rao_wu: false, ..resampling };
    }
    Ok(Observed { outcome: subjects.outcome, weight: subjects.weight, resampling })
}
