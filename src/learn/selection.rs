//! Choosing among a scenario's terms, from the rows that are learned from and no others.

use indexmap::IndexSet;

use super::{Encoded, Preparation, Subjects, Term, View};
use crate::kernels::Matrix;
use crate::schema::Call;
use crate::stats::{selection, unit_weight};

/// The terms that one step of `select` keeps, among those that the encoder still has.
pub fn kept_terms(step: &Call, prepared: &Preparation, view: View, subjects: &Subjects, terms: &[Term]) -> Vec<usize> {
    let columns: Vec<Encoded> = prepared.encoder.dropping_first_levels(true).columns;
    let mut candidates: Vec<usize> = columns.iter().map(|column| column.term).collect();
    candidates.dedup();
    if step.name == "missing_below" {
        let is_missing = |term: usize, row: u32| {
            terms[term].features().iter().any(|&feature| view.frame.features[feature].values[row as usize].is_nan())
        };
        let share =
            |term| view.rows.iter().filter(|&&row| is_missing(term, row)).count() as f64 / view.rows.len() as f64;
        candidates.retain(|&term| share(term) < step.settings.number("share"));
        return candidates;
    }
    let tables: Vec<Matrix> = (0..prepared.tables()).map(|table| prepared.matrix(view, table, &columns)).collect();
    let (weight, limit) = (unit_weight(&subjects.weight), libm::log(step.settings.number("p")));
    let cluster = clusters(view, subjects);
    let of_terms = |terms: &[usize]| {
        (0..columns.len()).filter(|&column| terms.contains(&columns[column].term)).collect::<Vec<_>>()
    };
    // The candidates that would add to a regression on the kept terms, each with its median log p over the imputations.
    let significant = |candidates: &[usize], kept: &[usize]| -> Vec<(usize, f64)> {
        let groups: Vec<Vec<usize>> = candidates.iter().map(|&term| of_terms(&[term])).collect();
        let test =
            |table| selection::added(table, &of_terms(kept), &groups, &subjects.outcome, &weight, cluster.as_deref());
        let by_table: Vec<Vec<Option<f64>>> = tables.iter().map(test).collect();
        let median = |(position, &term): (usize, &usize)| {
            let mut values: Vec<f64> = by_table.iter().map(|values| values[position].unwrap_or(0.0)).collect();
            values.sort_by(f64::total_cmp);
            (term, values[values.len() / 2])
        };
        candidates.iter().enumerate().map(median).filter(|&(_, p)| p < limit).collect()
    };
    // A product without its main effects would change with the zero of each scale, and could stand in for them.
    let main_effects = |term: usize| -> Vec<usize> {
        let Term::Interaction(first, second) = terms[term] else { return Vec::new() };
        (0..terms.len()).filter(|&other| [[first], [second]].iter().any(|own| terms[other].features() == own)).collect()
    };
    let eligible = |candidates: &[usize], kept: &[usize]| -> Vec<usize> {
        let may_enter = |term: &usize| main_effects(*term).iter().all(|main| kept.contains(main));
        candidates.iter().copied().filter(may_enter).collect()
    };
    if step.name == "univariable" {
        let alone: Vec<usize> = significant(&eligible(&candidates, &[]), &[]).iter().map(|&(term, _)| term).collect();
        let stays = |&term: &usize| match &main_effects(term)[..] {
            [] => alone.contains(&term),
            beside => !significant(&[term], beside).is_empty(),
        };
        return eligible(&candidates, &alone).into_iter().filter(stays).collect();
    }
    let mut kept = Vec::new();
    while let Some((entering, _)) =
        significant(&eligible(&candidates, &kept), &kept).into_iter().min_by(|left, right| left.1.total_cmp(&right.1))
    {
        kept.push(entering);
        candidates.retain(|&term| term != entering);
    }
    kept
}

/// Each row's person, if any has several rows. Each draw of a person into a bootstrap sample counts as another person,
/// as it stands for one: otherwise the sample's tests would be stricter than those whose optimism they are to show.
fn clusters(view: View, subjects: &Subjects) -> Option<Vec<u32>> {
    let copies = view.rows.chunk_by(|left, right| left == right).flat_map(|run| 0..run.len());
    let mut draws = IndexSet::new();
    let cluster: Vec<u32> =
        subjects.person.as_ref()?.iter().zip(copies).map(|draw| draws.insert_full(draw).0 as u32).collect();
    (draws.len() < cluster.len()).then_some(cluster)
}
