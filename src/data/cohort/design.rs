//! Survey weights, strata and clusters.

use std::sync::Arc;

use super::identity::all_persons;
use super::{Cohort, Design, Errors, Members, include_known};
use crate::data::column::gather;
use crate::data::errors::all;
use crate::data::rank::crossed;
use crate::data::{Column, Levels};
use crate::kernels::every_row;
use crate::lang::{Diagnostic, Expression, SingleCluster, Span, Study};
use crate::words::list;

pub struct Survey {
    pub weight: Vec<f64>,
    pub columns: Vec<(&'static str, Arc<Column>)>,
    pub sampling: Option<Sampling>,
}

/// The strata and clusters of all source rows, in or out of the cohort.
pub struct Sampling {
    /// For each cohort row. Clusters are nested in strata, and numbered stratum by stratum.
    cluster: Vec<u32>,
    /// For each cluster.
    stratum: Vec<u32>,
    /// Of the strata, where the study has any.
    names: Vec<String>,
    rule: Option<SingleCluster>,
    span: Span,
}

pub fn survey(study: &Study, members: &mut Members) -> Result<Survey, Errors> {
    let survey = &study.survey;
    let settings = [("weight", &survey.weight), ("strata", &survey.strata), ("cluster", &survey.cluster)];
    let set = settings.into_iter().filter_map(|(name, expression)| Some((name, expression.as_ref()?)));
    let columns = all(
        set.map(|(name, expression)| Ok((name, checked(name, expression, members).map_err(|error| vec![error])?)))
    )?;
    let weight = match &survey.weight {
        Some(_) => columns[0]
            .1
            .numbers()
            .unwrap_or_default()
            .iter()
            .map(|&weight| if weight > 0.0 { weight } else { 0.0 })
            .collect(),
        None => vec![1.0; members.rows.len()],
    };
    Ok(Survey { weight, columns, sampling: Sampling::new(study, members).map_err(|error| vec![error])? })
}

fn checked(setting: &str, expression: &Expression, members: &mut Members) -> Result<Arc<Column>, Diagnostic> {
    if setting == "weight" {
        let weights = members.numbers(expression)?;
        let hint = "if that is a code for no weight, declare it in the dataset with `missing […] in […]`";
        members.refuse(|row| weights[row] < 0.0, expression.span, "the survey's `weight` is negative", hint)?;
        return Ok(Arc::new(Column::Number(weights)));
    }
    let column = members.evaluate(expression)?;
    let problem = format!("the survey's `{setting}` is missing");
    members.refuse(|row| column.is_missing(row), expression.span, &problem, &include_known(expression))?;
    Ok(column)
}

impl Sampling {
    fn new(study: &Study, members: &Members) -> Result<Option<Self>, Diagnostic> {
        let (survey, table) = (&study.survey, members.table);
        let Some(first) = survey.strata.as_ref().or(survey.cluster.as_ref()) else { return Ok(None) };
        let mut evaluator = table.evaluator(&study.variables);
        let strata = match &survey.strata {
            Some(strata) => evaluator.evaluate(strata)?.column.to_levels(),
            None => Levels { rows: vec![0; table.rows], ..Levels::default() },
        };
        let clusters = match &survey.cluster {
            Some(cluster) => evaluator.evaluate(cluster)?.column.groups().0,
            None => all_persons(table).unwrap_or_else(|| every_row(table.rows)),
        };
        let count = clusters.iter().map(|cluster| cluster.wrapping_add(1)).max().unwrap_or(0);
        let (cluster, stratum) = crossed(&strata.rows, &clusters, count as usize);
        let cluster = gather(&cluster, members.rows, Levels::MISSING);
        Ok(Some(Self { cluster, stratum, names: strata.names, rule: survey.single_cluster, span: first.span }))
    }

    fn design(&self, rows: &[u32]) -> Result<Design, Diagnostic> {
        let clusters = gather(&self.cluster, rows, Levels::MISSING);
        let mut touched = vec![false; self.names.len().max(1)];
        clusters.iter().for_each(|&cluster| touched[self.stratum[cluster as usize] as usize] = true);
        let in_design: Vec<u32> = self.stratum.iter().copied().filter(|&stratum| touched[stratum as usize]).collect();
        let mut next = 0;
        let number = |&stratum: &u32| (next, next += u32::from(touched[stratum as usize])).0;
        let cluster = gather(&self.stratum.iter().map(number).collect::<Vec<_>>(), &clusters, 0);

        let by_stratum = in_design.chunk_by(|a, b| a == b);
        let sizes = by_stratum.clone().map(|clusters| clusters.len() as u32);
        let strata: Vec<u32> = if self.rule == Some(SingleCluster::Merge) { merged(sizes) } else { sizes.collect() };
        if self.rule == Some(SingleCluster::Certainty) && strata.iter().any(|&size| size > 1) || !strata.contains(&1) {
            return Ok(Design { cluster, strata });
        }
        let single = by_stratum.filter(|clusters| clusters.len() == 1);
        Err(self.one_cluster(single.filter_map(|clusters| self.names.get(clusters[0] as usize)).cloned().collect()))
    }

    fn one_cluster(&self, strata: Vec<String>) -> Diagnostic {
        let subject = match &strata[..] {
            [] => "the survey has".to_owned(),
            [only] => format!("stratum {only} has"),
            _ => format!("strata {} each have", list(strata.clone(), "and")),
        };
        let hint = match self.rule {
            None if !strata.is_empty() => {
                "in `survey`, write `single_cluster = merge` to join it to the next stratum, \
                 or `single_cluster = certainty` if the cluster was sure to be sampled"
            }
            _ => "no stratum with two clusters is left: check `strata` and `cluster`",
        };
        Diagnostic::error(self.span, format!("{subject} only one cluster, from which no variance can be estimated"))
            .hint(hint)
    }
}

/// Each stratum of one cluster joins the next, and the last joins the one before it.
fn merged(sizes: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut strata = Vec::new();
    for size in sizes {
        match strata.last_mut() {
            Some(last @ 1) => *last += size,
            _ => strata.push(size),
        }
    }
    if let [.., before, 1] = &mut strata[..] {
        *before += 1;
        strata.pop();
    }
    strata
}

impl Cohort {
    /// The design behind these cohort rows, with `cluster` in their order.
    pub fn design(&self, rows: &[u32]) -> Result<Design, Diagnostic> {
        if let Some(sampling) = &self.sampling {
            return sampling.design(rows);
        }
        let (cluster, count) = self.units(rows);
        Ok(Design { cluster, strata: vec![count] })
    }
}
