//! Choosing rows. Cross-validation, the bootstrap and leaving out a centre differ in nothing else.

use super::{Planner, Population};
use crate::data::Role;
use crate::engine::{Note, Ref};
use crate::kernels::Seed;
use crate::tasks::Rows;
use crate::tasks::drawing::{DrawFolds, DrawSample};
use crate::tasks::rows::Step;

/// Some rows of the fit or the calibration partition.
#[derive(Clone)]
pub struct Selection {
    pub(super) role: Role,
    ways: Vec<Way>,
    /// Follows from the study's seed and the way to these rows.
    pub(super) seed: Seed,
    /// Roughly how many they are.
    pub size: usize,
    /// For the names of tasks: empty, or such as ", tuning fold 2".
    pub label: String,
}

/// A `Step` before its draw, which differs from one population to another. `draw` is that task's name.
#[derive(Clone)]
enum Way {
    Fold { seed: Seed, folds: usize, fold: u32, inside: bool, draw: String },
    Bootstrap { seed: Seed, draw: String },
    Given(Step),
}

/// All the rows that one run of the procedure may see.
#[derive(Clone)]
pub struct Learning {
    pub fit: Selection,
    pub calibration: Option<Selection>,
}

impl Learning {
    /// The whole fit and calibration partitions. Only a study with a fitted model is sure to have fit rows.
    pub fn whole(population: Population) -> Self {
        let whole = |role, size| Selection {
            role,
            ways: Vec::new(),
            seed: Seed(population.study.seed),
            size,
            label: String::new(),
        };
        Self {
            fit: whole(Role::Fit, population.partition(Role::Fit).map_or(0, |partition| partition.rows.len())),
            calibration: population
                .partition(Role::Calibration)
                .map(|partition| whole(Role::Calibration, partition.rows.len())),
        }
    }

    /// With other fit rows, and the same calibration rows.
    pub fn on(&self, fit: Selection) -> Self {
        Self { fit, calibration: self.calibration.clone() }
    }
}

impl Selection {
    fn then(&self, way: Way, seed: Seed, size: usize, label: &str) -> Self {
        let ways = self.ways.iter().cloned().chain([way]).collect();
        Self { role: self.role, ways, seed, size, label: format!("{}, {label}", self.label) }
    }

    /// For each fold, the rows to learn from and the rows held out. Each `purpose` and `repeat` has folds of its own.
    pub fn folds(&self, purpose: &str, folds: usize, repeat: usize) -> Vec<(Self, Self)> {
        let seed = self.seed.derive(purpose, repeat);
        let of_repeat = if repeat == 0 { String::new() } else { format!(" of repeat {}", repeat + 1) };
        let side = |fold: usize, inside| {
            let size = if inside { self.size / folds } else { self.size - self.size / folds };
            let draw = format!("{purpose} folds{of_repeat}{}", self.label);
            let label = format!("{purpose} fold {}{of_repeat}", fold + 1);
            let way = Way::Fold { seed, folds, fold: fold as u32, inside, draw };
            self.then(way, seed.derive("fold", fold), size, &label)
        };
        (0..folds).map(|fold| (side(fold, false), side(fold, true))).collect()
    }

    /// Persons drawn with replacement.
    pub fn bootstrap(&self, replicate: usize) -> Self {
        let (seed, label) = (self.seed.derive("bootstrap", replicate), format!("replicate {}", replicate + 1));
        let way = Way::Bootstrap { seed, draw: format!("rows of {label}{}", self.label) };
        self.then(way, seed.derive("replicate", 0), self.size, &label)
    }

    /// The rows of the persons who have none in one group, and the rows in it. `groups` has an entry for each row of the partition.
    pub fn apart(&self, groups: Ref<Vec<u32>>, group: u32) -> (Self, Self) {
        let (seed, label) = (self.seed.derive("group", group as usize), format!("group {}", group + 1));
        let side = |inside| self.then(Way::Given(Step::Group { groups, group, inside }), seed, self.size, &label);
        (side(false), side(true))
    }
}

impl<'a> Planner<'a> {
    /// A selection's rows in one population, with the tasks that draw them.
    pub fn rows(&mut self, population: Population<'a>, selection: &Selection) -> Rows {
        let mut rows = Rows { subjects: self.subjects(population, selection.role), steps: Vec::new() };
        let size = selection.size;
        let note =
            |draw: &str| Note::new(format!("{draw}{}", population.suffix())).cost(size as f64 * 2e-8, size as u64 * 40);
        for way in &selection.ways {
            let step = match *way {
                Way::Fold { seed, folds, fold, inside, ref draw } => {
                    let folds = self.graph.add(DrawFolds { rows: rows.clone(), folds, seed }, note(draw));
                    Step::Fold { folds, fold, inside }
                }
                Way::Bootstrap { seed, ref draw } => {
                    Step::Bootstrap { times: self.graph.add(DrawSample { rows: rows.clone(), seed }, note(draw)) }
                }
                Way::Given(ref step) => step.clone(),
            };
            rows.steps.push(step);
        }
        rows
    }
}
