//! Gradient boosting of ordinary trees, and of symmetric ones.

use super::bins::Bins;
use super::booster::Booster;
use super::model::{Link, Trees};
use super::{prevalence, score_families, trees_setting};
use crate::kernels::{Matrix, logit};
use crate::learn::{Demand, Error, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Boosting {
    pub(super) trees: usize,
    pub(super) depth: usize,
    pub(super) rate: f64,
    pub(super) l2: f64,
    pub(super) min_weight: f64,
    pub(super) rows: f64,
    pub(super) columns: f64,
    pub(super) symmetric: bool,
}

/// Boosting in which all the nodes of a level take the same split.
#[derive(Debug, Clone, Copy)]
pub struct SymmetricBoosting(Boosting);

/// One for each column and node. This many take 4 GB.
const MOST_HISTOGRAMS: usize = 1 << 21;

const SHARE: Kind = Kind::Above(0.0, 1.0);
const RATE: Setting = Setting::new("rate", SHARE, Fallback::Number(0.03), "the learning rate");
const L2: Setting = Setting::new("l2", Kind::Within(0.0, 1e9), Fallback::Number(3.0), "the L2 penalty on leaf values");

const fn depth_setting(default: f64) -> Setting {
    Setting::new("depth", Kind::Whole(1, 12), Fallback::Number(default), "the greatest depth of a tree")
}

impl Learner for Boosting {
    type Model = Trees;

    const DECLARATION: Declaration = Declaration {
        name: "boosting",
        summary: "second-order gradient boosting of decision trees",
        settings: &[
            trees_setting(300.0),
            depth_setting(3.0),
            RATE,
            L2,
            Setting::new(
                "min_weight",
                Kind::Within(0.0, 1e9),
                Fallback::Number(1.0),
                "the least sum of hessians in a leaf",
            ),
            Setting::new("rows", SHARE, Fallback::Number(1.0), "the share of rows drawn for each tree"),
            Setting::new("columns", SHARE, Fallback::Number(1.0), "the share of columns drawn for each tree"),
        ],
    };

    fn new(settings: &Settings) -> Self {
        Self {
            min_weight: settings.number("min_weight"),
            rows: settings.number("rows"),
            columns: settings.number("columns"),
            symmetric: false,
            ..SymmetricBoosting::new(settings).0
        }
    }

    fn traits(&self) -> Traits {
        Traits { memorises: true, ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        let (trees, leaves) = (self.trees as f64, f64::from(1 << self.depth));
        Demand {
            nanoseconds: trees * columns * (0.06 * rows * (self.depth + 1) as f64 + 100.0 * leaves),
            working_bytes: rows * (40.0 + 2.0 * columns) + 2048.0 * leaves * columns,
            model_bytes: 8.0 * trees * leaves,
        }
    }

    fn sharing(&self) -> String {
        format!("{:?}", Self { trees: 0, ..*self })
    }

    fn fit(&self, data: &Training) -> Result<Trees> {
        Ok(Self::fit_family(&[self], &Bins::new(data.x, data.weight), data)?.remove(0))
    }

    fn fit_and_score(siblings: &[Self], data: &Training, targets: &[&Matrix]) -> Vec<Result<Vec<Vec<f64>>>> {
        let bins = Bins::new(data.x, data.weight);
        let fit = |family: &[&Self]| Self::fit_family(family, &bins, data);
        score_families(siblings, targets, fit)
    }
}

impl Boosting {
    /// The members differ only in their number of trees, so each is the start of the longest.
    fn fit_family(family: &[&Self], bins: &Bins, data: &Training) -> Result<Vec<Trees>> {
        let longest = Self { trees: family.iter().fold(0, |most, member| most.max(member.trees)), ..*family[0] };
        let (limit, found) = (MOST_HISTOGRAMS >> longest.depth, data.x.columns());
        if found > limit {
            let learner = if longest.symmetric { SymmetricBoosting::DECLARATION.name } else { Self::DECLARATION.name };
            return Err(Error::PastLimit {
                learner,
                what: "columns at this depth (a lower `depth` takes more)",
                limit,
                found,
            });
        }
        let prevalence = prevalence(data).clamp(1e-15, 1.0 - 1e-15);
        let intercept = logit(prevalence);
        let trees = Booster::new(bins, data).boost(&longest, intercept, data.seed.random());
        let model = |member: &&Self| Trees::new(Link::Logistic { intercept }, &bins.cuts, &trees[..member.trees]);
        Ok(family.iter().map(model).collect())
    }
}

impl Learner for SymmetricBoosting {
    type Model = Trees;

    const DECLARATION: Declaration = Declaration {
        name: "symmetric_boosting",
        summary: "second-order gradient boosting of symmetric (oblivious) decision trees",
        settings: &[trees_setting(300.0), depth_setting(4.0), RATE, L2],
    };

    fn new(settings: &Settings) -> Self {
        Self(Boosting {
            trees: settings.whole("trees"),
            depth: settings.whole("depth"),
            rate: settings.number("rate"),
            l2: settings.number("l2"),
            min_weight: 0.0,
            rows: 1.0,
            columns: 1.0,
            symmetric: true,
        })
    }

    fn traits(&self) -> Traits {
        self.0.traits()
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        self.0.demand(rows, columns)
    }

    fn sharing(&self) -> String {
        self.0.sharing()
    }

    fn fit(&self, data: &Training) -> Result<Trees> {
        self.0.fit(data)
    }

    fn fit_and_score(siblings: &[Self], data: &Training, targets: &[&Matrix]) -> Vec<Result<Vec<Vec<f64>>>> {
        Boosting::fit_and_score(&siblings.iter().map(|sibling| sibling.0).collect::<Vec<_>>(), data, targets)
    }
}
