//! Grows a forest's trees a level at a time, so a shallow tree is exactly the top of a deep one.

use super::bag::Bagger;
use super::bins::Bins;
use super::model::Node;
use crate::kernels::trees::gini::{Draw, Part, Splitter};
use crate::kernels::trees::planes::{Field, Planes};
use crate::kernels::{Dice, dispatch};
use crate::learn::Training;

/// What all the trees on some rows share.
pub struct Ground<'a> {
    planes: Planes,
    fields: Vec<Field>,
    bagger: Bagger,
    /// Integers that sum to about 2⁴⁰.
    weight: Vec<u64>,
    cases: &'a [bool],
}

impl<'a> Ground<'a> {
    pub fn new(bins: &Bins, data: &Training<'a>) -> Self {
        let columns = bins.columns.iter().map(|column| (&column.codes[..], column.cuts.len()));
        let (planes, fields) = Planes::pack(data.weight.len(), columns);
        // A power of two keeps the ratios of whole weights exact.
        let scale = libm::scalbn(1.0, 40 - libm::ilogb(data.weight.iter().sum()));
        let weight = data.weight.iter().map(|weight| ((weight * scale) as u64).max(1)).collect();
        Self { planes, fields, bagger: Bagger::new(data, data.seed), weight, cases: data.cases() }
    }
}

/// One thread's working memory.
pub struct Grower<'a> {
    ground: &'a Ground<'a>,
    features: usize,
    splitter: Splitter,
    /// The rows of this level and of the next.
    planes: [Planes; 2],
    weights: Vec<u32>,
}

/// A shuffle of the columns that goes only as far as each node needs.
struct Shuffle {
    fields: Vec<Field>,
    features: usize,
    dice: Dice,
}

impl Draw for Shuffle {
    #[inline(always)]
    fn draw(&mut self, tried: usize, has_split: bool) -> Option<Field> {
        if tried == self.fields.len() || tried >= self.features && has_split {
            return None;
        }
        let drawn = tried + self.dice.below(self.fields.len() - tried);
        self.fields.swap(tried, drawn);
        Some(self.fields[tried])
    }
}

impl<'a> Grower<'a> {
    pub fn new(ground: &'a Ground, min_leaf: usize, features: usize) -> Self {
        let (splitter, planes) =
            (Splitter::new(ground.weight.len(), min_leaf), [(); 2].map(|()| ground.planes.blank()));
        Self { ground, features, splitter, planes, weights: Vec::new() }
    }

    /// The tree with this number, cut at each of the rising depths.
    pub fn grow(&mut self, tree: usize, depths: &[usize]) -> Vec<Vec<Node>> {
        let (counts, dice) = self.ground.bagger.draw(tree);
        let mut parts = vec![self.root(&counts)];
        let mut columns = Shuffle { fields: self.ground.fields.clone(), features: self.features, dice };
        let (mut nodes, mut cuts, mut children, mut level) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let leaf = |part: &Part| Node::leaf(part.cases as f32 / part.weight as f32);
        let cut_at = |&depth: &usize| {
            while level < depth && !parts.is_empty() {
                children.clear();
                self.splitter.split_all(&parts, self.planes.each_mut(), &mut columns, &mut cuts, &mut children);
                let node = |(part, cut): (_, &Option<u32>)| cut.map_or(leaf(part), |cut| Node::split(cut as usize));
                nodes.extend(parts.iter().zip(&cuts).map(node));
                std::mem::swap(&mut parts, &mut children);
                self.planes.swap(0, 1);
                level += 1;
            }
            nodes.iter().copied().chain(parts.iter().map(leaf)).collect()
        };
        depths.iter().map(cut_at).collect()
    }

    /// Lays out the bag's rows, with weights as fine as 31 bits allow.
    fn root(&mut self, counts: &[u8]) -> Part {
        self.weights.resize(counts.len(), 0);
        let (weight, cases) = dispatch!(|_| weigh(counts, &self.ground.weight, self.ground.cases, &mut self.weights));
        Part {
            run: self.planes[0].fill(&self.ground.planes, &mut self.weights, &mut self.splitter.sides),
            weight,
            cases,
        }
    }
}

/// Writes each row's first word, and returns the weight of all rows and of the cases.
#[inline(always)]
fn weigh(counts: &[u8], weight: &[u64], cases: &[bool], words: &mut [u32]) -> (u32, u32) {
    let total: u64 = counts.iter().zip(weight).map(|(&count, weight)| u64::from(count) * weight).sum();
    let shift = total.ilog2().saturating_sub(29);
    let (mut all, mut of_cases) = (0, 0);
    for (((word, &count), weight), &case) in words.iter_mut().zip(counts).zip(weight).zip(cases) {
        let weight = ((u64::from(count) * weight + (1 << shift >> 1)) >> shift) as u32;
        let weight = weight.max(u32::from(count > 0));
        *word = weight << 1 | u32::from(case);
        all += weight;
        of_cases += if case { weight } else { 0 };
    }
    (all, of_cases)
}
