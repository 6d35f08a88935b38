//! One classification tree, whose leaves give their share of cases. linfa chooses each split. It
//! cannot grow the whole tree, because it merges leaves with the same majority, whatever their risks.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_trees::DecisionTree;
use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use crate::kernels::Matrix;
use crate::learn::{Demand, Error, Fitted, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings};

/// linfa counts rows in single precision.
const ROW_LIMIT: usize = 16_000_000;

pub struct Tree {
    depth: usize,
    min_leaf: usize,
}

impl Learner for Tree {
    type Model = Nodes;

    const DECLARATION: Declaration = Declaration {
        name: "tree",
        summary: "a classification tree with Gini splits",
        settings: &[
            Setting::new("depth", Kind::Whole(1, 64), Fallback::Number(5.0), "the greatest depth"),
            Setting::new("min_leaf", Kind::Whole(1, 1_000_000), Fallback::Number(7.0), "the fewest rows in a leaf"),
        ],
    };

    fn new(settings: &Settings) -> Self {
        Self { depth: settings.whole("depth"), min_leaf: settings.whole("min_leaf") }
    }

    fn traits(&self) -> Traits {
        Traits { uses_weights: false, memorises: self.depth > 5, ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        Demand {
            working_bytes: 24.0 * rows * columns,
            ..Demand::time(rows * columns * 30.0 * self.depth.min(20) as f64)
        }
    }

    fn fit(&self, data: &Training) -> Result<Nodes> {
        Error::check_limit("tree", "rows", ROW_LIMIT, data.x.rows())?;
        let mut nodes = Vec::new();
        self.grow(data, (0..data.x.rows()).collect(), self.depth, &mut nodes)?;
        Ok(Nodes(nodes))
    }
}

impl Tree {
    fn grow(&self, data: &Training, rows: Vec<usize>, depth: usize, nodes: &mut Vec<Node>) -> Result<()> {
        let (place, cases) = (nodes.len(), rows.iter().filter(|&&row| data.cases()[row]).count());
        nodes.push(Node::Leaf { risk: cases as f64 / rows.len() as f64 });
        if depth == 0 || cases == 0 || cases == rows.len() || rows.len() < 2 * self.min_leaf {
            return Ok(());
        }
        let Some((column, cut)) = self.best_split(data, &rows)? else { return Ok(()) };
        let (below, above): (Vec<_>, Vec<_>) = rows.into_iter().partition(|&row| data.x[(row, column)] <= cut);
        if !below.is_empty() && !above.is_empty() {
            self.grow(data, below, depth - 1, nodes)?;
            nodes[place] = Node::Split { column, cut, above: nodes.len() };
            self.grow(data, above, depth - 1, nodes)?;
        }
        Ok(())
    }

    fn best_split(&self, data: &Training, rows: &[usize]) -> Result<Option<(usize, f64)>> {
        let x = Array2::from_shape_fn((rows.len(), data.x.columns()), |(row, column)| data.x[(rows[row], column)]);
        let cases: Array1<bool> = rows.iter().map(|&row| data.cases()[row]).collect();
        let stump =
            DecisionTree::params().max_depth(Some(1)).min_weight_leaf(self.min_leaf as f32).min_impurity_decrease(1e-7);
        let stump = stump
            .fit(&Dataset::new(x, cases))
            .map_err(|error| Error::Unfit { learner: "tree", reason: error.to_string() })?;
        let (column, cut, gain) = stump.root_node().split();
        Ok((gain > 0.0).then_some((column, cut)))
    }
}

/// Depth first, so the rows at or below a cut go to the next node.
#[derive(Serialize, Deserialize)]
pub struct Nodes(Vec<Node>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Node {
    Leaf { risk: f64 },
    Split { column: usize, cut: f64, above: usize },
}

impl Fitted for Nodes {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        let score = |row| {
            let mut place = 0;
            loop {
                match self.0[place] {
                    Node::Leaf { risk } => return risk,
                    Node::Split { column, cut, above } => {
                        place = if x[(row, column)] <= cut { place + 1 } else { above }
                    }
                }
            }
        };
        (0..x.rows()).map(score).collect()
    }

    fn is_sound(&self, columns: usize) -> bool {
        let is_sound = |(place, node): (usize, &Node)| match *node {
            Node::Leaf { risk } => (0.0..=1.0).contains(&risk),
            Node::Split { column, above, .. } => column < columns && (place + 1..self.0.len()).contains(&above),
        };
        !self.0.is_empty() && self.0.iter().enumerate().all(is_sound)
    }
}
