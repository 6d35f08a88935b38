//! The boosting loop, which grows each tree a level at a time.

use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::bins::Bins;
use super::boosting::Boosting;
use super::bundle::{Bundle, Split};
use super::least_share;
use super::model::Node;
use super::search::{Jitter, Level, Tally};
use crate::kernels::Random;
use crate::kernels::trees::gradient::{self, Loss, Pair, Scale};
use crate::kernels::trees::histogram::{self, BLOCK, Selection};
use crate::kernels::trees::leaves::add_values;
use crate::learn::Training;

/// The first deviation of the noise on a symmetric tree's splits.
const JITTER: f64 = 1.5;

/// The state of a fit.
pub struct Booster<'a> {
    bins: &'a Bins,
    tallies: Vec<Tally<'a>>,
    blocks: Vec<Block>,
    least_share: usize,
}

/// A run of rows.
struct Block {
    start: usize,
    /// -1 for a case, and 1 otherwise.
    sign: Vec<f32>,
    weight: Vec<f32>,
    /// What is sampled: the person, or else the row.
    unit: Vec<u32>,
    margin: Vec<f32>,
    residual: Vec<f32>,
    pairs: Vec<Pair>,
    /// Each row's place in the growing tree.
    nodes: Vec<u16>,
    selection: Selection,
}

/// A split that has just been made.
struct Branch {
    node: u16,
    split: Split,
}

impl<'a> Booster<'a> {
    pub fn new(bins: &'a Bins, data: &Training) -> Self {
        let cases = data.cases();
        let block = |start: usize| {
            let rows = start..cases.len().min(start + BLOCK);
            Block {
                start,
                sign: cases[rows.clone()].iter().map(|&case| if case { -1.0 } else { 1.0 }).collect(),
                weight: data.weight[rows.clone()].iter().map(|&weight| weight as f32).collect(),
                unit: rows.clone().map(|row| data.person.map_or(row as u32, |person| person[row])).collect(),
                margin: vec![0.0; rows.len()],
                residual: vec![0.0; rows.len()],
                pairs: vec![0; rows.len()],
                nodes: vec![0; rows.len()],
                selection: Selection::new(rows.len()),
            }
        };
        let tallies: Vec<_> = Bundle::all(bins).into_iter().map(Tally::new).collect();
        let least_share = least_share(2 * (cases.len() + 4096) * (tallies.len() + 2));
        Self { bins, tallies, blocks: (0..cases.len()).step_by(BLOCK).map(block).collect(), least_share }
    }

    pub fn boost(&mut self, settings: &Boosting, intercept: f64, mut random: Random) -> Vec<Vec<Node>> {
        self.each_block(|block| block.margin.fill(intercept as f32));
        let weight: f64 = self.blocks.iter().flat_map(|block| &block.weight).map(|&weight| f64::from(weight)).sum();
        // The noise fades as the steps add up, and later for more rows.
        let noise = |tree: usize| JITTER / (1.0 + libm::exp(tree as f64 * settings.rate) / weight);
        (0..settings.trees).map(|tree| self.add_tree(settings, noise(tree) as f32, &mut random)).collect()
    }

    fn each_block<T: Send>(&mut self, work: impl Fn(&mut Block) -> T + Send + Sync) -> Vec<T> {
        self.blocks.par_iter_mut().with_min_len(self.least_share).map(work).collect()
    }

    fn add_tree(&mut self, settings: &Boosting, deviation: f32, random: &mut Random) -> Vec<Node> {
        let sizes = self.each_block(|Block { margin, sign, weight, residual, .. }| {
            gradient::residuals(margin, sign, weight, residual)
        });
        let (scale, key) = (Scale::fitting(sizes.iter().sum()), random.next_u32());
        let sums = self.each_block(|block| block.start_tree(scale, key, settings.rows));
        let loss = Loss::new(scale, settings.l2, settings.min_weight);
        let is_drawn = draw(self.bins.columns.len(), settings.columns, random);
        let jitter = settings.symmetric.then_some(Jitter { deviation, key });
        let (branches, totals) =
            self.grow(settings.depth, jitter, loss, &is_drawn, sums.into_iter().fold(0, Pair::wrapping_add));

        let mut tree: Vec<_> = totals.iter().map(|&sum| Node::leaf(settings.rate as f32 * loss.leaf(sum))).collect();
        let values: Vec<_> = tree.iter().map(|leaf| leaf.value()).collect();
        self.each_block(|block| add_values(&mut block.margin, &block.nodes, &values));
        for Branch { node, split } in branches {
            tree[usize::from(node)] = Node::split(self.bins.columns[split.column].cuts.start + usize::from(split.bin));
        }
        tree
    }

    /// Returns the splits and every node's sum, and leaves each row in its leaf.
    fn grow(
        &mut self,
        depth: usize,
        jitter: Option<Jitter>,
        loss: Loss,
        is_drawn: &[bool],
        root: Pair,
    ) -> (Vec<Branch>, Vec<Pair>) {
        let bins = self.bins;
        let (mut branches, mut totals, mut parents, mut first) = (Vec::new(), vec![root], Vec::new(), 0);
        for level in 0..depth as u32 {
            let symmetric = jitter.map(|jitter| Jitter { key: gradient::hash(jitter.key, level), ..jitter });
            let sides = self.smaller_sides(first, parents.len().max(1));
            self.each_block(|block| block.selection.choose(&block.nodes, &block.pairs, first as u16, &sides));
            let selections: Vec<_> = self.blocks.iter().map(|block| &block.selection).collect();
            let is_needed = |tally: &&mut Tally| tally.bundle.columns.iter().any(|&column| is_drawn[column]);
            let mut tallies: Vec<_> = self.tallies.iter_mut().filter(is_needed).collect();
            let (selections, sides) = (&selections[..], &sides[..]);
            let level =
                Level { totals: &totals[first..], parents: &parents, sides, selections, is_drawn, loss, symmetric };
            let splits = level.splits(&mut tallies, self.least_share);

            let (next, made) = (totals.len(), branches.len());
            parents.clear();
            for (place, (split, left)) in
                splits.into_iter().enumerate().filter_map(|(place, best)| Some((place, best?)))
            {
                totals.extend([left, totals[first + place].wrapping_sub(left)]);
                branches.push(Branch { node: (first + place) as u16, split });
                parents.push(place);
            }
            if parents.is_empty() {
                break;
            }
            self.each_block(|block| block.route(bins, &branches[made..], next as u16, jitter.is_some()));
            first = next;
        }
        (branches, totals)
    }

    /// For each pair of nodes from `first`, whether the right one seems to have fewer rows. Sums
    /// are exact, so a wrong guess costs only time.
    fn smaller_sides(&self, first: usize, pairs: usize) -> Vec<bool> {
        if first == 0 {
            return vec![false];
        }
        let mut counts = vec![0_u32; first + 2 * pairs];
        let step = (self.blocks.len() * self.blocks[0].nodes.len() / (32 * pairs + 128)) | 1;
        for block in &self.blocks {
            block.nodes.iter().step_by(step).for_each(|&node| counts[usize::from(node)] += 1);
        }
        counts[first..].chunks(2).map(|pair| pair[1] < pair[0]).collect()
    }
}

impl Block {
    /// Puts every row in the root, and returns the sum of those that are sampled.
    fn start_tree(&mut self, scale: Scale, key: u32, share: f64) -> Pair {
        scale.quantise(&self.residual, &self.weight, &mut self.pairs);
        if share < 1.0 {
            gradient::sample(&self.unit, key, share, &mut self.pairs);
        }
        self.nodes.fill(0);
        self.pairs.iter().copied().fold(0, Pair::wrapping_add)
    }

    /// Moves the rows of split nodes to their children, which are numbered from `first`.
    fn route(&mut self, bins: &Bins, branches: &[Branch], first: u16, symmetric: bool) {
        let codes = |split: Split| &bins.columns[split.column].codes[self.start..];
        let children = branches.iter().zip((first..).step_by(2));
        if symmetric {
            histogram::route(&mut self.nodes, codes(branches[0].split), branches[0].split.bin, None);
        } else if branches.len() <= 64 {
            for (branch, left) in children {
                histogram::route(&mut self.nodes, codes(branch.split), branch.split.bin, Some((branch.node, left)));
            }
        } else {
            // A vector pass for each split would now be slower than one look-up for each row.
            let mut moves: Vec<_> = (0..first).map(|node| (codes(branches[0].split), u8::MAX, node)).collect();
            children.for_each(|(branch, left)| {
                moves[usize::from(branch.node)] = (codes(branch.split), branch.split.bin, left)
            });
            for (row, node) in self.nodes.iter_mut().enumerate() {
                let (codes, bin, left) = moves[usize::from(*node)];
                *node = left + u16::from(codes[row] > bin);
            }
        }
    }
}

/// Marks a random share of the columns, rounded down, and at least one.
fn draw(columns: usize, share: f64, random: &mut Random) -> Vec<bool> {
    let mut wanted = super::share_of(columns, share);
    let mut is_drawn = |left: usize| {
        let is_drawn = wanted == left || (random.random_range(0..left as u32) as usize) < wanted;
        wanted -= usize::from(is_drawn);
        is_drawn
    };
    (1..=columns).rev().map(&mut is_drawn).collect()
}
