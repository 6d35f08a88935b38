//! Adds tasks to a study's graph. Whoever asks for the same thing twice gets the same task.

mod choice;
mod entry;
mod procedure;
mod reported;
mod selection;

use std::collections::HashMap;

use indexmap::IndexMap;

pub use choice::{Choice, Recipe, Tuned};
pub use entry::{Entry, Population, Setup, Which};
pub use reported::{Reported, outer_folds};
pub use selection::{Learning, Selection};

use super::{Development, ModelFile, Observed, Sample, convert};
use crate::data::{Partition, Role};
use crate::engine::{Graph, Ref};
use crate::lang::Diagnostic;
use crate::learn::{Frame, Subjects};

/// The most fits that one study may ask for.
pub const MOST_FITS: usize = 2_000_000;

pub struct Planner<'a> {
    pub graph: Graph,
    pub base: Population<'a>,
    pub variants: IndexMap<&'a str, Population<'a>>,
    /// The files of the `saved` models, by the models' names.
    pub saved: &'a IndexMap<String, ModelFile>,
    /// Test partitions are then not reported, so that nothing is computed from their outcomes.
    pub blind: bool,
    allowed_fits: usize,
    constants: Constants<'a>,
}

/// Large constants, so that each is built and hashed once. They are found by variant and partition.
#[derive(Default)]
struct Constants<'a> {
    subjects: HashMap<Place<'a>, Ref<Development<Subjects>>>,
    development: HashMap<(Place<'a>, Vec<String>), Ref<Development<Frame>>>,
    frames: HashMap<(Place<'a>, Vec<String>), Ref<Frame>>,
    observed: HashMap<Place<'a>, Ref<Observed>>,
}

type Place<'a> = (Option<&'a str>, &'a str);

impl<'a> Planner<'a> {
    pub fn new(
        graph: Graph,
        base: Population<'a>,
        variants: Vec<Population<'a>>,
        saved: &'a IndexMap<String, ModelFile>,
        blind: bool,
    ) -> Self {
        let variants = variants.into_iter().filter_map(|population| Some((population.variant?, population))).collect();
        Self { graph, base, variants, saved, blind, allowed_fits: 0, constants: Constants::default() }
    }

    /// Call this before planning the whole procedure of these entries `times` over, so that a study
    /// that asks for too much is refused before its graph is built.
    pub fn allow(&mut self, entries: &[Entry], times: usize) -> Result<(), Diagnostic> {
        let fits = entries.iter().map(|entry| entry.fits(self.base.study)).fold(0, usize::saturating_add);
        self.allowed_fits = self.allowed_fits.saturating_add(fits.saturating_mul(times));
        if self.allowed_fits <= MOST_FITS {
            return Ok(());
        }
        let message = format!("the study asks for {} fits or more, and the limit is {MOST_FITS}", self.allowed_fits);
        Err(Diagnostic::error(None, message).hint("use fewer candidates, folds, repeats or replicates"))
    }

    fn subjects(&mut self, population: Population<'a>, role: Role) -> Ref<Development<Subjects>> {
        let partition = population.development(role);
        *self.constants.subjects.entry((population.variant, &partition.name)).or_insert_with(|| {
            let subjects = development(partition, |rows| convert::subjects(population.cohort, rows));
            self.graph
                .constant(format!("the outcomes and weights of {}{}", partition.name, population.suffix()), subjects)
        })
    }

    pub fn sample(&mut self, setup: &Setup<'a>, selection: &Selection) -> Sample {
        let Population { variant, cohort, .. } = setup.population;
        let partition = setup.population.development(selection.role);
        let frame =
            *self.constants.development.entry(((variant, &partition.name), setup.predictors.clone())).or_insert_with(
                || {
                    let frame = development(partition, |rows| convert::frame(cohort, &setup.predictors, rows));
                    self.graph.constant(format!("the predictors of {} in {}", setup.label, partition.name), frame)
                },
            );
        Sample { rows: self.rows(setup.population, selection), frame }
    }

    /// The predictors of any partition, to be scored.
    pub fn frame(&mut self, setup: &Setup<'a>, partition: &'a Partition) -> Ref<Frame> {
        let Population { variant, cohort, .. } = setup.population;
        *self.constants.frames.entry(((variant, &partition.name), setup.predictors.clone())).or_insert_with(|| {
            let frame = convert::frame(cohort, &setup.predictors, &partition.rows);
            self.graph.constant(format!("the predictors of {} in {}", setup.label, partition.name), frame)
        })
    }
}

fn development<T>(partition: &Partition, make: impl FnOnce(&[u32]) -> T) -> Development<T> {
    Development::of(partition, make).expect("a selection is of development rows")
}
