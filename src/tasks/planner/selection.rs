//! Choosing rows. Cross-validation, the bootstrap and leaving out a centre differ in nothing else.

use super::Population;
use crate::data::Role;
use crate::engine::Ref;
use crate::kernels::Seed;
use crate::tasks::rows::Pick;

/// Some rows of the fit or the calibration partition.
#[derive(Clone)]
pub struct Selection {
    pub(super) role: Role,
    pub(super) picks: Vec<Pick>,
    /// Follows from the study's seed and the way to these rows.
    pub(super) seed: Seed,
    /// Roughly how many they are.
    pub size: usize,
    /// For the names of tasks: empty, or such as ", tuning fold 2".
    pub label: String,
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
            picks: Vec::new(),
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
    fn then(&self, pick: Pick, seed: Seed, size: usize, label: &str) -> Self {
        let picks = self.picks.iter().cloned().chain([pick]).collect();
        Self { role: self.role, picks, seed, size, label: format!("{}, {label}", self.label) }
    }

    /// For each fold, the rows to learn from and the rows held out. Each `purpose` and `repeat` has folds of its own.
    pub fn folds(&self, purpose: &str, folds: usize, repeat: usize) -> Vec<(Self, Self)> {
        let seed = self.seed.derive(purpose, repeat);
        let of_repeat = if repeat == 0 { String::new() } else { format!(" of repeat {}", repeat + 1) };
        let side = |fold: usize, inside| {
            let size = if inside { self.size / folds } else { self.size - self.size / folds };
            let label = format!("{purpose} fold {}{of_repeat}", fold + 1);
            self.then(Pick::Fold { seed: seed.0, folds, fold, inside }, seed.derive("fold", fold), size, &label)
        };
        (0..folds).map(|fold| (side(fold, false), side(fold, true))).collect()
    }

    /// Persons drawn with replacement.
    pub fn bootstrap(&self, replicate: usize) -> Self {
        let seed = self.seed.derive("bootstrap", replicate);
        self.then(
            Pick::Bootstrap { seed: seed.0 },
            seed.derive("replicate", 0),
            self.size,
            &format!("replicate {}", replicate + 1),
        )
    }

    /// The rows of the persons who have none in one group, and the rows in it. `groups` has an entry for each row of the partition.
    pub fn apart(&self, groups: Ref<Vec<u32>>, group: u32) -> (Self, Self) {
        let seed = self.seed.derive("group", group as usize);
        let side =
            |inside| self.then(Pick::Group { groups, group, inside }, seed, self.size, &format!("group {}", group + 1));
        (side(false), side(true))
    }
}
