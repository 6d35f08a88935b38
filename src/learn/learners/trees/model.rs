//! A fitted ensemble. `docs/trees.md` describes how to evaluate one by hand.

use serde::{Deserialize, Serialize};

use super::scoring;
use crate::kernels::{Matrix, expit_slice};
use crate::learn::Fitted;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trees {
    pub(super) link: Link,
    /// In order of column, and then of threshold.
    pub(super) cuts: Vec<Cut>,
    /// The number of nodes in each tree.
    sizes: Vec<u32>,
    /// Four bytes a node, tree after tree. Each tree is listed level by level, so that the
    /// children of its `k`th split are its nodes `2k + 1` and `2k + 2`.
    #[serde(with = "serde_bytes")]
    nodes: Vec<u8>,
}

/// How the sum of a row's leaves becomes a probability.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Link {
    Logistic { intercept: f64 },
    Mean,
}

/// A row goes right where its value is above the threshold.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(super) struct Cut {
    pub column: u32,
    pub threshold: f32,
}

/// An odd word is a split, with its cut's number in the other bits. An even word is a leaf's value.
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Node([u8; 4]);

impl Node {
    pub fn split(cut: usize) -> Self {
        Self(((cut as u32) << 1 | 1).to_le_bytes())
    }

    pub fn leaf(value: f32) -> Self {
        Self((value.to_bits() & !1).to_le_bytes())
    }

    pub fn is_split(self) -> bool {
        self.0[0] & 1 == 1
    }

    /// Of a split.
    pub fn cut(self) -> usize {
        (u32::from_le_bytes(self.0) >> 1) as usize
    }

    /// Of a leaf.
    pub fn value(self) -> f32 {
        f32::from_le_bytes(self.0)
    }
}

/// Trees compare values in single precision.
#[inline(always)]
pub(super) fn narrow(value: f64) -> f32 {
    (value as f32).clamp(f32::MIN, f32::MAX)
}

impl Trees {
    /// Keeps only the cuts that the trees use.
    pub(super) fn new<Tree: AsRef<[Node]>>(link: Link, cuts: &[Cut], trees: &[Tree]) -> Self {
        let sizes = trees.iter().map(|tree| tree.as_ref().len() as u32).collect();
        let mut nodes: Vec<Node> = trees.iter().map(Tree::as_ref).collect::<Vec<_>>().concat();
        // Leaves point past the cuts, which spares a branch that no processor could predict.
        let place = |node: Node| std::hint::select_unpredictable(node.is_split(), node.cut(), cuts.len());
        let mut is_used = vec![false; cuts.len() + 1];
        nodes.iter().for_each(|&node| is_used[place(node)] = true);
        let (mut used, mut renumbered) = (Vec::new(), vec![Node::split(0); cuts.len() + 1]);
        for cut in (0..cuts.len()).filter(|&cut| is_used[cut]) {
            renumbered[cut] = Node::split(used.len());
            used.push(cuts[cut]);
        }
        for node in &mut nodes {
            *node = std::hint::select_unpredictable(node.is_split(), renumbered[place(*node)], *node);
        }
        Self { link, cuts: used, sizes, nodes: bytemuck::cast_vec(nodes) }
    }

    pub(super) fn trees(&self) -> impl ExactSizeIterator<Item = &[Node]> {
        let mut rest: &[Node] = bytemuck::cast_slice(&self.nodes);
        self.sizes.iter().map(move |&size| rest.split_off(..size as usize).unwrap_or_default())
    }

    fn is_sound_tree(&self, tree: &[Node]) -> bool {
        let values = if self.link == Link::Mean { 0.0..=1.0 } else { -1e30..=1e30 };
        let mut reached = 1;
        let is_sound = |(place, node): (usize, &Node)| {
            let is_reached = place < reached;
            reached += 2 * usize::from(node.is_split());
            is_reached && if node.is_split() { node.cut() < self.cuts.len() } else { values.contains(&node.value()) }
        };
        tree.iter().enumerate().all(is_sound) && reached == tree.len()
    }
}

impl Fitted for Trees {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        let sums = scoring::sums(self, x, None).into_iter().map(f64::from);
        let Link::Logistic { intercept } = self.link else {
            return sums.map(|sum| sum / self.sizes.len() as f64).collect();
        };
        let mut scores: Vec<f64> = sums.map(|sum| intercept + sum).collect();
        expit_slice(&mut scores);
        scores
    }

    fn is_sound(&self, columns: usize) -> bool {
        !self.sizes.is_empty()
            && !matches!(self.link, Link::Logistic { intercept } if !intercept.is_finite())
            && self.cuts.iter().all(|cut| (cut.column as usize) < columns && cut.threshold.is_finite())
            && self.cuts.is_sorted()
            && self.sizes.iter().map(|&size| 4 * u64::from(size)).sum::<u64>() == self.nodes.len() as u64
            && self.trees().all(|tree| self.is_sound_tree(tree))
    }
}
