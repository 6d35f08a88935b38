//! Random forests.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bag::Bagger;
use super::bins::Bins;
use super::grower::{Ground, Grower};
use super::model::{Link, Trees};
use super::{least_share, prevalence, score_families, scoring, share_of, trees_setting};
use crate::kernels::trees::row_set::RowSet;
use crate::kernels::{Matrix, Seed};
use crate::learn::{Demand, Fitted, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings};

#[derive(Debug, Clone, Copy)]
pub struct Forest {
    trees: usize,
    depth: usize,
    min_leaf: usize,
    /// A share below 1, a count, or else the square root.
    features: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FittedForest {
    pub trees: Trees,
    /// It gives the bags again, so the model holds no list of rows.
    seed: Seed,
}

impl Learner for Forest {
    type Model = FittedForest;

    const DECLARATION: Declaration = Declaration {
        name: "forest",
        summary: "a random forest",
        settings: &[
            trees_setting(500.0),
            Setting::new(
                "depth",
                Kind::Either(&[Kind::Whole(1, 1000), Kind::Word(&["none"])]),
                Fallback::Word("none"),
                "the greatest depth of a tree",
            ),
            Setting::new("min_leaf", Kind::Whole(1, 1_000_000), Fallback::Number(1.0), "the fewest rows in a leaf"),
            Setting::new(
                "features",
                Kind::Either(&[Kind::Between(0.0, 1.0), Kind::Whole(1, 1_000_000), Kind::Word(&["sqrt"])]),
                Fallback::Word("sqrt"),
                "the number or share of columns tried at each split",
            ),
        ],
    };

    fn new(settings: &Settings) -> Self {
        Self {
            trees: settings.whole("trees"),
            depth: settings.optional_number("depth").map_or(usize::MAX, |depth| depth as usize),
            min_leaf: settings.whole("min_leaf"),
            features: settings.optional_number("features"),
        }
    }

    fn traits(&self) -> Traits {
        Traits { memorises: true, ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        let (trees, depth, groups) = (self.trees as f64, self.depth as f64, (rows / self.min_leaf as f64).max(2.0));
        let (levels, nodes) = (depth.min(2.0 * groups.log2()), (2.0 * depth.exp2()).min(0.4 * groups));
        Demand {
            nanoseconds: trees * rows * levels * (1.0 + 0.2 * columns.min(self.features(columns as usize) as f64)),
            working_bytes: 3.0 * rows * columns + 8.0 * trees * nodes,
            model_bytes: 4.0 * trees * nodes,
        }
    }

    fn sharing(&self) -> String {
        format!("{:?}", (self.min_leaf, self.features))
    }

    fn fit(&self, data: &Training) -> Result<FittedForest> {
        let trees = Self::fit_family(&[self], &Bins::new(data.x, data.weight), data).remove(0);
        Ok(FittedForest { trees, seed: data.seed })
    }

    fn fit_and_score(siblings: &[Self], data: &Training, targets: &[&Matrix]) -> Vec<Result<Vec<Vec<f64>>>> {
        let bins = Bins::new(data.x, data.weight);
        score_families(siblings, targets, |family| Ok(Self::fit_family(family, &bins, data)))
    }
}

impl Forest {
    /// How many of these columns each split tries.
    fn features(&self, columns: usize) -> usize {
        match self.features {
            None => columns.isqrt(),
            Some(share @ ..1.0) => share_of(columns, share),
            Some(count) => count as usize,
        }
    }

    /// The members differ only in depth and number of trees, so all are cut from the same trees.
    fn fit_family(family: &[&Self], bins: &Bins, data: &Training) -> Vec<Trees> {
        let features = family[0].features(data.x.columns());
        let depths = |tree: usize| {
            let mut depths: Vec<_> =
                family.iter().filter(|member| tree < member.trees).map(|member| member.depth).collect();
            depths.sort_unstable();
            depths.dedup();
            depths
        };
        let (ground, most) = (Ground::new(bins, data), family.iter().fold(0, |most, member| most.max(member.trees)));
        // Each thread's share must repay the setting up of its working memory.
        let least = least_share(8 * most * data.weight.len()).max(most / (8 * rayon::current_num_threads()));
        let grower = || Grower::new(&ground, family[0].min_leaf, features);
        let trees = (0..most).into_par_iter().with_min_len(least);
        let grown: Vec<_> = trees.map_init(grower, |grower, tree| grower.grow(tree, &depths(tree))).collect();
        let model = |member: &&Self| {
            let cut = |tree: usize| &grown[tree][depths(tree).partition_point(|&depth| depth < member.depth)];
            Trees::new(Link::Mean, &bins.cuts, &(0..member.trees).map(cut).collect::<Vec<_>>())
        };
        family.iter().map(model).collect()
    }
}

impl Fitted for FittedForest {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        self.trees.scores(x)
    }

    /// A row that was in every bag has no honest score of its own, and gets the prevalence.
    fn own_scores(&self, data: &Training) -> Vec<f64> {
        let (bagger, mut voters) = (Bagger::new(data, self.seed), vec![0_u32; data.weight.len()]);
        let left_out = |tree| {
            let (counts, _) = bagger.draw(tree);
            voters.iter_mut().zip(&counts).for_each(|(voters, &count)| *voters += u32::from(count == 0));
            RowSet::of_zeros(&counts)
        };
        let left_out: Vec<_> = (0..self.trees.trees().len()).map(left_out).collect();
        let prevalence = prevalence(data);
        let mean = |(sum, voters): (f32, u32)| if voters > 0 { f64::from(sum) / f64::from(voters) } else { prevalence };
        scoring::sums(&self.trees, data.x, Some(&left_out)).into_iter().zip(voters).map(mean).collect()
    }

    fn is_sound(&self, columns: usize) -> bool {
        self.trees.link == Link::Mean && self.trees.is_sound(columns)
    }
}
