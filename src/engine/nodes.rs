//! A graph without its types. A node refers only to earlier ones, so their order is topological.

use std::{
    io::{self, Write},
    ops::Index,
    sync::Arc,
};

use petgraph::graph::{DiGraph, NodeIndex};

use super::{
    Kind, Note,
    digest::Digest,
    store::Address,
    task::{Call, Describe, Value},
};

pub(super) struct Node {
    pub note: Note,
    /// A task's bytes, or those of a small constant.
    pub settings: Vec<u8>,
    pub inputs: Vec<usize>,
    pub body: Body,
}

pub(super) enum Body {
    Constant(Constant),
    /// An input of a worker's tasks, which another process has put in the store.
    Stored(Address),
    Task(Kind),
}

pub(super) struct Constant {
    pub value: Value,
    pub hash: Digest,
    pub size: u64,
    pub write: fn(&Value, &mut dyn Write) -> io::Result<()>,
    pub type_name: &'static str,
    pub describe: Describe,
}

impl Node {
    pub fn call(&self) -> Call<'_> {
        Call { settings: &self.settings, inputs: &self.inputs }
    }

    pub fn constant(&self) -> Option<&Constant> {
        match &self.body {
            Body::Constant(constant) => Some(constant),
            Body::Stored(_) | Body::Task(_) => None,
        }
    }

    /// The address of a value that needs no computing.
    pub fn given(&self) -> Option<Address> {
        match &self.body {
            Body::Constant(constant) => Some(Address { key: constant.hash, hash: constant.hash }),
            Body::Stored(address) => Some(*address),
            Body::Task(_) => None,
        }
    }

    pub fn kind(&self) -> &'static str {
        match &self.body {
            Body::Constant(constant) => constant.type_name,
            Body::Stored(_) => "stored",
            Body::Task(kind) => kind.name,
        }
    }

    /// Reads bytes of this node's type as JSON.
    pub fn describe(&self, bytes: &[u8]) -> Option<serde_json::Value> {
        match &self.body {
            Body::Constant(constant) => (constant.describe)(bytes),
            Body::Stored(_) => None,
            Body::Task(kind) => (kind.describe)(bytes),
        }
    }

    /// A task's key, if the output hash of every input is known.
    pub fn key(&self, output: impl Fn(usize) -> Option<Digest>) -> Option<Digest> {
        let inputs: Vec<_> = self.inputs.iter().map(|&input| output(input)).collect::<Option<_>>()?;
        Some(Digest::key(self.kind(), &self.settings, &inputs))
    }
}

/// The nodes, with an edge from each input to its user.
#[derive(Clone, Default)]
pub(super) struct Nodes(DiGraph<Arc<Node>, ()>);

impl Nodes {
    pub fn len(&self) -> usize {
        self.0.node_count()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.0.node_weights().map(|node| &**node)
    }

    /// The tasks that read a node, once for each reference.
    pub fn users(&self, node: usize) -> impl Iterator<Item = usize> {
        self.0.neighbors(NodeIndex::new(node)).map(NodeIndex::index)
    }

    pub fn push(&mut self, node: Node) -> usize {
        let node = Arc::new(node);
        let index = self.0.add_node(node.clone());
        for &input in &node.inputs {
            self.0.add_edge(NodeIndex::new(input), index, ());
        }
        index.index()
    }
}

impl Index<usize> for Nodes {
    type Output = Node;

    fn index(&self, node: usize) -> &Node {
        &self.0[NodeIndex::new(node)]
    }
}
