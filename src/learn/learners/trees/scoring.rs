//! Sums each row's leaves, in the order of the trees, so that both ways of finding them give the same bits.

use std::hint::select_unpredictable;

use rayon::prelude::*;

use super::least_share;
use super::model::{Cut, Node, Trees, narrow};
use crate::kernels::Matrix;
use crate::kernels::trees::leaves::add_values;
use crate::kernels::trees::row_set::{self, Fork, ROWS, RowSet};

/// Past this size, visiting every node for a set of rows is slower than walking each row down.
const MOST_NODES: usize = 12_000;

/// With `counted`, each tree adds only to the rows in its own sets.
pub fn sums(model: &Trees, x: &Matrix, counted: Option<&[Vec<RowSet>]>) -> Vec<f32> {
    let mut sums = vec![0.0; x.rows().next_multiple_of(ROWS)];
    let least = least_share(x.rows() * model.trees().len() / 8);
    if model.trees().all(|tree| tree.len() <= MOST_NODES) {
        let routes: Vec<_> = model.trees().map(Route::new).collect();
        let blocks = sums.as_chunks_mut().0.par_iter_mut().enumerate().with_min_len(least.max(4));
        blocks.for_each_init(
            || Sets::new(model),
            |sets, (block, sums)| {
                sets.compare(x, block * ROWS);
                for (tree, route) in routes.iter().enumerate() {
                    add_within(counted.map(|sets| &sets[tree][block]), sums, |sums| sets.add_leaves(route, sums));
                }
            },
        );
    } else {
        let share = (sums.len() / ROWS).div_ceil(rayon::current_num_threads()).clamp(1, 64);
        sums.as_chunks_mut().0.par_chunks_mut(share).enumerate().for_each(|(part, blocks)| {
            let values: Vec<_> = (0..blocks.len()).map(|block| all_columns(x, (part * share + block) * ROWS)).collect();
            for (tree, nodes) in model.trees().enumerate() {
                let walk = Walk::new(nodes, &model.cuts);
                for ((block, sums), values) in (part * share..).zip(&mut *blocks).zip(&values) {
                    add_within(counted.map(|sets| &sets[tree][block]), sums, |sums| walk.add_leaves(values, sums));
                }
            }
        });
    }
    sums.truncate(x.rows());
    sums
}

fn add_within(rows: Option<&RowSet>, sums: &mut [f32; ROWS], add: impl FnOnce(&mut [f32; ROWS])) {
    let Some(rows) = rows else { return add(sums) };
    let mut added = *sums;
    add(&mut added);
    rows.copy(&added, sums);
}

/// A block of one column, padded with zeros.
fn narrowed(x: &Matrix, column: usize, start: usize) -> [f32; ROWS] {
    let mut values = [0.0; ROWS];
    values.iter_mut().zip(&x.column(column)[start..]).for_each(|(narrowed, &value)| *narrowed = narrow(value));
    values
}

fn all_columns(x: &Matrix, start: usize) -> Vec<[f32; ROWS]> {
    (0..x.columns()).map(|column| narrowed(x, column, start)).collect()
}

/// A tree, laid out for taking sets of rows through it.
struct Route {
    shape: Shape,
    leaves: Vec<f32>,
}

enum Shape {
    /// The cut of each level, from the last, as these are the binary digits of a row's leaf.
    Symmetric(Vec<usize>),
    Forks(Vec<Fork>),
}

impl Route {
    fn new(tree: &[Node]) -> Self {
        let splits = tree.len() / 2;
        let first_of_level = |place: usize| tree[(1 << (place + 1).ilog2()) - 1];
        let is_as_its_level = |place: usize| tree[place].is_split() && tree[place] == first_of_level(place);
        if (splits + 1).is_power_of_two() && (0..splits).all(is_as_its_level) {
            let cuts = (0..(splits + 1).ilog2()).rev().map(|level| tree[(1 << level) - 1].cut()).collect();
            let leaves = tree[splits..].iter().map(|leaf| leaf.value()).collect();
            return Self { shape: Shape::Symmetric(cuts), leaves };
        }
        // Splits take the first places and leaves the rest, each in their own order.
        let (mut places, mut sorted, mut seen) = (vec![0; tree.len()], tree.to_vec(), 0);
        for (position, (place, &node)) in places.iter_mut().zip(tree).enumerate() {
            *place = select_unpredictable(node.is_split(), seen, splits + position - seen) as u16;
            sorted[usize::from(*place)] = node;
            seen += usize::from(node.is_split());
        }
        let children = places[1..].as_chunks().0;
        let fork = |(split, &[left, right]): (&Node, &[u16; 2])| Fork { condition: split.cut() as u32, left, right };
        let forks = sorted.iter().zip(children).map(fork).collect();
        Self { shape: Shape::Forks(forks), leaves: sorted[splits..].iter().map(|leaf| leaf.value()).collect() }
    }
}

/// The working memory for one block of rows.
struct Sets {
    /// Each column that has cuts, with their thresholds.
    columns: Vec<(usize, Vec<f32>)>,
    /// The rows above each cut.
    above: Vec<RowSet>,
    nodes: Vec<RowSet>,
    digits: [RowSet; 16],
    leaves: [u16; ROWS],
}

impl Sets {
    fn new(model: &Trees) -> Self {
        let column = |cuts: &[Cut]| (cuts[0].column as usize, cuts.iter().map(|cut| cut.threshold).collect());
        Self {
            columns: model.cuts.chunk_by(|a, b| a.column == b.column).map(column).collect(),
            above: vec![RowSet::default(); model.cuts.len()],
            nodes: vec![RowSet::default(); model.trees().map(<[_]>::len).max().unwrap_or(0) + 8],
            digits: Default::default(),
            leaves: [0; ROWS],
        }
    }

    fn compare(&mut self, x: &Matrix, start: usize) {
        let mut first = 0;
        for (column, thresholds) in &self.columns {
            row_set::rows_above(&narrowed(x, *column, start), thresholds, &mut self.above[first..][..thresholds.len()]);
            first += thresholds.len();
        }
    }

    fn add_leaves(&mut self, route: &Route, sums: &mut [f32; ROWS]) {
        let digits = &mut self.digits[..route.leaves.len().next_power_of_two().ilog2() as usize];
        match &route.shape {
            Shape::Symmetric(cuts) => digits.iter_mut().zip(cuts).for_each(|(digit, &cut)| *digit = self.above[cut]),
            Shape::Forks(forks) => row_set::descend(forks, &self.above, &mut self.nodes, digits),
        }
        row_set::numbers_of(digits, &mut self.leaves);
        add_values(sums, &self.leaves, &route.leaves);
    }
}

/// A tree, laid out for walking single rows down it.
struct Walk<'a> {
    tree: &'a [Node],
    /// Each node's cut and left child. A leaf leads to itself.
    steps: Vec<(Cut, u32)>,
}

impl<'a> Walk<'a> {
    fn new(tree: &'a [Node], cuts: &[Cut]) -> Self {
        let mut splits = 0;
        let step = |(place, node): (u32, &Node)| {
            splits += u32::from(node.is_split());
            let stay = (Cut { column: 0, threshold: f32::INFINITY }, place);
            let cut = cuts[select_unpredictable(node.is_split(), node.cut(), 0)];
            select_unpredictable(node.is_split(), (cut, (2 * splits).wrapping_sub(1)), stay)
        };
        Self { tree, steps: (0..).zip(tree).map(step).collect() }
    }

    /// All unfinished rows take one step in turn, so that none waits for its own loads.
    fn add_leaves(&self, columns: &[[f32; ROWS]], sums: &mut [f32; ROWS]) {
        let mut places = [0; ROWS];
        let (mut rows, mut walking): ([u16; ROWS], _) = (std::array::from_fn(|row| row as u16), ROWS);
        while walking > 0 {
            for position in 0..std::mem::take(&mut walking) {
                let row = usize::from(rows[position % ROWS]) % ROWS;
                let (cut, left) = self.steps[places[row] as usize];
                rows[walking % ROWS] = row as u16;
                walking += usize::from(left != places[row]);
                places[row] = left + u32::from(columns[cut.column as usize][row] > cut.threshold);
            }
        }
        sums.iter_mut().zip(places).for_each(|(sum, place)| *sum += self.tree[place as usize].value());
    }
}
